//! What a package's submissions must get.
//!
//! A [`Rule`] says which results are permitted on some tests, and which must occur there at least once. A
//! submission has the rule of its folder, and those that `submissions.yaml` adds for patterns of names:
//!
//! ```yaml
//! time_limit_exceeded/quadratic.*:
//!   secret/small:
//!     permitted: [AC]
//! ```

use std::{collections::BTreeMap, path::Path};

use globset::{GlobBuilder, GlobMatcher};
use serde::Deserialize;
use serde_norway::Value;

use self::Kind::{Accepted, Crash, TooSlow, Wrong};
use super::{Package, settings::read_yaml};
use crate::{Error, Grade, Test, TestResult, Verdict, grade::PASSED};

/// The keys of `submissions.yaml` that say nothing about verdicts. Any other unknown key names tests.
const OTHER_KEYS: [&str; 4] = ["authors", "language", "model_solution", "score"];

/// The four results that the format tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
enum Kind {
    #[serde(rename = "AC")]
    Accepted,
    #[serde(rename = "WA")]
    Wrong,
    #[serde(rename = "TLE")]
    TooSlow,
    #[serde(rename = "RTE")]
    Crash,
}

impl Kind {
    fn describes(self, result: &TestResult) -> bool {
        match result.verdict() {
            None => self == Accepted,
            Some(Verdict::WrongAnswer | Verdict::MalformedOutput) => self == Wrong,
            Some(Verdict::TimeLimit) => self == TooSlow,
            // Judges differ on this one, and the format has no folder for it.
            Some(Verdict::OutputLimit) => self == Wrong || self == Crash,
            Some(_) => self == Crash,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Accepted => PASSED,
            Wrong => Verdict::WrongAnswer.name(),
            TooSlow => Verdict::TimeLimit.name(),
            Crash => "crash",
        }
    }
}

/// How the times of a submission bear on the time limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    /// The limit must be well above them.
    Lower,
    /// The limit must be well below the longest of them.
    Upper,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub(super) struct Rule {
    permitted: Option<Vec<Kind>>,
    required: Option<Vec<Kind>>,
    /// What the checker must say on at least one test.
    message: Option<String>,
    /// `false`, `lower` or `upper`, to override [`Rule::bound`].
    use_for_time_limit: Option<Value>,
    /// The tests that it is about, if not all.
    #[serde(skip)]
    tests: Option<GlobMatcher>,
    /// Whether a first failure of a `required` kind excuses all later ones, as on a judge that stops there.
    #[serde(skip)]
    first_failure_suffices: bool,
    /// The file or class in which the submission starts.
    pub(super) entrypoint: Option<String>,
}

/// An entry of `submissions.yaml`.
#[derive(Deserialize)]
struct RuleYaml {
    #[serde(flatten)]
    rule: Rule,
    #[serde(flatten)]
    other_keys: BTreeMap<String, Value>,
}

/// The rules of `submissions.yaml`, each with the pattern of the submissions that it is for.
pub(super) struct Expectations {
    is_legacy: bool,
    written: Vec<(GlobMatcher, Rule)>,
}

impl Expectations {
    pub(super) fn of(package: &Package) -> Result<Self, Error> {
        let path = package.root.join("submissions/submissions.yaml");
        let entries: BTreeMap<String, Option<RuleYaml>> =
            read_yaml(&path, &package.settings.constants)?;
        let glob = |pattern: &str| glob(pattern).map_err(|error| Error::unusable(&path, error));
        let mut written = Vec::new();
        for (pattern, entry) in entries {
            let Some(RuleYaml { rule, mut other_keys }) = entry else { continue };
            written.push((glob(&pattern)?, rule));
            other_keys.retain(|key, _| !OTHER_KEYS.contains(&key.as_str()));
            for (tests, value) in other_keys {
                let rule: Rule = serde_norway::from_value(value).map_err(|error| {
                    Error::unusable(&path, format!("{pattern}: {tests}: {error}"))
                })?;
                written.push((glob(&pattern)?, Rule { tests: Some(glob(&tests)?), ..rule }));
            }
        }
        Ok(Self { is_legacy: package.settings.is_legacy, written })
    }

    /// A warning for each pattern that matches none of the submissions with these `names`, or none of `tests`.
    pub(super) fn idle_patterns(&self, names: &[&str], tests: &[Test]) -> Vec<String> {
        let mut warnings = Vec::new();
        for (pattern, rule) in &self.written {
            if !names.iter().any(|name| matches(pattern, name)) {
                warnings
                    .push(format!("submissions.yaml: `{}` matches no submission", pattern.glob()));
            } else if let Some(pattern) = &rule.tests
                && !tests.iter().any(|test| rule.is_about(test))
            {
                warnings.push(format!("submissions.yaml: `{}` matches no test", pattern.glob()));
            }
        }
        warnings.dedup();
        warnings
    }

