//! The manual's examples are run, each page's in a fresh folder, and its links are followed.
//!
//! A line of an `sh` block must exit with 0, or as its comment `exit N` says. A `console` block must
//! print what it shows. A block marked `no-run` needs more than a test has.

use std::{fs, path::PathBuf};

use crate::support::{Folder, project};

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let docs = fs::read_dir(project("docs")).unwrap().map(|entry| entry.unwrap().path());
    let paths = docs.chain(["README.md", "ARCHITECTURE.md"].map(project));
    let markdown = paths.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    markdown.map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
}

#[test]
fn the_examples_do_what_they_say() {
    let mut examples = 0;
    for (_, page) in pages() {
        let folder = Folder::new();
        for block in page.split("```").skip(1).step_by(2) {
            match block.split_once('\n').unwrap() {
                ("sh", script) => {
                    for line in script.replace("\\\n", "").lines().filter(|line| !line.is_empty()) {
                        let status =
                            line.split_once("# exit ").map(|(_, rest)| rest[..1].parse().unwrap());
                        folder.run(line).exits(status.unwrap_or(0));
                        examples += 1;
                    }
                }
                ("console", session) => {
                    for example in format!("\n{session}").split("\n$ ").skip(1) {
                        let (line, shown) = example.split_once('\n').unwrap_or((example, ""));
                        let printed = folder.run(&format!("exec 2>&1; {line}")).stdout;
                        assert_eq!(printed.trim_end(), shown.trim_end(), "$ {line}");
                        examples += 1;
                    }
                }
                _ => {}
            }
        }
    }
    assert!(examples >= 20, "only {examples} examples were found");
}

#[test]
fn every_link_leads_somewhere() {
    for (path, page) in pages() {
        let links = page.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            assert!(target.exists(), "{}: {link}", path.display());
            let has_heading = || {
                let text = fs::read_to_string(&target).unwrap().to_lowercase().replace(' ', "-");
                text.lines().any(|line| line.trim_start_matches('#') == format!("-{anchor}"))
            };
            assert!(anchor.is_empty() || has_heading(), "{}: {link}", path.display());
        }
    }
}
