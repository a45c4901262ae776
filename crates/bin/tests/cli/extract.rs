//! `casemill extract`.

use std::fs;

use crate::support::{Folder, data, project};

#[test]
fn cases_are_those_that_gen_makes_alone() {
    for (problem, cases, kernel) in [
        ("puzzle --rows 3 --cols 3", 20_000, ""),
        ("puzzle --rows 2..200 --cols 2..3", 1000, "scalar"),
        ("puzzle --rows 2..199 --cols 2..199", 60, ""),
        ("knight --rows 1..40 --cols 1..40", 1000, ""),
    ] {
        let (generate, first) =
            (format!("casemill gen {problem} --cases {cases}"), cases / 4 * 3 + 1);
        let extract = format!("CASEMILL_KERNEL={kernel} casemill extract --cases {first}..{cases}");
        let line = format!(
            "set -e; {generate} -o in; {generate} --shard 4/4 -o part; {extract} in | cmp - part; \
             sed 's/ /  /g; s/$/\r/' in | gzip | {extract} -j 3 | cmp - part"
        );
        Folder::new().run(&line).is_clean();
    }
}

#[test]
fn a_list_is_taken_in_order_and_each_case_once() {
    let folder = Folder::new();
    folder.write("in", "5\n1 1\n3\n1 2\n3 0\n1 3\n3 0 0\n2 1\n3\n0\n2 2 03,0 0 0");
    let expected = "3\n1 2\n3 0\n1 3\n3 0 0\n2 2\n3 0\n0 0\n";
    folder.run("casemill extract in --cases 5,2..3,3").is_clean().prints(expected);
}

#[test]
fn a_range_without_an_end_goes_to_the_end() {
    let folder = Folder::new();
    for problem in ["puzzle", "knight"] {
        folder.run(&format!("casemill gen {problem} --cases 10 -o in")).is_clean();
        let expected = folder.run("casemill extract in --cases 1..2,4..10").stdout;
        for cases in ["..2,4..", "4..,7..,10,1,2"] {
            let line = format!("cat in | casemill extract --cases {cases}");
            folder.run(&line).is_clean().prints(&expected);
        }
        for cases in ["11..", "2..,11"] {
            let run = folder.run(&format!("casemill extract in --cases {cases}"));
            run.exits(2).prints("").says("there is no case 11: the input has 10 cases");
        }
    }
}

#[test]
fn every_form_comes_out_as_the_judge_has_it() {
    for entry in fs::read_dir(project("data/forms")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let (problem, _) = name.split_once('-').unwrap();
        let line = format!("casemill extract data/forms/{name} --cases 1..2");
        Folder::new().run(&line).exits(0).prints(data(&format!("{problem}-sample.in")));
    }
}

#[test]
fn reading_stops_after_the_last_case() {
    let line = "casemill gen puzzle --bytes 1PB | casemill extract --cases 1..10 | cmp - <(casemill gen puzzle)";
    Folder::new().run(line).is_clean();
}

#[test]
fn a_missing_case_is_an_error_that_counts_the_others() {
    let folder = Folder::new();
    for flags in ["2,3", "1..18446744073709551615 -o out"] {
        let run = folder.run(&format!("casemill extract data/knight-sample.in --cases {flags}"));
        run.exits(2).prints("").says("2 cases");
    }
    folder.run("casemill extract data/knight-sample.in --cases 0").exits(2).says("count from 1");
    assert!(folder.names().is_empty());
}

#[test]
fn a_wanted_case_must_be_legal_and_no_case_may_shift_the_count() {
    let folder = Folder::new();
    let solved = "casemill gen puzzle --shape solved --rows 9 --cols 9 --cases 3";
    folder.run(&format!(
        "{solved} | sed '13s/ 12 / 11 /' > twice; {solved} | sed '13s/ 12 / /' > short"
    ));
    let run = folder.run("casemill extract twice --cases 2");
    run.exits(2).says("twice:13:7: case 2: tile 11 stands twice").says("line 13, column 4");
    folder.run("casemill extract twice --cases 1,3 | casemill solve").prints("YES\nYES\n");
    folder.run("casemill extract short --cases 3").exits(2).says("short:13:1: case 2");
}
