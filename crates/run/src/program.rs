//! The program that is run: its command, its files and its limits.

use std::{
    ffi::{OsStr, OsString},
    path::{self, Path},
    time::Duration,
};

use serde::{Deserialize, Serialize};

/// A command, how it gets its input and output, and its limits. The limits hold for each run, over
/// all processes that it starts.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Program {
    words: Vec<OsString>,
    /// The name of the file that it reads, in a fresh working folder.
    pub input_file: Option<OsString>,
    /// The name of the file that it writes instead of standard output, in a fresh working folder.
    pub output_file: Option<OsString>,
    /// Processor time. It may also sleep or wait for 1.5 times as long.
    pub time_limit: Duration,
    /// Resident memory, in bytes. Its stack may be as large.
    pub memory_limit: u64,
}

impl Program {
    /// A program on the standard streams, with 5 seconds and 1 GB.
    pub fn new(
        name: impl Into<OsString>,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Self {
        Self {
            words: [name.into()].into_iter().chain(arguments.into_iter().map(Into::into)).collect(),
            input_file: None,
            output_file: None,
            time_limit: Duration::from_secs(5),
            memory_limit: 1_000_000_000,
        }
    }

    /// Whether it runs in a fresh folder, and not in the current one.
    pub fn has_own_folder(&self) -> bool {
        self.input_file.is_some() || self.output_file.is_some()
    }

    /// The command as it is run. For a folder of its own, words that name files are made absolute.
    pub fn words(&self) -> Vec<OsString> {
        let mut words = self.words.clone();
        if self.has_own_folder() {
            // A program's name without a folder is looked up in `PATH`, wherever it runs.
            let first_path = if has_separator(&words[0]) { 0 } else { 1 };
            for word in &mut words[first_path..] {
                if !self.is_input_or_output_file(word)
                    && Path::new(word).exists()
                    && let Ok(absolute) = path::absolute(&word)
                {
                    *word = absolute.into();
                }
            }
        }
        words
    }

    fn is_input_or_output_file(&self, word: &OsStr) -> bool {
        self.input_file.as_deref() == Some(word) || self.output_file.as_deref() == Some(word)
    }
}

fn has_separator(word: &OsStr) -> bool {
    word.to_string_lossy().contains(path::is_separator)
}