    /// The rules for the submission `name`, such as `accepted/ada.cpp`, in `folder`.
    pub(super) fn rules(&self, folder: &str, name: &str) -> Vec<Rule> {
        let mut of_folder = self.rule_of_folder(folder);
        let mut rules = Vec::new();
        for (pattern, rule) in self.written.iter().filter(|(pattern, _)| matches(pattern, name)) {
            let rule = rule.clone();
            match &mut of_folder {
                // An entry for exactly the folder changes its rule, and any other entry adds one.
                Some(usual) if pattern.glob().glob() == folder && rule.tests.is_none() => {
                    *usual = Rule {
                        permitted: rule.permitted.or(usual.permitted.take()),
                        required: rule.required.or(usual.required.take()),
                        ..rule
                    };
                }
                _ => rules.push(rule),
            }
        }
        of_folder.into_iter().chain(rules).collect()
    }

    fn rule_of_folder(&self, folder: &str) -> Option<Rule> {
        let (permitted, required): (&[Kind], &[Kind]) = match folder {
            "accepted" => (&[Accepted], &[]),
            "wrong_answer" => (&[Accepted, Wrong], &[Wrong]),
            "time_limit_exceeded" if self.is_legacy => (&[Accepted, Wrong, TooSlow], &[TooSlow]),
            "run_time_error" if self.is_legacy => (&[], &[Crash]),
            "time_limit_exceeded" => (&[Accepted, TooSlow], &[TooSlow]),
            "run_time_error" => (&[Accepted, Crash], &[Crash]),
            "brute_force" => (&[Accepted, TooSlow, Crash], &[TooSlow, Crash]),
            "rejected" => (&[], &[Wrong, TooSlow, Crash]),
            // No scores are computed, so all that can be asked is that it earns something.
            "partially_accepted" => {
                let tests = glob("secret").ok();
                return Some(Rule { required: Some(vec![Accepted]), tests, ..Rule::default() });
            }
            _ => return None,
        };
        let listed = |kinds: &[Kind]| (!kinds.is_empty()).then(|| kinds.to_vec());
        // In the legacy format only the right programs push the time limit up.
        let is_left_out = self.is_legacy && matches!(folder, "wrong_answer" | "run_time_error");
        Some(Rule {
            permitted: listed(permitted),
            required: listed(required),
            use_for_time_limit: is_left_out.then_some(false.into()),
            first_failure_suffices: self.is_legacy,
            ..Rule::default()
        })
    }
}

impl Rule {
    /// How the times on its tests bear on the time limit, if they do.
    pub(super) fn bound(&self) -> Option<Bound> {
        match &self.use_for_time_limit {
            Some(Value::Bool(false)) => None,
            Some(word) if word == "lower" => Some(Bound::Lower),
            Some(word) if word == "upper" => Some(Bound::Upper),
            _ if self.required.as_deref() == Some(&[TooSlow]) => Some(Bound::Upper),
            _ => self.permitted.as_ref().filter(|it| !it.contains(&TooSlow)).map(|_| Bound::Lower),
        }
    }

    pub(super) fn is_about_all_tests(&self) -> bool {
        self.tests.is_none()
    }

    fn is_about(&self, test: &Test) -> bool {
        let stem = Path::new(&test.name).with_extension("");
        self.tests.as_ref().is_none_or(|pattern| matches(pattern, stem))
    }

    /// The results of `grade` on the tests that it is about, each with the index of its test.
    pub(super) fn runs<'a>(
        &'a self,
        grade: &'a Grade,
        tests: &'a [Test],
    ) -> impl Iterator<Item = (usize, &'a TestResult)> {
        grade.runs().filter(|&(test, _)| self.is_about(&tests[test]))
    }

    /// How `grade` breaks this rule, if it does.
    pub(super) fn breach(&self, grade: &Grade, tests: &[Test]) -> Option<String> {
        let mut runs: Vec<_> = self.runs(grade, tests).collect();
        let is_among = |kinds: &[Kind], result| kinds.iter().any(|kind| kind.describes(result));
        if self.first_failure_suffices
            && let Some(first) = runs.iter().position(|(_, result)| result.failure.is_some())
            && self.required.as_ref().is_some_and(|required| is_among(required, runs[first].1))
        {
            runs.truncate(first + 1);
        }

        if let Some(permitted) = &self.permitted
            && let Some((test, result)) = runs.iter().find(|run| !is_among(permitted, run.1))
        {
            let (verdict, test) = (result.verdict_name(), &tests[*test].name);
            return Some(format!("it must not get {verdict} on {test}"));
        }
        let scope = self.tests.as_ref().map(|tests| format!(" of {}", tests.glob()));
        let scope = scope.unwrap_or_default();
        if let Some(required) = &self.required
            && !runs.iter().any(|run| is_among(required, run.1))
        {
            let names: Vec<_> = required.iter().map(|kind| kind.name()).collect();
            return Some(format!("it must get {} on some test{scope}", names.join(" or ")));
        }
        let message = self.message.as_ref()?;
        (!message.is_empty() && !runs.iter().any(|(_, run)| run.message().contains(message)))
            .then(|| format!("the validator must say `{message}` on some test{scope}"))
    }
}

fn glob(pattern: &str) -> Result<GlobMatcher, globset::Error> {
    Ok(GlobBuilder::new(pattern).literal_separator(true).build()?.compile_matcher())
}

/// Whether `pattern` matches `path` or a folder above it.
fn matches(pattern: &GlobMatcher, path: impl AsRef<Path>) -> bool {
    path.as_ref().ancestors().any(|path| pattern.is_match(path))
}
