//! `casemill gen`: its files, amounts, shards and refusals.

use crate::support::Folder;

/// Arguments, and the `cksum` of what they write. These may never change.
const PINNED: &str = include_str!("../pinned.txt");

#[test]
fn the_bytes_are_the_same_in_every_release() {
    let folder = Folder::new();
    for (digest, arguments) in PINNED.lines().map(|line| line.split_once('\t').unwrap()) {
        for threads in [1, 3] {
            let run = folder.run(&format!("casemill gen {arguments} -j {threads} | cksum"));
            run.is_clean().prints(format!("{digest}\n"));
        }
    }
}

#[test]
fn every_shape_is_pinned_described_valid_and_rightly_answered() {
    let folder = Folder::new();
    for shape in casemill_gen::Shape::all() {
        let (name, problem) = (shape.name(), shape.problem().map_or("knight", |own| own.name()));
        assert!(PINNED.contains(&format!("{problem} --shape {name}")), "{name} is not pinned");
        folder.run("casemill gen --help").shows(&format!("- {name}:"));
        let line = format!(
            "casemill gen {problem} --shape {name} -o in --answers ans && casemill validate in \
             && casemill solve in --distances bfs | cmp - ans"
        );
        folder.run(&line).exits(0);
    }
}

#[test]
fn about_half_of_the_puzzles_are_solvable_unless_asked() {
    let count = |flags: &str| {
        let line = format!("casemill gen puzzle --cases 4000 {flags} | casemill solve");
        Folder::new().run(&line).is_clean().stdout.matches("YES").count()
    };
    assert!((1850..2150).contains(&count("")));
    assert_eq!((count("--only yes"), count("--only no")), (4000, 0));
}

#[test]
fn bytes_are_met_within_a_tenth() {
    let folder = Folder::new();
    for (arguments, bytes) in [
        ("puzzle --bytes 300", 300),
        ("puzzle --bytes 6MB --rows 2..3 --cols 2..3", 6_000_000),
        ("puzzle --bytes 2MB --rows 2..999 --cols 2..999", 2_000_000),
        ("knight --bytes 1MiB --rows 5..100 --cols 5..100", 1 << 20),
    ] {
        folder.run(&format!("casemill gen {arguments} -o in && casemill solve in")).is_clean();
        assert!(folder.read("in").len().abs_diff(bytes) <= bytes / 10, "{arguments}");
    }
}

#[test]
fn shards_are_valid_files_that_make_up_the_whole() {
    for (problem, cases) in [("puzzle", "sed '$d'"), ("knight", "sed 1d")] {
        for amount in ["--cases 100", "--bytes 300kB --rows 3..99 --cols 3..99"] {
            let generate = format!("casemill gen {problem} {amount} --seed 9");
            let line = format!(
                "set -e; for k in 1 2 3; do {generate} --shard $k/3 -o part --answers ans; \
                 casemill solve part | cmp - ans; {cases} part; done > parts; \
                 {generate} | {cases} | cmp - parts"
            );
            Folder::new().run(&line).is_clean();
        }
    }
    // The other parts would take years.
    let line =
        "casemill gen knight --bytes 1EB --shard 999999999999999/1000000000000000 | casemill solve";
    Folder::new().run(line).is_clean().shows("Case #5\n");
}

#[test]
fn a_drawn_seed_is_shown_and_repeats_the_file() {
    let folder = Folder::new();
    let [first, second] = [(); 2].map(|()| folder.run("casemill gen puzzle --seed random -q"));
    assert_ne!(first.stdout, second.stdout);
    folder.run(&format!("casemill gen puzzle --{}", first.stderr)).prints(&first.stdout);
}

#[test]
fn files_are_compressed_by_name_and_appear_only_when_complete() {
    let folder = Folder::new();
    let line = "casemill gen knight -o in.zst --answers ans.gz && gzip -dc ans.gz | cmp - <(casemill solve in.zst)";
    folder.run(line).is_clean();
    let line = "casemill gen puzzle --bytes 1TB -o big.gz --answers big.ans & \
                until [ $(ls -A | grep -c '^.casemill') = 2 ]; do sleep 0.01; done; kill $!; wait $!";
    folder.run(line).exits(143);
    assert_eq!(folder.names(), ["ans.gz", "in.zst"]);
    folder.run("casemill gen puzzle --bytes 1TB | head -c 9 | wc -c").is_clean();
}

#[test]
fn flags_lead_beyond_the_bounds() {
    for (arguments, answer) in [
        ("puzzle --rows 2 --cols 2 --allow-even --only no", "NO\n"),
        ("puzzle --rows 1 --cols 1500 --beyond-bounds --only yes", "YES\n"),
        ("knight --only unreachable", "Case #1\n-1\n"),
        ("knight --rows 5 --cols 6 --shape full", "Case #1\n29\n"),
    ] {
        let line = format!("casemill gen {arguments} --cases 1 | casemill solve");
        Folder::new().run(&line).is_clean().prints(answer);
    }
}

#[test]
fn what_cannot_be_met_is_refused_with_the_reason() {
    for (arguments, reason) in [
        ("puzzle --rows 4 --cols 6", "one side must be odd (--allow-even)"),
        ("puzzle --rows 2..1000", "at most 999 (--max-side)"),
        ("puzzle --rows 1", "at least 2 (--min-side)"),
        ("puzzle --rows 9..3", "ends before it starts"),
        ("puzzle --rows 99999 --cols 99999 --beyond-bounds", "past the limit"),
        ("puzzle --shape overflow --rows 60", "at least 65537 tiles"),
        ("puzzle --shape solved --only no", "the answer NO"),
        ("puzzle --shape corners", "has no shape corners"),
        ("puzzle --enemies 3", "has no enemies"),
        ("puzzle --bytes 1MB --rows 999 --cols 999", "within 10%"),
        ("puzzle --cases 2 --shard 1/3", "only 2"),
        ("puzzle --shard 0/3", "K from 1 to N"),
        ("puzzle --answers ./out", "the same place"),
        ("knight --rows 3 --cols 3 --enemies 8", "all within reach"),
        ("knight --rows 5 --cols 5 --only unreachable", "out of reach"),
        ("knight --enemies 105", "--max-enemies"),
        ("knight --enemies 1001 --beyond-bounds", "past the limit"),
        ("knight --only yes", "answers are numbers"),
    ] {
        let folder = Folder::new();
        folder.run(&format!("casemill gen {arguments} -o out")).exits(2).says(reason);
        assert!(folder.names().is_empty());
    }
}
