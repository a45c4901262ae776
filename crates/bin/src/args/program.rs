//! The flags that say how a program under test is run.

use std::{ffi::OsString, path::Path, time::Duration};

use anyhow::{Result, ensure};
use casemill_run::Program;
use clap::builder::{OsStringValueParser, TypedValueParser};

use super::{parse_bytes, parse_time};

/// A lower memory limit is most likely a number without its unit.
const MIN_MEMORY_MB: u64 = 8;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Each run of the program")]
pub(crate) struct ProgramArgs {
    /// Its processor time [default: 5s]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    time_limit: Option<Duration>,

    /// Its resident memory [default: 1GB]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory)]
    memory_limit: Option<u64>,

    /// The file that it reads, in a fresh working folder
    #[arg(long, value_name = "NAME", value_parser = OsStringValueParser::new().try_map(bare_name))]
    input_file: Option<OsString>,

    /// The file that it writes, in a fresh working folder
    #[arg(long, value_name = "NAME", value_parser = OsStringValueParser::new().try_map(bare_name))]
    output_file: Option<OsString>,
}

impl ProgramArgs {
    /// `program` with the limits and files that were given. It keeps its own for the others.
    pub(crate) fn apply(&self, mut program: Program) -> Result<Program> {
        ensure!(
            self.input_file.is_none() || self.input_file != self.output_file,
            "--input-file and --output-file name the same file"
        );
        program.time_limit = self.time_limit.unwrap_or(program.time_limit);
        program.memory_limit = self.memory_limit.unwrap_or(program.memory_limit);
        program.input_file.clone_from(&self.input_file);
        program.output_file.clone_from(&self.output_file);
        Ok(program)
    }
}

fn parse_memory(text: &str) -> Result<u64> {
    let bytes = parse_bytes(text)?;
    ensure!(
        bytes >= MIN_MEMORY_MB * 1_000_000,
        "the least is {MIN_MEMORY_MB}MB; give a unit, as in 256MB"
    );
    Ok(bytes)
}

fn bare_name(name: OsString) -> Result<OsString> {
    ensure!(Path::new(&name).file_name() == Some(&name), "expected a name without a folder");
    Ok(name)
}
