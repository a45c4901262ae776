//! A judge's file of settings, such as `problem.yaml`, which casemill starts and the user goes on with.
//!
//! A setter adds a title or a memory limit to it, and must not lose that to the next suite. So an edited file is
//! kept, provided that it still says what the tests need.

use std::path::Path;

use serde_norway::{Mapping, Value};

use super::File;
use crate::{Entry, Error};

/// A value that is longer than this is not quoted in a message.
const MAX_QUOTED_BYTES: usize = 60;

#[derive(Debug)]
pub(super) struct Settings {
    pub(super) path: &'static str,
    /// Keys that the user is free to change, such as a title.
    pub(super) suggested: Mapping,
    /// Keys without which the judge would not run the tests as they are meant. A key with the value null must
    /// be absent.
    pub(super) required: Mapping,
    /// Whether a file that the user wrote from scratch is taken as it is. That suits a judge which
    /// finds the tests by itself, while the suite has no subtasks and no time limit to tell.
    pub(super) is_optional: bool,
}

impl Settings {
    pub(super) fn to_file(&self) -> File {
        let all = self.suggested.iter().chain(&self.required).filter(|(_, value)| !value.is_null());
        yaml_file(self.path, all.map(|(key, value)| (key.clone(), value.clone())).collect())
    }

    /// Fails unless the user's version of the file in `folder` says all that is required.
    pub(super) fn check_edited(&self, folder: &Path) -> Result<(), Error> {
        if self.required.is_empty() {
            return Ok(());
        }
        let path = folder.join(self.path);
        let unfit = |reason| Error::UnfitSettings { file: path.display().to_string(), reason };
        let theirs = serde_norway::from_str(&Entry::new(&path).settings_text()?)
            .map_err(|error| unfit(format!("it is not valid YAML ({error})")))?;
        match first_difference(&self.required, &theirs) {
            None => Ok(()),
            Some((key, Value::Null)) => Err(unfit(format!("its `{key}` must be removed"))),
            Some((key, value)) => {
                let value = serde_norway::to_string(value).unwrap_or_default();
                let value = value.trim_end();
                Err(unfit(if value.len() > MAX_QUOTED_BYTES || value.contains('\n') {
                    format!("its `{key}` does not fit the new tests")
                } else {
                    format!("its `{key}` must be `{value}`")
                }))
            }
        }
    }
}

/// The first key of `required` that `theirs` lacks or has otherwise, with the value that it must have.
fn first_difference<'a>(required: &'a Mapping, theirs: &Value) -> Option<(String, &'a Value)> {
    required.iter().find_map(|(key, ours)| {
        let name = key.as_str().unwrap_or_default();
        match ours {
            Value::Mapping(inner) => first_difference(inner, &theirs[key])
                .map(|(inner_name, value)| (format!("{name}.{inner_name}"), value)),
            _ => (!is_said_by(ours, &theirs[key])).then(|| (name.into(), ours)),
        }
    })
}

/// Whether `theirs` is `ours`, but for further keys in its maps, and for writing 2.0 as 2.
fn is_said_by(ours: &Value, theirs: &Value) -> bool {
    match (ours, theirs) {
        (Value::Mapping(ours), _) => first_difference(ours, theirs).is_none(),
        (Value::Sequence(ours), Value::Sequence(theirs)) => {
            ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| is_said_by(a, b))
        }
        (Value::Number(ours), Value::Number(theirs)) => ours.as_f64() == theirs.as_f64(),
        _ => ours == theirs,
    }
}

/// A YAML map with these keys, in this order.
pub(super) fn map(entries: impl IntoIterator<Item = (&'static str, Value)>) -> Mapping {
    entries.into_iter().map(|(key, value)| (key.into(), value)).collect()
}

pub(super) fn yaml_file(path: impl Into<String>, content: Mapping) -> File {
    let text = serde_norway::to_string(&content).expect("a map with strings for keys is YAML");
    File::plain(path.into(), text.into())
}
