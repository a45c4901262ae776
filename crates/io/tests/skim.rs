//! Skimming passes over a board by counting, whatever its line ends are.

use casemill_io::{Cases, Document, Input, Problem, Puzzle, ReadOptions, Skim};
use casemill_simd::Kernel;

/// The cases of `text` that a skim passes over.
fn passed(text: &str, kernel: Kernel) -> u64 {
    let input = Input::from_bytes("boards", text.as_bytes().to_vec());
    let mut document = Document::open(input, Some(Problem::Puzzle), kernel).unwrap();
    let batch = document.next_batch(1 << 20).unwrap().unwrap();
    let mut options = ReadOptions::default();
    options.kernel = kernel;
    Cases::new(&mut Skim::<Puzzle>::default(), &batch, u64::MAX, &options).finish().cases()
}

#[test]
fn a_board_with_the_right_counts_is_not_read_in_full() {
    for cols in 15..50 {
        // Tile 1 stands twice, which only a full reading would notice.
        let tiles = Vec::from_iter((0..15 * cols).map(|tile| tile.max(1).to_string()));
        let rows = Vec::from_iter(tiles.chunks(cols).map(|row| row.join(" ")));
        for (kernel, end) in
            Kernel::available().flat_map(|kernel| ["\n", "\r\n", " \n"].map(|end| (kernel, end)))
        {
            let board = rows.join(end);
            let file = |board: &str| format!("15 {cols}{end}{board}{end}0 0{end}");
            assert_eq!(passed(&file(&board), kernel), 1, "{kernel} {cols} {end:?}");
            assert_eq!(
                passed(&file(&board.replacen(end, " ", 1)), kernel),
                0,
                "{kernel} {cols} {end:?}"
            );
        }
    }
}
