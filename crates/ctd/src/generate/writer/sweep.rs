//! Going through all the choices of a round in order, to find a tuple that `UNIQUE` has not seen.
//!
//! Random draws find the last free tuples only slowly, and cannot tell when there are none. A sweep counts through
//! the choices like an odometer. What it has passed is taken, so the next round goes on from where it stands, and all
//! rounds together pass each tuple about once.

#[derive(Default)]
pub(super) struct Sweep {
    /// For each choice of the round, the option that is taken and the number of options.
    digits: Vec<(u64, u64)>,
    /// The choices that the current try has made.
    made: usize,
}

impl Sweep {
    pub(super) fn start_try(&mut self) {
        self.made = 0;
    }

    /// The next choice of this try, among `count` options.
    pub(super) fn choose(&mut self, count: u64) -> u64 {
        if self.made == self.digits.len() {
            self.digits.push((0, count));
        }
        let digit = &mut self.digits[self.made];
        *digit = (digit.0.min(count - 1), count);
        self.made += 1;
        digit.0
    }

    /// Moves past the choices of the last try. After the last ones it returns false, and stands at the first again.
    pub(super) fn advance(&mut self) -> bool {
        self.digits.truncate(self.made);
        while let Some((option, count)) = self.digits.pop() {
            if option + 1 < count {
                self.digits.push((option + 1, count));
                return true;
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pair_comes_once_though_the_second_choice_depends_on_the_first() {
        let (mut sweep, mut pairs) = (Sweep::default(), Vec::new());
        while pairs.is_empty() || sweep.advance() {
            sweep.start_try();
            let first = sweep.choose(3);
            pairs.push((first, sweep.choose(3 - first)));
        }
        assert_eq!(pairs, [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (2, 0)]);
    }
}
