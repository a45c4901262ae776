//! What `problem.yaml` says, in either generation of the format, and reading a package's other YAML files.

use std::{collections::BTreeMap, fs::File, io, path::Path, time::Duration};

use casemill_io::Input;
use casemill_judge::{Constants, scalar_text};
use serde::{Deserialize, de::DeserializeOwned};
use serde_norway::Value;

use super::time_limit::Margins;
use crate::{Error, submission::children};

pub(super) const SETTINGS_FILE: &str = "problem.yaml";

/// The limits that the format calls typical, in MiB.
const USUAL_MEMORY: f64 = 2048.0;
const USUAL_OUTPUT: f64 = 8.0;

/// The versions of the format that are known, each of which may have `-draft` after it.
const VERSIONS: [&str; 4] = ["legacy", "legacy-icpc", "2023-07", "2025-09"];

/// The keys that the format has under `limits` besides those of [`LimitsYaml`].
const UNUSED_LIMITS: [&str; 7] = [
    "code",
    "compilation_time",
    "compilation_memory",
    "validation_time",
    "validation_memory",
    "validation_output",
    "validation_passes",
];

/// The kinds of problem that need more than one plain run for each test, by the word that marks them.
const UNSUPPORTED_KINDS: [(&str, &str); 3] = [
    ("interactive", "an interactive"),
    ("multi-pass", "a multi-pass"),
    ("submit-answer", "a submit-answer"),
];

/// The settings that bear on judging.
#[derive(Debug)]
pub(super) struct Settings {
    pub(super) is_legacy: bool,
    /// Such as "an interactive".
    pub(super) unsupported_kind: Option<&'static str>,
    /// A legacy package uses its output validators only if it says so.
    pub(super) uses_output_validator: bool,
    /// The flags that every test gives the output validator.
    pub(super) validator_flags: Vec<String>,
    pub(super) time_limit: Option<Duration>,
    pub(super) memory_limit: u64,
    pub(super) output_limit: u64,
    pub(super) margins: Margins,
    pub(super) constants: Constants,
    /// What is probably not as its author meant it.
    pub(super) warnings: Vec<String>,
}

/// `problem.yaml` as it is written, with the keys of both generations.
#[derive(Default, Deserialize)]
#[serde(default)]
struct ProblemYaml {
    problem_format_version: Option<String>,
    r#type: Flags,
    validation: Flags,
    validator_flags: Flags,
    limits: Option<LimitsYaml>,
}

#[derive(Default, Deserialize)]
struct LimitsYaml {
    memory: Option<f64>,
    output: Option<f64>,
    time_limit: Option<f64>,
    time_resolution: Option<f64>,
    time_multipliers: Option<MultipliersYaml>,
    /// The legacy name of `ac_to_time_limit`.
    time_multiplier: Option<f64>,
    /// The legacy name of `time_limit_to_tle`.
    time_safety_margin: Option<f64>,
    #[serde(flatten)]
    other_keys: BTreeMap<String, Value>,
}

#[derive(Default, Deserialize)]
struct MultipliersYaml {
    ac_to_time_limit: Option<f64>,
    time_limit_to_tle: Option<f64>,
    #[serde(flatten)]
    other_keys: BTreeMap<String, Value>,
}

impl ProblemYaml {
    /// A warning for each thing in it that is unknown, and so has no effect.
    fn unknown_parts(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if let Some(version) = &self.problem_format_version
            && !VERSIONS.contains(&version.trim_end_matches("-draft"))
        {
            warnings.push(format!("the format version `{version}` is unknown, and may be misread"));
        }
        if let Some(limits) = &self.limits {
            let outer =
                limits.other_keys.keys().filter(|key| !UNUSED_LIMITS.contains(&key.as_str()));
            let inner = limits.time_multipliers.iter().flat_map(|it| it.other_keys.keys());
            let warning = |key| format!("`{key}` under `limits` is unknown, and is ignored");
            warnings.extend(outer.chain(inner).map(warning));
        }
        warnings
    }
}

