//! Compressed files are written and read on all threads, with the results that one thread gives.

use crate::{limits::NO_THREADS, support::Folder};

/// Several blocks of text.
const GENERATE: &str = "gen puzzle --bytes 7MB --rows 2..20 --cols 2..20";

/// Ways to run `casemill`, as what stands before and after its arguments.
const THREADS: [(&str, &str); 3] = [("", "-j 1"), ("", "-j 3"), (NO_THREADS, "")];

#[test]
fn a_compressed_file_is_the_same_on_any_threads() {
    let folder = Folder::new();
    folder.run(&format!("casemill {GENERATE} -o in --answers ans")).is_clean();
    for name in ["in.gz", "in.zst"] {
        folder.run(&format!("casemill {GENERATE} -o first-{name}")).is_clean();
        for (before, after) in THREADS {
            let line = format!(
                "{before} casemill {GENERATE} {after} -o {name} && cmp {name} first-{name} \
                 && {before} casemill solve {after} {name} | cmp - ans \
                 && cat {name} | {before} casemill solve {after} | cmp - ans"
            );
            folder.run(&line).is_clean();
        }
    }
    folder.run("gzip -dc in.gz | cmp - in").is_clean();
}

#[test]
fn the_cases_before_a_fault_among_many_frames_are_answered() {
    let folder = Folder::new();
    folder.run(&format!("casemill {GENERATE} -o in.zst --answers ans")).is_clean();
    let answers = folder.read("ans");
    for damage in ["head -c 2000000 in.zst", "head -c 2000000 in.zst; tail -c 500000 in.zst"] {
        folder.run(&format!("{{ {damage}; }} > damaged")).is_clean();
        let [first, others @ ..] = THREADS
            .map(|(before, after)| folder.run(&format!("{before} casemill solve {after} damaged")));
        first.exits(2);
        assert!(answers.starts_with(&first.stdout) && 2 * first.stdout.len() > answers.len());
        for other in others {
            other.exits(2).prints(&first.stdout).says(first.stderr.lines().next().unwrap());
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_failed_write_is_an_error_that_leaves_the_old_file() {
    for name in ["out.gz", "out.zst"] {
        for (before, after) in THREADS {
            let folder = Folder::new();
            let generate = format!("{before} casemill {GENERATE} {after} -o");
            folder.write(name, "old");
            let line = format!("trap '' XFSZ; ulimit -f 1000; {generate} {name}");
            folder.run(&line).exits(2).says("File too large");
            assert_eq!((folder.names(), folder.read(name)), (vec![name.into()], "old".into()));
            let line = format!("ln -s /dev/full full-{name}; {generate} full-{name}");
            folder.run(&line).exits(2).says("No space left");
        }
    }
}
