//! The program under test.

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
    /// Processor time. It may also sleep or wait for half as long again.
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
        let is_named = |word: &OsStr| {
            [&self.input_file, &self.output_file].iter().any(|name| name.as_deref() == Some(word))
        };
        let anchored = |(nth, word): (usize, &OsString)| {
            let is_searched = nth == 0 && !word.as_encoded_bytes().contains(&b'/');
            let moves = self.has_own_folder()
                && !is_searched
                && !is_named(word)
                && Path::new(word).exists();
            path::absolute(word).ok().filter(|_| moves).map_or_else(|| word.clone(), Into::into)
        };
        self.words.iter().enumerate().map(anchored).collect()
    }
}
