//! `casemill explain`: its proofs replayed, its text, its pictures and its errors.

#[path = "../../../puzzle/tests/support/replay.rs"]
mod moves;
#[path = "../../../knight/tests/support/replay.rs"]
mod routes;

use std::fs;

use rand::{
    SeedableRng,
    seq::{SliceRandom, index},
};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use serde_json::{Value, from_value, json};

use crate::support::{Folder, project};

fn board(cols: u32, cells: &[u32]) -> String {
    let line = |row: &[u32]| row.iter().map(u32::to_string).collect::<Vec<_>>().join(" ") + "\n";
    let lines: String = cells.chunks(cols as usize).map(line).collect();
    format!("{} {cols}\n{lines}", cells.len() as u32 / cols)
}

fn puzzle(cols: u32, tiles: &[u32]) -> String {
    board(cols, tiles) + "0 0\n"
}

/// A file whose knight is the first of `pieces`.
fn knight([rows, cols]: [u32; 2], pieces: &[[u32; 2]]) -> String {
    let mut cells = vec![0; (rows * cols) as usize];
    for (nth, [row, col]) in pieces.iter().enumerate() {
        cells[(row * cols + col) as usize] = if nth == 0 { 3 } else { 1 };
    }
    format!("1\n{}", board(cols, &cells))
}

fn shuffled(cells: u32, random: &mut Random) -> Vec<u32> {
    let mut tiles: Vec<_> = (0..cells).collect();
    tiles.shuffle(random);
    tiles
}

fn scattered([rows, cols]: [u32; 2], pieces: usize, random: &mut Random) -> Vec<[u32; 2]> {
    let places = index::sample(random, (rows * cols) as usize, pieces).into_iter();
    places.map(|place| [place as u32 / cols, place as u32 % cols]).collect()
}

fn explained(input: &str, flags: &str) -> String {
    let run = Folder::new().write("in", input).run(&format!("casemill explain in {flags}"));
    run.is_clean().stdout.clone()
}

fn object(input: &str, flags: &str) -> Value {
    serde_json::from_str(&explained(input, &format!("--format json {flags}"))).unwrap()
}

