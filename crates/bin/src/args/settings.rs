//! The flag `--set`, which narrows the inputs that are generated from a description.

use std::path::Path;

use anyhow::Result;
use casemill_ctd::{Description, Generator, Pins, Setting};

#[derive(Debug, clap::Args)]
pub(crate) struct SettingArgs {
    /// Pin or narrow a variable of FILE.ctd, as in n=1000 or n=5..9; of a string, its length
    #[arg(long = "set", value_name = "NAME=RANGE")]
    settings: Vec<Setting>,
}

impl SettingArgs {
    pub(crate) fn settings(&self) -> &[Setting] {
        &self.settings
    }

    /// The [`generator`] with these settings.
    pub(crate) fn generator(&self, path: &Path, cases: Option<u64>) -> Result<Generator> {
        generator(path, self.settings.clone(), cases)
    }
}

/// The generator for the description at `path`, whose inputs keep to `settings` and have so many `cases`.
pub(crate) fn generator(
    path: &Path,
    settings: Vec<Setting>,
    cases: Option<u64>,
) -> Result<Generator> {
    let mut pins = Pins::default();
    (pins.settings, pins.cases) = (settings, cases);
    Ok(Generator::new(Description::read(path)?, &pins)?)
}
