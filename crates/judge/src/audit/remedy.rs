//! Finding a `casemill gen` command for each check that a test set leaves pending.
//!
//! A check names the parts of the generated suite that are likely to satisfy it. Whether one does
//! depends on the bounds, so the part is generated and audited before it is recommended.

use casemill_gen::Part;
use casemill_io::{Bounds, Input};
use casemill_par::Mill;

use super::{catalogue::Audited, check_set::CheckSet, state::AuditState};
use crate::Error;

/// The seed of the remedies, and the default of `casemill gen`.
const SEED: u64 = 1;

/// A larger part, which only very wide bounds call for, is recommended without a trial.
const MAX_TRIAL_BYTES: u64 = 64 << 20;

/// For each check, the arguments of `casemill gen` that satisfy it: those of the first part of the suite
/// that does. It is `None` if no part does, or if the check is not `pending`.
pub(super) fn find<F: Audited>(
    mill: &Mill,
    bounds: &Bounds,
    mut pending: CheckSet,
) -> Result<Vec<Option<Vec<String>>>, Error> {
    let mut remedies = vec![None; F::checks().count()];
    for part in Part::all(F::PROBLEM, bounds, SEED) {
        let candidates = pending.filter::<F>(|check| check.parts.contains(&part.name()));
        let satisfied = if !candidates.is_empty() && part.bytes() <= MAX_TRIAL_BYTES {
            satisfied_by::<F>(&part, candidates, mill, bounds)?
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

/// Generates `part`, and returns those of `checks` that it satisfies.
fn satisfied_by<F: Audited>(
    part: &Part,
    checks: CheckSet,
    mill: &Mill,
    bounds: &Bounds,
) -> Result<CheckSet, Error> {
    // The name is shown in the error for a case that is not proven in time.
    let name = format!("<casemill gen {}>", part.arguments().join(" "));
    let mut document = mill.open(Input::from_bytes(&name, part.text(mill)), Some(F::PROBLEM))?;
    let mut trial = AuditState::new::<F>(checks);
    trial.read::<F>(mill, bounds, &name, &mut document)?;
    Ok(checks.without(trial.pending))
}
