//! How each test of a package is run and judged: its arguments, its output validators and their flags.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use casemill_compile::Compiler;
use casemill_judge::WordComparison;
use serde::Deserialize;

use super::{
    Package,
    settings::{Words, read_yaml},
};
use crate::{Check, Checker, CheckerProtocol, Error, Test, submission::children};

/// The settings of a folder of tests: the legacy name, which the drafts kept, and the new one.
const GROUP_FILES: [&str; 2] = ["testdata.yaml", "test_group.yaml"];

/// What a YAML file says of a folder of tests, or of one test. What it leaves out is inherited.
#[derive(Clone, Default, Deserialize)]
struct TestYaml {
    args: Option<Words>,
    #[serde(alias = "output_validator_flags")]
    output_validator_args: Option<Words>,
}

impl TestYaml {
    fn or(self, outer: &Self) -> Self {
        Self {
            args: self.args.or_else(|| outer.args.clone()),
            output_validator_args: (self.output_validator_args)
                .or_else(|| outer.output_validator_args.clone()),
        }
    }
}

impl Package {
    /// Its output validators, compiled. Without any, outputs are compared by their words.
    pub fn checkers(&self, compiler: &Compiler) -> Result<Vec<Checker>, Error> {
        if !self.settings.uses_output_validator {
            return Ok(Vec::new());
        }
        // The new format has one program, and the legacy one a folder of programs.
        let single = self.root.join("output_validator");
        let programs = match &children(&single)?[..] {
            [] => children(&self.root.join("output_validators"))?,
            [only] if only.is_dir() => vec![only.clone()],
            _ => vec![single],
        };
        if programs.is_empty() && self.settings.is_legacy {
            let reason = "problem.yaml says `validation: custom`, but there is no validator here";
            return Err(Error::unusable(&self.root.join("output_validators"), reason));
        }
        let copies = self.temporary.path().join("validators");
        let compile = |program: &PathBuf| {
            let program = self.settings.constants.put_into_program(program, &copies)?;
            Checker::new(&program, CheckerProtocol::Kattis, compiler)
        };
        programs.iter().map(compile).collect()
    }

    /// Gives each of the package's `tests` its arguments, and has it judged by `checkers` with its flags.
    pub fn configure(&self, tests: &mut [Test], checkers: &[Checker]) -> Result<(), Error> {
        let mut groups = HashMap::new();
        for test in tests {
            let input = self.data().join(&test.name);
            let files = input.with_extension("files");
            if files.exists() {
                let reason = "casemill cannot give a program files besides its input";
                return Err(Error::unusable(&files, reason));
            }
            let folder = Path::new(&test.name).parent().unwrap_or(Path::new(""));
            let group = self.group_yaml(folder, &mut groups)?;
            let own: TestYaml = read_yaml(&input.with_extension("yaml"), &self.settings.constants)?;
            let yaml = own.or(&group);

            let mut flags = self.settings.validator_flags.clone();
            flags.extend(yaml.output_validator_args.unwrap_or_default().0);
            test.arguments = yaml.args.unwrap_or_default().0.into_iter().map(Into::into).collect();
            test.check = if checkers.is_empty() {
                Check::Words(comparison(&flags).map_err(|reason| Error::unusable(&input, reason))?)
            } else {
                Check::Checkers(checkers.iter().map(|checker| checker.with_flags(&flags)).collect())
            };
        }
        Ok(())
    }

    /// The settings of `folder`, a path inside `data`, with what it inherits. Those read so far are `known`.
    fn group_yaml(
        &self,
        folder: &Path,
        known: &mut HashMap<PathBuf, TestYaml>,
    ) -> Result<TestYaml, Error> {
        if let Some(yaml) = known.get(folder) {
            return Ok(yaml.clone());
        }
        let outer = folder.parent().map(|parent| self.group_yaml(parent, known));
        let mut yaml = outer.transpose()?.unwrap_or_default();
        for name in GROUP_FILES {
            let path = self.data().join(folder).join(name);
            yaml = read_yaml::<TestYaml>(&path, &self.settings.constants)?.or(&yaml);
        }
        known.insert(folder.into(), yaml.clone());
        Ok(yaml)
    }
}

/// The comparison that the format's default validator makes with these `flags`, or what is wrong with them.
fn comparison(flags: &[String]) -> Result<WordComparison, String> {
    let mut comparison = WordComparison::default();
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        let mut tolerance = || {
            let value = flags.next().and_then(|word| word.parse().ok());
            let value = value.filter(|value: &f64| *value >= 0.0);
            value.map(Some).ok_or_else(|| format!("its validator flag `{flag}` needs a number"))
        };
        match flag.as_str() {
            "case_sensitive" => comparison.strictness.letter_case = true,
            "space_change_sensitive" => comparison.strictness.spacing = true,
            "float_absolute_tolerance" => comparison.absolute_tolerance = tolerance()?,
            "float_relative_tolerance" => comparison.relative_tolerance = tolerance()?,
            "float_tolerance" => {
                comparison.absolute_tolerance = tolerance()?;
                comparison.relative_tolerance = comparison.absolute_tolerance;
            }
            _ => return Err(format!("its flag `{flag}` means nothing to the default validator")),
        }
    }
    Ok(comparison)
}
