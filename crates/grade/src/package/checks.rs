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
    settings::{Flags, read_yaml},
};
use crate::{Check, Checker, CheckerProtocol, Error, Test, submission::children};

/// The settings of a folder of tests: the legacy name, which the drafts kept, and the new one.
const GROUP_FILES: [&str; 2] = ["testdata.yaml", "test_group.yaml"];

/// What a YAML file says of a folder of tests, or of one test. What it leaves out is inherited.
#[derive(Clone, Default, Deserialize)]
struct TestYaml {
    args: Option<Flags>,
    #[serde(alias = "output_validator_flags")]
    output_validator_args: Option<Flags>,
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

/// Whether a package's own rules say when an output is right.
#[derive(Clone, Copy, Debug)]
pub enum OutputRules<'a> {
    /// They do. This compiles its output validators, if it has any.
    Own(&'a Compiler),
    /// The caller will give each test another [`Check`], so the package's validators need not even compile.
    Replaced,
}

impl Package {
    /// Its output validators, compiled. Without any, outputs are compared by their words.
    fn checkers(&self, compiler: &Compiler) -> Result<Vec<Checker>, Error> {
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
            let program = self.with_constants(program, &copies)?;
            Checker::new(&program, CheckerProtocol::Kattis, compiler)
        };
        programs.iter().map(compile).collect()
    }

    /// Gives each of the package's `tests` its arguments, its flags and its check.
    pub(super) fn configure(&self, tests: &mut [Test], rules: OutputRules) -> Result<(), Error> {
        let checkers = match rules {
            OutputRules::Own(compiler) => self.checkers(compiler)?,
            OutputRules::Replaced => Vec::new(),
        };
        let data = self.data();
        let mut groups = HashMap::new();
        for test in tests {
            let input = &test.origin;
            let files = input.with_extension("files");
            if files.exists() {
                let reason = "casemill cannot give a program files besides its input";
                return Err(Error::unusable(&files, reason));
            }
            let folder = input.strip_prefix(&data).ok().and_then(Path::parent);
            let folder = folder.unwrap_or(Path::new(""));
            let group = self.group_yaml(folder, &mut groups)?;
            let own: TestYaml = read_yaml(&input.with_extension("yaml"), &self.settings.constants)?;
            let yaml = own.or(&group);

            let mut flags = self.settings.validator_flags.clone();
            flags.extend(yaml.output_validator_args.unwrap_or_default().0);
            test.arguments = yaml.args.unwrap_or_default().0.into_iter().map(Into::into).collect();
            if !checkers.is_empty() {
                test.check = Check::Checkers(checkers.clone());
            } else if matches!(rules, OutputRules::Own(_)) {
                let comparison = comparison(&flags).map_err(|why| Error::unusable(input, why))?;
                test.check = Check::Words(comparison);
            }
            test.checker_flags = flags;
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
