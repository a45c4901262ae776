//! The bounds that concern a knight's enemies.

use casemill_knight::Board;

use crate::{Bounds, BoundsViolation};

impl Bounds {
    /// Why a knight's board may not have the enemies of `board`, if it may not.
    #[inline]
    pub fn enemy_violation(&self, board: &Board) -> Option<BoundsViolation> {
        let count = board.enemies().len();
        let most = self.max_enemies;
        if count > most {
            let message = format!(
                "the board has {count} enemies, but may have at most {most} (--max-enemies)"
            );
            return Some(BoundsViolation { rule: "enemy-count", message });
        }
        if self.allow_unreachable {
            return None;
        }
        let enemy = board.unreachable_enemy()?;
        let (row, col) = (enemy.row + 1, enemy.col + 1);
        let message =
            format!("the enemy in row {row}, column {col} cannot be reached (--allow-unreachable)");
        Some(BoundsViolation { rule: "unreachable", message })
    }
}
