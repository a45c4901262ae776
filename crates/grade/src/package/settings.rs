//! What `problem.yaml` says, in either generation of the format, and reading a package's other YAML files.

use std::{collections::BTreeMap, fs::File, io, path::Path, time::Duration};

use casemill_io::Input;
use serde::{Deserialize, de::DeserializeOwned};
use serde_norway::Value;

use super::{constants::Constants, time_limit::Margins};
use crate::Error;

pub(super) const SETTINGS_FILE: &str = "problem.yaml";

/// The limits that the format calls typical, in MiB.
const USUAL_MEMORY: f64 = 2048.0;
const USUAL_OUTPUT: f64 = 8.0;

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
}

/// `problem.yaml` as it is written, with the keys of both generations.
#[derive(Default, Deserialize)]
#[serde(default)]
struct ProblemYaml {
    problem_format_version: Option<String>,
    r#type: Words,
    validation: Words,
    validator_flags: Words,
    limits: Option<LimitsYaml>,
    constants: Option<BTreeMap<String, Value>>,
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
}

#[derive(Default, Deserialize)]
struct MultipliersYaml {
    ac_to_time_limit: Option<f64>,
    time_limit_to_tle: Option<f64>,
}

impl Settings {
    /// The settings of the package in `root`.
    pub(super) fn read(root: &Path) -> Result<Self, Error> {
        let path = root.join(SETTINGS_FILE);
        let yaml: ProblemYaml = read_yaml(&path, &Constants::default())?;
        let is_legacy = yaml.problem_format_version.is_none_or(|name| name.starts_with("legacy"));
        let limits = yaml.limits.unwrap_or_default();
        let multipliers = limits.time_multipliers.unwrap_or_default();
        let positive = |key: &str, value: Option<f64>, default: f64| match value {
            Some(value) => positive(value).ok_or_else(|| {
                Error::unusable(&path, format!("`{key}` is {value}, which is no possible limit"))
            }),
            None => Ok(default),
        };
        let mebibytes = |key, value, default| -> Result<u64, Error> {
            Ok((positive(key, value, default)? * f64::from(1 << 20)) as u64)
        };

        let (usual_above, usual_below) = if is_legacy { (5.0, 2.0) } else { (2.0, 1.5) };
        let above = multipliers.ac_to_time_limit.or(limits.time_multiplier);
        let below = multipliers.time_limit_to_tle.or(limits.time_safety_margin);
        let margins = Margins {
            accepted_to_limit: positive("time_multiplier", above, usual_above)?,
            limit_to_too_slow: positive("time_safety_margin", below, usual_below)?,
            resolution: positive("time_resolution", limits.time_resolution, 1.0)?,
        };
        let time_limit = match limits.time_limit {
            None => time_limit_of_domjudge(root)?,
            stated => Some(Duration::from_secs_f64(positive("time_limit", stated, 0.0)?)),
        };
        let says = |word: &str| yaml.r#type.0.iter().chain(&yaml.validation.0).any(|it| it == word);
        Ok(Self {
            is_legacy,
            unsupported_kind: UNSUPPORTED_KINDS.iter().find(|kind| says(kind.0)).map(|kind| kind.1),
            uses_output_validator: !is_legacy || says("custom"),
            validator_flags: yaml.validator_flags.0,
            time_limit,
            memory_limit: mebibytes("memory", limits.memory, USUAL_MEMORY)?,
            output_limit: mebibytes("output", limits.output, USUAL_OUTPUT)?,
            margins,
            constants: Constants::new(yaml.constants.unwrap_or_default()),
        })
    }
}

/// `value`, if it is positive and small enough that no product of limits overflows.
fn positive(value: f64) -> Option<f64> {
    (value > 0.0 && value <= 1e8).then_some(value)
}

/// The legacy format has no key for the time limit. DOMjudge and BAPCtools keep it in one of two files.
fn time_limit_of_domjudge(root: &Path) -> Result<Option<Duration>, Error> {
    let (own_file, ini_file) = (root.join(".timelimit"), root.join("domjudge-problem.ini"));
    let (own_text, ini_text) = (read_text(&own_file)?, read_text(&ini_file)?);
    let mut in_ini = ini_text.lines().filter_map(|line| line.split_once('='));
    let (path, seconds) = match in_ini.find(|(key, _)| key.trim() == "timelimit") {
        _ if !own_text.trim().is_empty() => (&own_file, own_text.trim()),
        Some((_, value)) => (&ini_file, value.trim().trim_matches(['\'', '"'])),
        None => return Ok(None),
    };
    match seconds.parse().ok().and_then(positive) {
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
pub(super) struct Words(pub(super) Vec<String>);

impl From<Value> for Words {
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

/// The text of a string, a number or a truth value.
pub(super) fn scalar_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        Value::Bool(truth) => Some(truth.to_string()),
        _ => None,
    }
}
