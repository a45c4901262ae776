//! Finding a `casemill gen` command for each check that a test set leaves pending.
//!
//! A check names the parts of the generated suite that are likely to satisfy it. Whether one does
//! depends on the bounds, so the part is generated and audited before it is recommended.

use casemill_gen::Part;

use super::{catalogue::Audited, check_set::CheckSet, trial::Trial};
use crate::Error;

/// The seed of the remedies, and the default of `casemill gen`.
const SEED: u64 = 1;

/// A larger part, which only very wide bounds call for, is recommended without a trial.
const MAX_TRIAL_BYTES: u64 = 64 << 20;

/// For each check, the arguments of `casemill gen` that satisfy it: those of the first part of the suite
/// that does. It is `None` if no part does, or if the check is not `pending`.
pub(super) fn find<F: Audited>(
    trial: &Trial,
    mut pending: CheckSet,
) -> Result<Vec<Option<Vec<String>>>, Error> {
    let mut remedies = vec![None; F::checks().count()];
    let heavy = trial.heavy_parts(SEED).into_iter().map(|it| it.part.with_cases(*it.cases.end()));
    for part in Part::all(F::PROBLEM, &trial.bounds, SEED).into_iter().chain(heavy) {
        let candidates = pending.filter::<F>(|check| check.parts.contains(&part.name()));
        let satisfied = if !candidates.is_empty() && part.bytes() <= MAX_TRIAL_BYTES {
            // The name is shown in the error for a case that is not proven in time.
            let name = format!("<casemill gen {}>", part.arguments().join(" "));
            trial.satisfied(&name, part.text(trial.mill), candidates)?
        } else {
            candidates
        };
        for check in satisfied.iter() {
            remedies[check] = Some(part.arguments());
            pending.remove(check);
        }
    }
    Ok(remedies)
}
