//! The programs that `test` and `bench` run, of which there may be many.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use casemill_grade::{FolderContents, Submission};
use casemill_judge::skipped_files_note;
use casemill_run::Program;

use super::ProgramArgs;
use crate::{messages, shell};

#[derive(Debug, clap::Args)]
pub(crate) struct SubmissionArgs {
    /// Source files, executables, or folders of them
    #[arg(value_name = "PROGRAM")]
    programs: Vec<PathBuf>,

    /// One more program, as a command with its arguments
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

impl SubmissionArgs {
    pub(crate) fn is_empty(&self) -> bool {
        self.programs.is_empty() && self.command.is_empty()
    }

    /// Every word that may name a file: the programs, and the words of the command.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.programs.iter().map(PathBuf::as_path).chain(self.command.iter().map(Path::new))
    }

    /// The programs, compiled `jobs` at a time. Each has the limits and files of `template`.
    pub(crate) fn compile(
        &self,
        template: &Program,
        flags: &ProgramArgs,
        jobs: usize,
    ) -> Result<Vec<Submission>> {
        let compiler = flags.compiler()?;
        let mut paths = Vec::new();
        for path in &self.programs {
            if !path.is_dir() {
                paths.push(path.clone());
                continue;
            }
            let FolderContents { programs, dangling_links, others, .. } =
                Submission::find_in(path, &compiler)?;
            for link in dangling_links {
                messages::warn(&format!("{} is a link that leads nowhere", link.display()));
            }
            let others = skipped_files_note(others.iter().map(|file| file.display().to_string()));
            ensure!(
                !programs.is_empty(),
                "{} holds no source file and no executable{}",
                path.display(),
                others.map(|others| format!("; {others}")).unwrap_or_default()
            );
            others.inspect(|others| messages::note(others));
            paths.extend(programs);
        }
        let names = paths.iter().map(|path| path.as_os_str());
        flags.note_unsanitized(&compiler, names.chain(self.command.first().map(AsRef::as_ref)));

        let named =
            |path: &PathBuf| (path.display().to_string(), template.with_command(path, &[], &[]));
        let programs: Vec<_> = paths.iter().map(named).collect();
        let mut submissions = Submission::compile_all(&programs, &compiler, jobs);
        if let [name, arguments @ ..] = &self.command[..] {
            ensure!(
                !name.as_encoded_bytes().starts_with(b"-"),
                "after `--` comes a whole command; to give a program arguments, name it there too"
            );
            let compiled = compiler.compile_command(&template.with_command(name, &[], arguments));
            submissions.push(Submission::new(shell::line(&self.command), name.into(), compiled));
        }
        Ok(submissions)
    }
}