impl Settings {
    /// The settings of the package in `root`.
    pub(super) fn read(root: &Path) -> Result<Self, Error> {
        let path = root.join(SETTINGS_FILE);
        let yaml: ProblemYaml = read_yaml(&path, &Constants::default())?;
        let mut warnings = yaml.unknown_parts();
        let is_legacy = yaml.problem_format_version.is_none_or(|name| name.starts_with("legacy"));
        let limits = yaml.limits.unwrap_or_default();
        let multipliers = limits.time_multipliers.unwrap_or_default();
        let checked = |key: &str, value: Option<f64>| match value {
            Some(value) if !is_possible_limit(value) => Err(Error::unusable(
                &path,
                format!("`{key}` is {value:?}, which is no possible limit"),
            )),
            _ => Ok(value),
        };
        let mebibytes = |key, value, default| -> Result<u64, Error> {
            Ok((checked(key, value)?.unwrap_or(default) * f64::from(1 << 20)) as u64)
        };

        let (usual_above, usual_below) = if is_legacy { (5.0, 2.0) } else { (2.0, 1.5) };
        let above = checked("ac_to_time_limit", multipliers.ac_to_time_limit)?
            .or(checked("time_multiplier", limits.time_multiplier)?);
        let below = checked("time_limit_to_tle", multipliers.time_limit_to_tle)?
            .or(checked("time_safety_margin", limits.time_safety_margin)?);
        let margins = Margins {
            accepted_to_limit: above.unwrap_or(usual_above),
            limit_to_too_slow: below.unwrap_or(usual_below),
            resolution: checked("time_resolution", limits.time_resolution)?.unwrap_or(1.0),
        };
        let time_limit = match checked("time_limit", limits.time_limit)? {
            Some(seconds) => Some(Duration::from_secs_f64(seconds)),
            None => time_limit_of_domjudge(root)?,
        };
        let says = |word: &str| yaml.r#type.0.iter().chain(&yaml.validation.0).any(|it| it == word);
        let uses_output_validator = !is_legacy || says("custom");
        if !uses_output_validator && !children(&root.join("output_validators"))?.is_empty() {
            warnings.push("it lacks `validation: custom`, so output_validators is not used".into());
        }
        Ok(Self {
            is_legacy,
            unsupported_kind: UNSUPPORTED_KINDS.iter().find(|kind| says(kind.0)).map(|kind| kind.1),
            uses_output_validator,
            validator_flags: yaml.validator_flags.0,
            time_limit,
            memory_limit: mebibytes("memory", limits.memory, USUAL_MEMORY)?,
            output_limit: mebibytes("output", limits.output, USUAL_OUTPUT)?,
            margins,
            constants: Constants::of_settings(&read_text(&path)?),
            warnings: warnings.iter().map(|it| format!("{}: {it}", path.display())).collect(),
        })
    }
}

/// Whether `value` is positive, and so moderate that no product or quotient of limits overflows.
fn is_possible_limit(value: f64) -> bool {
    (1e-6..=1e8).contains(&value)
}

/// The legacy format has no key for the time limit. DOMjudge and BAPCtools keep it in one of two files.
fn time_limit_of_domjudge(root: &Path) -> Result<Option<Duration>, Error> {
    let (own_file, ini_file) = (root.join(".timelimit"), root.join("domjudge-problem.ini"));
    let (own_text, ini_text) = (read_text(&own_file)?, read_text(&ini_file)?);
    let mut in_ini = ini_text.lines().filter_map(|line| line.split_once('='));
    let (path, seconds) = if !own_text.trim().is_empty() {
        (&own_file, own_text.trim())
    } else if let Some((_, value)) = in_ini.find(|(key, _)| key.trim() == "timelimit") {
        (&ini_file, value.trim().trim_matches(['\'', '"']))
    } else {
        return Ok(None);
    };
    match seconds.parse().ok().filter(|&seconds| is_possible_limit(seconds)) {
        Some(seconds) => Ok(Some(Duration::from_secs_f64(seconds))),
        None => Err(Error::unusable(path, format!("`{seconds}` is no time limit in seconds"))),
    }
}

/// The text of a settings file, which is empty if there is no such file.
fn read_text(path: &Path) -> Result<String, Error> {
    if !path.exists() {
        return Ok(String::new());
    }
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| io::copy(&mut Input::decode(file)?, &mut bytes))
        .map_err(Error::reading(path))?;
    // An author's name in Latin-1 is no reason to refuse a package.
    Ok(String::from_utf8_lossy(bytes.strip_prefix(casemill_io::BOM).unwrap_or(&bytes)).into())
}

/// The YAML file at `path`, with `constants` put in. A missing or empty file gives the default.
pub(super) fn read_yaml<T: Default + DeserializeOwned>(
    path: &Path,
    constants: &Constants,
) -> Result<T, Error> {
    let text = constants.put_into(&read_text(path)?);
    let value: Option<T> =
        serde_norway::from_str(&text).map_err(|error| Error::unusable(path, error))?;
    Ok(value.unwrap_or_default())
}

/// Flags, which the format writes as one string, as a list, or as a map with the key `flags`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "Value")]
pub(super) struct Flags(pub(super) Vec<String>);

impl From<Value> for Flags {
    fn from(value: Value) -> Self {
        Self(match value {
            Value::Sequence(items) => items.iter().filter_map(scalar_text).collect(),
            Value::Mapping(mut map) => return map.remove("flags").unwrap_or_default().into(),
            other => {
                scalar_text(&other).unwrap_or_default().split_whitespace().map(Into::into).collect()
            }
        })
    }
}
