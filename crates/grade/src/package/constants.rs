//! The constants of `problem.yaml`, which a package's programs and flags use as `{{name}}`.

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
};

use serde_norway::Value;

use super::settings::scalar_text;
use crate::{Error, submission::files_below};

/// Each placeholder, such as `{{max_n}}`, with its text.
#[derive(Debug, Default)]
pub(super) struct Constants(Vec<(String, String)>);

impl Constants {
    /// A constant is a scalar, or a map of variants of which `value` is the plain one.
    pub(super) fn new(constants: BTreeMap<String, Value>) -> Self {
        let mut placeholders = Vec::new();
        for (name, value) in constants {
            let variants = match value {
                Value::Mapping(variants) => variants,
                scalar => [("value".into(), scalar)].into_iter().collect(),
            };
            for (variant, value) in &variants {
                let Some((variant, text)) = variant.as_str().zip(scalar_text(value)) else {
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

    pub(super) fn put_into(&self, text: &str) -> String {
        self.0
            .iter()
            .fold(text.into(), |text, (placeholder, value)| text.replace(placeholder, value))
    }

    /// The `program`, a file or a folder, with the constants put in. That is the program itself if there are
    /// none, and else a copy of the same name in `folder`.
    pub(super) fn put_into_program(&self, program: &Path, folder: &Path) -> Result<PathBuf, Error> {
        if self.0.is_empty() {
            return Ok(program.into());
        }
        let files = if program.is_dir() { files_below(program)? } else { vec![program.into()] };
        let parent = program.parent().unwrap_or(program);
        let copy_of = |path: &Path| folder.join(path.strip_prefix(parent).unwrap_or(path));
        for file in files {
            let copy = copy_of(&file);
            self.copy_file(&file, &copy).map_err(Error::writing(&copy))?;
        }
        Ok(copy_of(program))
    }

    fn copy_file(&self, file: &Path, copy: &Path) -> io::Result<()> {
        let bytes = match String::from_utf8(fs::read(file)?) {
            Ok(text) => self.put_into(&text).into_bytes(),
            Err(binary) => binary.into_bytes(),
        };
        fs::create_dir_all(copy.parent().unwrap_or(copy))?;
        fs::write(copy, bytes)?;
        fs::set_permissions(copy, file.metadata()?.permissions())
    }
}
