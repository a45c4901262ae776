//! The flags that name the input and the output.

use std::path::PathBuf;

use anyhow::Result;
use casemill_io::{Document, Output};
use casemill_par::Mill;
use clap::Args;

use super::ProblemArgs;
use crate::files::{open_input, open_output, refuse_to_overwrite};

#[derive(Debug, Args)]
pub(crate) struct InputArgs {
    /// The input: text, gzip or zstd; - is standard input
    #[arg(default_value = "-")]
    pub(crate) file: PathBuf,

    #[command(flatten)]
    pub(crate) problem: ProblemArgs,
}

impl InputArgs {
    pub(crate) fn open(&self, mill: &Mill) -> Result<Document<'static>> {
        let problem = self.problem.built_in_only()?;
        Ok(mill.open(open_input(&self.file)?, problem)?)
    }
}

#[derive(Debug, Args)]
pub(crate) struct OutputArgs {
    /// Write to this file, which is replaced only on success; .gz and .zst are compressed
    #[arg(short, long, value_name = "FILE", default_value = "-", hide_default_value = true)]
    pub(crate) output: PathBuf,
}

impl OutputArgs {
    /// Opens the output, unless it is the same file as `input`. `mill` does any compressing.
    pub(crate) fn open(&self, input: Option<&InputArgs>, mill: &Mill) -> Result<Output> {
        if let Some(description) = input.and_then(|input| input.problem.description_path()) {
            refuse_to_overwrite(&self.output, description)?;
        }
        let mut output = open_output(&self.output, input.map(|input| input.file.as_path()))?;
        mill.compress(&mut output);
        Ok(output)
    }
}
