//! Naming what is wrong with an illegal puzzle.

use crate::{
    Fault, Size,
    read::Cells,
    source::note_change,
    text::words::{Word, Words},
};

/// The tile that `word` is, if it is a number below the number of cells.
pub(super) fn tile(cells: &Cells, word: &Word) -> Result<u32, Fault> {
    let count = cells.size.cells();
    // Some write the blank as −1, and so a negative number is called out of range and not a bad word.
    let is_negative = match &cells.words.text[word.span.clone()] {
        [b'-', b'1'..=b'9', rest @ ..] => rest.iter().all(u8::is_ascii_digit),
        _ => false,
    };
    if !is_negative
        && let tile = cells.words.number(word)?
        && tile < count
    {
        return Ok(tile as u32);
    }
    let may_mean_the_blank = is_negative || word.value == Some(count);
    let hint = if may_mean_the_blank { "; the blank is written 0" } else { "" };
    let message = format!("tile {} is outside 0..{}{hint}", cells.words.show(word), count - 1);
    Err(Fault::new("tile-range", word.span.clone(), message))
}

/// The fault of the first of `tiles` that stands for the second time, if there is one. `tiles` are the first
/// cells of the board at `board`.
///
/// They are sorted and not marked in a set, so that no memory is taken for cells that are not there.
pub(super) fn first_repeat(tiles: &[u32], size: Size, board: Words) -> Option<Fault> {
    let mut sorted: Vec<(u32, u32)> = tiles.iter().copied().zip(0..).collect();
    sorted.sort_unstable();
    let repeats = sorted.array_windows().filter(|[(tile, _), (next, _)]| tile == next);
    let &[(tile, first_place), (_, second_place)] = repeats.min_by_key(|[_, (_, place)]| *place)?;

    let mut message = format!("tile {tile} stands twice");
    if tiles.len() as u64 == size.cells() {
        sorted.dedup_by_key(|(tile, _)| *tile);
        let missing = sorted.iter().zip(0..).take_while(|((tile, _), rank)| tile == rank).count();
        message += &format!(" and {missing} is missing");
    }
    let span_of = |place: u32| match board.clone().iter().nth(place as usize) {
        Some(word) => word.span,
        None => note_change(board.text, board.at..board.at),
    };
    let fault = Fault::new("repeated-tile", span_of(second_place), message);
    Some(fault.pointing_to(&format!("the first {tile} is at"), span_of(first_place).start))
}