/// The text on one line, however it was wrapped.
fn prose(input: &str, flags: &str) -> String {
    explained(input, flags).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Swaps the tiles that `explain` names, if the board is not solvable.
fn mend(cols: u32, tiles: &mut [u32]) {
    let object = object(&puzzle(cols, tiles), "");
    if object["answer"] == "NO" {
        assert_eq!(object["moves"], Value::Null);
        let place =
            |nth: usize| tiles.iter().position(|&tile| object["swap"][nth] == tile).unwrap();
        tiles.swap(place(0), place(1));
    }
}

#[test]
fn the_manual_shows_what_the_command_prints() {
    let manual = fs::read_to_string(project("docs/explain.md")).unwrap();
    let examples: Vec<_> = manual.split("```console\n$ ").skip(1).collect();
    assert!(examples.len() >= 4);
    for example in examples {
        let (line, output) = example.split("```").next().unwrap().split_once('\n').unwrap();
        Folder::new().run(line).is_clean().prints(output);
    }
    let picture = fs::read(project("docs/route.svg")).unwrap();
    Folder::new().run("casemill explain data/knight-sample.in --case 2 --svg -").prints(picture);
}

#[test]
fn a_puzzles_moves_replay() {
    let mut random = Random::seed_from_u64(1);
    for (rows, cols) in [(2, 2), (3, 2), (2, 3), (4, 4), (7, 5), (2, 400), (400, 2), (100, 101)] {
        let mut tiles = shuffled(rows * cols, &mut random);
        mend(cols, &mut tiles);
        let object = object(&puzzle(cols, &tiles), "");
        let later_smaller = |(at, tile): (usize, &u32)| {
            tiles[at..].iter().filter(|later| (1..*tile).contains(later)).count()
        };
        assert_eq!(
            object["inversions"],
            tiles.iter().enumerate().map(later_smaller).sum::<usize>()
        );
        assert_eq!(object["answer"], "YES");
        assert!(moves::solves(cols, &tiles, object["moves"].as_str().unwrap().chars()));
    }
}

#[test]
fn many_moves_are_left_out_unless_asked_for() {
    let mut random = Random::seed_from_u64(2);
    let mut tiles = shuffled(20 * 21, &mut random);
    mend(21, &mut tiles);
    assert!(prose(&puzzle(21, &tiles), "").ends_with("more than 10000. --all-moves lists them."));
    let text = explained(&puzzle(21, &tiles), "--all-moves");
    let listed =
        text.split("\n\n").find(|part| part.chars().all(|c| "UDLR \n".contains(c))).unwrap();
    assert!(moves::solves(21, &tiles, listed.chars().filter(char::is_ascii_uppercase)));

    let mut tiles = shuffled(300 * 301, &mut random);
    mend(301, &mut tiles);
    let object = object(&puzzle(301, &tiles), "");
    assert_eq!((&object["moves"], &object["moves_left_out"]), (&Value::Null, &json!(true)));
    let line = "casemill explain in --format json --all-moves | head -c 1000000 | tail -c 1";
    let run = Folder::new().write("in", puzzle(301, &tiles)).run(line);
    assert!(["U", "D", "L", "R"].contains(&run.is_clean().stdout.as_str()));
}

#[test]
fn the_rule_fits_the_board() {
    for (cols, tiles, piece) in [
        (2, &[1, 2, 3, 0, 4, 5][..], "this board has 0 + 1 = 1, which is odd: NO. Swapping"),
        (2, &[1, 0, 3, 2], "this board has 1 + 1 = 2, which is even: YES."),
        (4, &[2, 3, 1, 0], "this board has 2: NO. No single swap"),
        (1, &[3, 0, 2, 1], "this board has 3: NO. Swapping tiles 3 and 1"),
        (1, &[1, 0, 2, 3], "blank. UU That is 2 moves."),
        (1, &[0], "It is solved already"),
    ] {
        let prose = prose(&puzzle(cols, tiles), "");
        assert!(prose.contains(piece), "{prose}");
    }
}

#[test]
fn a_knights_route_replays_and_captures_in_the_order_given() {
    let mut random = Random::seed_from_u64(3);
    for (size, count) in [
        ([1, 1], 1),
        ([3, 4], 12),
        ([4, 4], 9),
        ([8, 8], 40),
        ([105, 105], 11),
        ([105, 105], 30),
        ([3, 30_000], 6),
        ([30_000, 4], 6),
    ] {
        let pieces = scattered(size, count, &mut random);
        let (input, enemies) = (knight(size, &pieces), &pieces[1..]);
        let object = object(&input, "");
        let route: Vec<[u32; 2]> = from_value(object["route"].clone()).unwrap();
        assert!(routes::captures_all(size, &pieces, &route));
        assert_eq!(object["answer"], route.len() - 1);
        let answer = format!("Case #1\n{}\n", route.len() - 1);
        Folder::new().write("in", input).run("casemill solve in").prints(answer);

        let first_visit = |enemy| route.iter().position(|square| square == enemy).unwrap();
        let mut totals: Vec<_> = [0].into_iter().chain(enemies.iter().map(first_visit)).collect();
        totals.sort_unstable();
        assert_eq!(object["captures"], Value::from_iter(totals[1..].iter().map(|&at| route[at])));
        assert_eq!(object["legs"], Value::from_iter(totals.array_windows().map(|[a, b]| b - a)));
        assert_eq!(object["method"], if count > 20 { "branch-and-cut" } else { "subset-dp" });
    }
}

#[test]
fn an_enemy_out_of_reach_is_named() {
    let input = knight([3, 3], &[[0, 0], [0, 1], [1, 1]]);
    let object = object(&input, "");
    assert_eq!((&object["answer"], &object["unreachable"]), (&json!(-1), &json!([1, 1])));
    assert_eq!(object["route"], json!([[0, 0]]));
    assert!(prose(&input, "").contains("to the enemy in row 1, column 1, so the answer is -1"));
}

#[test]
fn text_and_pictures_stay_small_on_any_board() {
    let mut random = Random::seed_from_u64(4);
    let sizes =
        [[1, 1], [5, 5], [30, 30], [105, 105], [999, 999], [1, 5000], [50_000, 2], [3, 90_000]];
    for size @ [rows, cols] in sizes {
        let pieces = scattered(size, (rows * cols).min(9) as usize, &mut random);
        for input in [knight(size, &pieces), puzzle(cols, &shuffled(rows * cols, &mut random))] {
            let folder = Folder::new();
            let run = folder.write("in", input).run("casemill explain in --svg out.svg");
            let (text, picture) = (&run.is_clean().stdout, folder.read("out.svg"));
            assert!(text.lines().all(|line| line.chars().count() <= 88), "{text}");
            assert!(text.lines().count() < 200 && picture.len() < 100_000, "{size:?}");
            let picture = roxmltree::Document::parse(&picture).unwrap();
            assert_eq!(
                picture.root_element().first_element_child().unwrap().text(),
                text.lines().next()
            );
        }
    }
}

#[test]
fn colour_only_marks_the_same_text() {
    let folder = Folder::new();
    let line = "casemill explain data/knight-sample.in --case 1";
    let coloured = folder.run(&format!("CLICOLOR_FORCE=1 NO_COLOR= {line}")).stdout;
    assert!(coloured.contains("\x1b[32mK"));
    folder.run(line).prints(anstream::adapter::strip_str(&coloured).to_string());
    folder
        .run(&format!("CLICOLOR_FORCE=1 {line} -o out && cat out"))
        .prints(folder.run(line).stdout);
}

#[test]
fn a_case_is_reached_by_its_number() {
    let mut random = Random::seed_from_u64(5);
    let boards: Vec<_> = (0..20_000).map(|_| shuffled(8, &mut random)).collect();
    let folder = Folder::new();
    folder.write("in", boards.iter().map(|tiles| board(2, tiles)).collect::<String>() + "2 2\n7");
    for case in [1, 2, 7777, 20_000] {
        let alone = explained(&puzzle(2, &boards[case - 1]), "");
        for line in ["casemill explain in", "casemill explain -j 3 < <(gzip < in)"] {
            let run = folder.run(&format!("{line} --case {case}"));
            run.is_clean().prints(alone.replace("Case 1", &format!("Case {case}")));
        }
    }
    folder.run("casemill explain in --case 20002").exits(2).says("case 20001").prints("");
}

#[test]
fn earlier_cases_are_not_solved_and_the_time_limit_holds() {
    let hard = knight([105, 105], &scattered([105, 105], 1000, &mut Random::seed_from_u64(6)));
    let folder = Folder::new();
    folder.write("in", format!("2{}1 1\n3\n", &hard[1..]));
    let line = "casemill explain in --case-time-limit 1ms --svg out.svg --case";
    folder.run(&format!("{line} 1")).exits(2).says("case 1 is not proven").prints("");
    assert_eq!(folder.names(), ["in"]);
    assert!(folder.run(&format!("{line} 2")).is_clean().stdout.contains("no enemy"));
}

#[test]
fn mistakes_are_named() {
    let folder = Folder::new();
    folder.write("none", "0 0\n").write("one", puzzle(1, &[0]));
    for (arguments, message) in [
        ("data/puzzle-sample.in", "several cases; choose one with --case N"),
        ("data/knight-sample.in --case 3", "there is no case 3: the input has 2 cases"),
        ("none", "there is no case 1: the input has 0 cases"),
        ("one --case 0", "invalid value '0'"),
        ("data/bad/knight-no-knight.in", "knight-no-knight.in:"),
        ("one --svg ./one", "is the input itself"),
        ("one --svg out -o ./out", "name the same file"),
        ("one --svg missing/out.svg", "missing/out.svg"),
        ("one -o /dev/full", "No space left"),
    ] {
        folder.run(&format!("casemill explain {arguments}")).exits(2).says(message).prints("");
    }
    assert_eq!(folder.names(), ["none", "one"]);
}
