//! The flags that say where `stress` gets the inputs of a problem that is not built in.

use std::{
    ffi::{OsStr, OsString},
    io::Read,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use casemill_compile::Compiler;
use casemill_ctd::{Description, Options, Source};
use casemill_judge::EntryText;
use casemill_run::Program;
use casemill_stress::Inputs;

use crate::{
    args::{SettingArgs, compile_tool, first_given},
    files, messages,
};

/// The processor time of one run of a generator or a validator.
const TOOL_TIME_LIMIT: Duration = Duration::from_secs(10);

/// `--from` takes no longer file, since the shrinker keeps an input in memory several times over.
const MAX_GIVEN_BYTES: u64 = 256_000_000;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Inputs, unless the problem is built in")]
pub(super) struct InputArgs {
    /// This program writes each input, and gets a seed as its last argument
    #[arg(long, value_name = "PROGRAM")]
    generator: Option<OsString>,

    /// Shrink this input, on which the program fails, and search no further
    #[arg(long, value_name = "FILE", conflicts_with_all = ["generator", "cases", "bytes", "shard"])]
    pub(super) from: Option<PathBuf>,

    /// Use only the inputs that this program accepts, by exiting with 0 or 42
    #[arg(long, value_name = "PROGRAM")]
    validator: Option<OsString>,

    #[command(flatten)]
    settings: SettingArgs,
}

impl InputArgs {
    pub(super) fn has_generator(&self) -> bool {
        self.generator.is_some()
    }

    /// One of these flags that was given, if any was.
    pub(super) fn given_flag(&self) -> Option<&'static str> {
        first_given([
            (self.generator.is_some(), "--generator"),
            (self.from.is_some(), "--from"),
            (self.validator.is_some(), "--validator"),
            (!self.settings.settings().is_empty(), "--set"),
        ])
    }

    /// The inputs that the flags ask for, which follow the description at `path` if there is one.
    pub(super) fn inputs(&self, path: Option<&Path>) -> Result<Inputs> {
        ensure!(
            self.settings.settings().is_empty()
                || (self.generator.is_none() && self.from.is_none()),
            "--set narrows the inputs that casemill makes, so it goes with neither --generator nor --from"
        );
        let read = |path| self.settings.generator(path, None).map(Arc::new);
        let described = path.map(read).transpose()?;
        if let Some(name) = &self.generator {
            return Ok(Inputs::Program(tool(name)?.into(), described));
        }
        let described = described.context("name a description, or give --generator")?;
        Ok(match &self.from {
            Some(file) => Inputs::Given(read_valid(file, described.description())?, described),
            None => Inputs::Described(described),
        })
    }

    pub(super) fn validator(&self) -> Result<Option<Program>> {
        self.validator.as_deref().map(tool).transpose()
    }
}

/// A generator or a validator. It runs in the current folder, where it may have files to read.
fn tool(name: &OsStr) -> Result<Program> {
    let mut template = Program::new("", [""; 0]);
    template.time_limit = TOOL_TIME_LIMIT;
    compile_tool(name, &template, &Compiler::for_user()?)
}

/// The input at `path`, unpacked and with its layout mended. It is an error if `description` does not accept it.
fn read_valid(path: &Path, description: &Description) -> Result<Vec<u8>> {
    let mut entry = EntryText::from(files::open_entry(path));
    let mut source = NamedText { name: entry.name(), text: Vec::new() };
    // A pipe can be read only once, and mending reads again.
    let read =
        entry.open().and_then(|text| text.take(MAX_GIVEN_BYTES + 1).read_to_end(&mut source.text));
    let name = source.name.clone();
    if let Err(source) = read {
        bail!(casemill_io::Error::Read { name, source });
    }
    ensure!(
        source.text.len() as u64 <= MAX_GIVEN_BYTES,
        "{name} is too long to shrink; cut a case out of it with `casemill extract`"
    );
    let mut report = description.check(&mut source, &Options::default())?;
    if let Some(violation) = report.violation.take() {
        bail!(casemill_ctd::Error::Invalid(violation.into()));
    }
    let Some(fault) = report.layout.first() else { return Ok(source.text) };
    messages::note(&format!(
        "the program gets {name} with its layout mended: {}",
        fault.data.message
    ));
    let mut mended = Vec::new();
    description.mend(&mut source, &report, &mut mended)?;
    Ok(mended)
}

/// A file's text in memory, which messages call by the file's name.
struct NamedText {
    name: String,
    text: Vec<u8>,
}

impl Source for NamedText {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn open(&mut self) -> std::io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(&self.text[..]))
    }
}
