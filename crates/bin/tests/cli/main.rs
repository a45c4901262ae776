//! The command as a user types it. One binary, so that it is linked once.

mod audit;
mod bench;
mod check;
mod contestants;
mod described;
mod described_cases;
mod docs;
mod explain;
mod extract;
mod faults;
mod generate;
mod habits;
mod illegal;
mod input;
mod large;
mod limits;
mod package;
mod released;
mod solve;
mod solve_with;
mod sources;
mod stress;
mod stress_diagnosis;
mod support;
mod test;
mod validate;
