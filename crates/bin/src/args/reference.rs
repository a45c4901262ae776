//! The flags that give `stress` and `bench` the right answers of a problem that is not built in.

use std::ffi::OsString;

use anyhow::{Result, bail};
use casemill_compile::Compiler;
use casemill_grade::Check;
use casemill_run::Program;

use super::{ComparisonArgs, ProgramArgs, program::compile_tool};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Right answers, unless the problem is built in")]
pub(crate) struct ReferenceArgs {
    /// This program gives the right answers, and may be slow: a source, an executable or a command in quotes
    #[arg(long, value_name = "PROGRAM")]
    reference: Option<OsString>,

    #[command(flatten)]
    comparison: ComparisonArgs,
}

impl ReferenceArgs {
    /// One of these flags that was given, if any was.
    pub(crate) fn given_flag(&self) -> Option<&'static str> {
        let flags = [
            (self.reference.is_some(), "--reference"),
            (self.comparison.has_checker(), "--checker"),
        ];
        super::first_given(flags).or(self.comparison.flag_for_words())
    }

    /// The reference, ready to run, and how outputs are judged. It gets the time limit and the files that
    /// `flags` give the program under test.
    pub(crate) fn build(&self, flags: &ProgramArgs) -> Result<(Option<Program>, Check)> {
        if let (None, Some(flag)) = (&self.reference, self.comparison.flag_for_words()) {
            bail!("{flag} needs --reference, whose answers the outputs are compared with");
        }
        let usual = Program::new("", [""; 0]);
        let mut template = flags.apply(usual.clone())?;
        // A tight limit is meant for the program, and would only keep a brute force from answering.
        template.memory_limit = template.memory_limit.max(usual.memory_limit);
        template.time_limit = template.time_limit.max(usual.time_limit);
        template.wants_own_folder = true;
        let compiler = Compiler::for_user()?;
        let reference =
            self.reference.as_ref().map(|name| compile_tool(name, &template, &compiler));
        Ok((reference.transpose()?, self.comparison.check(&compiler)?))
    }
}
