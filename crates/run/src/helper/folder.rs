//! A helper's temporary folder, and the command that runs a program on the files in it.

use std::{
    fs::{self, File},
    io,
    path::PathBuf,
    process::Command,
};

use crate::Program;

/// The paths in a helper's temporary folder.
#[derive(Debug)]
pub(crate) struct Folder(PathBuf);

impl Folder {
    pub(crate) fn new(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    /// The input, which the caller writes.
    pub(crate) fn input(&self) -> PathBuf {
        self.0.join("input")
    }

    /// The output of the last run, which the helper writes.
    pub(crate) fn output(&self) -> PathBuf {
        self.0.join("output")
    }

    /// The file that `program` writes by name, if it does not use standard output.
    pub(super) fn named_output(&self, program: &Program) -> Option<PathBuf> {
        program.output_file.as_ref().map(|name| self.working_folder().join(name))
    }

    /// The command for one run of `program`. If it opens files by name, this also makes it a fresh
    /// working folder, so that no run sees what the one before it wrote.
    pub(super) fn prepare_command(&self, program: &Program) -> io::Result<Command> {
        let words = program.words();
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).stdin(File::open(self.input())?);
        if program.has_own_folder() {
            let working_folder = self.working_folder();
            if working_folder.exists() {
                fs::remove_dir_all(&working_folder)?;
            }
            fs::create_dir(&working_folder)?;
            if let Some(name) = &program.input_file {
                fs::hard_link(self.input(), working_folder.join(name))?;
            }
            command.current_dir(&working_folder).env("PWD", &working_folder);
        }
        Ok(command)
    }

    fn working_folder(&self) -> PathBuf {
        self.0.join("work")
    }
}
