//! The constants of a Kattis package's `problem.yaml`, which its programs and flags use as `{{name}}`.

use serde_norway::Value;

/// Each placeholder, such as `{{max_n}}`, with its text.
#[derive(Debug, Default)]
pub struct Constants(Vec<(String, String)>);

impl Constants {
    /// The constants in the `text` of a `problem.yaml`. Text that is no YAML has none.
    ///
    /// A constant is a scalar, or a map of variants of which `value` is the plain one.
    pub fn of_settings(text: &str) -> Self {
        let settings: Value = serde_norway::from_str(text).unwrap_or_default();
        let mut placeholders = Vec::new();
        for (name, constant) in settings["constants"].as_mapping().into_iter().flatten() {
            let plain = [("value".into(), constant.clone())].into_iter().collect();
            for (variant, value) in constant.as_mapping().unwrap_or(&plain) {
                let [Some(name), Some(variant), Some(text)] =
                    [name, variant, value].map(scalar_text)
                else {
                    continue;
                };
                if variant == "value" {
                    placeholders.push((format!("{{{{{name}}}}}"), text.clone()));
                }
                placeholders.push((format!("{{{{{name}.{variant}}}}}"), text));
            }
        }
        Self(placeholders)
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `text` with each placeholder replaced.
    pub fn put_into(&self, text: &str) -> String {
        self.0
            .iter()
            .fold(text.into(), |text, (placeholder, value)| text.replace(placeholder, value))
    }
}

/// The text of a string, a number or a truth value.
pub fn scalar_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        Value::Bool(truth) => Some(truth.to_string()),
        _ => None,
    }
}
