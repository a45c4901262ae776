//! `casemill completions` and `casemill man`, both generated from the definition of the command line.

use std::path::PathBuf;

use anyhow::Result;
use casemill_io::Output;
use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use crate::{Cli, Outcome, files::open_output};

const COMPLETIONS_EXAMPLES: &str = "\
Examples:
  casemill completions bash > ~/.local/share/bash-completion/completions/casemill
  casemill completions zsh > ~/.zfunc/_casemill
  casemill completions fish > ~/.config/fish/completions/casemill.fish";

const MAN_EXAMPLES: &str = "\
Examples:
  casemill man ~/.local/share/man/man1";

/// Print completions for a shell
#[derive(Debug, clap::Args)]
#[command(after_help = COMPLETIONS_EXAMPLES)]
pub(crate) struct CompletionsArgs {
    /// The shell
    shell: Shell,
}

impl CompletionsArgs {
    pub(crate) fn run(self) -> Result<Outcome> {
        // The generator panics if a write fails, so it writes into memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "casemill", &mut script);
        write(Output::stdout()?, &script)
    }
}

/// Write the man pages into a folder
#[derive(Debug, clap::Args)]
#[command(after_help = MAN_EXAMPLES)]
pub(crate) struct ManArgs {
    /// The folder, which must exist
    folder: PathBuf,
}

impl ManArgs {
    pub(crate) fn run(self) -> Result<Outcome> {
        let mut command = Cli::command().disable_help_subcommand(true);
        command.build();
        self.write_pages(&command)
    }

    fn write_pages(&self, command: &clap::Command) -> Result<Outcome> {
        for subcommand in command.get_subcommands().filter(|command| !command.is_hide_set()) {
            self.write_pages(subcommand)?;
        }
        let man = Man::new(command.clone());
        let mut page = Vec::new();
        man.render(&mut page)?;
        write(open_output(&self.folder.join(man.get_filename()), None)?, &page)
    }
}

fn write(mut output: Output, text: &[u8]) -> Result<Outcome> {
    output.write(text)?;
    output.finish()?;
    Ok(Outcome::Success)
}
