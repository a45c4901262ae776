//! Making sure that splitting does not change a program's output.
//!
//! A few neighbouring parts, which have been run already, are run once more as one input. Their own outputs
//! are part of the result, so that one run is all that the check costs. It shows a header, a total, a
//! numbering that cannot be put right, and state that leaks between those cases.

use std::{fs::File, io::Write, ops::Range, path::Path, time::Duration};

use crate::{Difference, Error, join::Join, lines::Lines, workers::Run};

/// The check takes as many parts as have cost this much together, but at least two.
const BUDGET: Duration = Duration::from_millis(100);

/// The check chooses among at least this many parts, so that it need not repeat a costly first case.
const LEAST_CHOICE: usize = 4;

/// It waits for no more parts than this, even if the system has measured them to cost nothing.
const MOST_CHOICE: usize = 64;

/// Whether the first parts, with these `costs`, are enough to choose from.
pub(crate) fn can_choose(costs: &[Duration]) -> bool {
    let fills_budget = costs.iter().sum::<Duration>() > BUDGET;
    costs.len() >= if fills_budget { LEAST_CHOICE } else { MOST_CHOICE }
}

/// The indices of the parts to check: the most neighbours that fit the budget, or else the cheapest two.
/// There are at least two `costs`.
pub(crate) fn choose(costs: &[Duration]) -> Range<usize> {
    let cost = |parts: &Range<usize>| costs[parts.clone()].iter().sum::<Duration>();
    let cheapest_of = |length: usize| {
        (0..=costs.len() - length).map(|start| start..start + length).min_by_key(cost)
    };
    let longer =
        (3..=costs.len()).filter_map(cheapest_of).take_while(|parts| cost(parts) <= BUDGET);
    longer.last().or_else(|| cheapest_of(2)).expect("there are two parts")
}

/// The first of `candidates` that joins `parts` into the output of the run on them `together`. If none does,
/// the error has the first difference of the one that comes furthest. `scratch` is a path for a file.
pub(crate) fn find_join(
    candidates: &[Join],
    parts: &[Run],
    together: &Run,
    scratch: &Path,
) -> Result<Join, Error> {
    let mut furthest: Option<Difference> = None;
    for &join in candidates {
        let mut joined = File::create(scratch).map_err(Error::writing(scratch))?;
        for part in parts {
            join.append(part, together.cases.start, |text| {
                joined.write_all(text).map_err(Error::writing(scratch))
            })?;
        }
        let Some(difference) = first_difference(together, scratch)? else { return Ok(join) };
        if furthest.as_ref().is_none_or(|furthest| furthest.line < difference.line) {
            furthest = Some(difference);
        }
    }
    Err(Error::Differs(furthest.expect("there is a candidate").into()))
}

fn first_difference(run: &Run, joined: &Path) -> Result<Option<Difference>, Error> {
    let (mut run_lines, mut joined_lines) = (Lines::open(&run.output)?, Lines::open(joined)?);
    let mut line = 1;
    loop {
        let (together, split) = (run_lines.next_piece()?, joined_lines.next_piece()?);
        if together != split {
            let (together, split) = (together.into(), split.into());
            return Ok(Some(Difference { cases: run.case_numbers(), line, together, split }));
        }
        if together.is_empty() {
            return Ok(None);
        }
        line += u64::from(together.ends_with(b"\n"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_check_takes_many_cheap_parts_or_the_cheapest_two() {
        let chosen = |milliseconds: [u64; 5]| choose(&milliseconds.map(Duration::from_millis));
        assert_eq!(chosen([1, 1, 2, 4, 8]), 0..5);
        assert_eq!(chosen([9000, 1, 2, 4, 300]), 1..4);
        assert_eq!(chosen([900, 800, 300, 400, 900]), 2..4);
    }
}
