//! What a file's name says of it, under the conventions of all judges at once.

use std::path::Path;

/// What a file may be to a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Input,
    Answer,
}

/// What it takes to believe a name when no other file pairs with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Alone {
    Believed,
    /// Statements, settings and programs have such names too, so the content must look the part.
    Doubted,
    Ignored,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Naming {
    pub(crate) role: Role,
    pub(crate) alone: Alone,
    /// What an input's path has in common with its answer's.
    pub(crate) key: String,
}

const INPUT_WORDS: [&str; 4] = ["in", "inp", "input", "inputs"];
const ANSWER_WORDS: [&str; 7] =
    ["ans", "answer", "answers", "expected", "out", "output", "outputs"];

/// The stems and inner extensions of build tools' templates, such as `Makefile.in` and `config.h.in`.
const TEMPLATES: [&str; 10] =
    ["makefile", "configure", "manifest", "requirements", "h", "cmake", "pc", "sh", "py", "tex"];

/// Folders of data that is wrong on purpose, to test a package's own validators. The Kattis format
/// has `invalid_input` and `invalid_output`. BAPCtools adds `invalid_answer`, and its older versions use
/// the plurals and `bad`.
const INVALID_DATA_FOLDERS: [&str; 9] = [
    "bad",
    "invalid_answer",
    "invalid_answers",
    "invalid_input",
    "invalid_inputs",
    "invalid_output",
    "invalid_outputs",
    "checker-tests",
    "validator-tests",
];

/// Stands in a key for a word that tells the role. No name holds it.
const ANY_ROLE: &str = "\0";

/// Whether a file or folder of this name is passed over in silence.
pub(crate) fn is_hidden(name: &str) -> bool {
    name.starts_with('.') && name != "." && name != ".." || name == "__MACOSX"
}

/// Whether a folder of this name holds data that is wrong on purpose.
pub(crate) fn holds_invalid_data(folder: &str) -> bool {
    is_among(folder, &INVALID_DATA_FOLDERS)
}

/// `name` without the extension that says it is compressed, if it has one.
pub(crate) fn uncompressed(name: &str) -> Option<&str> {
    name.strip_suffix(".gz").or_else(|| name.strip_suffix(".zst"))
}

fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|other| other.eq_ignore_ascii_case(word))
}

fn role_of(word: &str) -> Option<Role> {
    let answer = is_among(word, &ANSWER_WORDS).then_some(Role::Answer);
    answer.or(is_among(word, &INPUT_WORDS).then_some(Role::Input))
}

/// The role that the last such word in `stem` tells, and `stem` with that word blanked.
fn role_in(stem: &str) -> Option<(Role, String)> {
    let mut end = stem.len();
    for run in
        stem.as_bytes().chunk_by(|a, b| a.is_ascii_alphabetic() == b.is_ascii_alphabetic()).rev()
    {
        let start = end - run.len();
        if let Some(role) = role_of(&stem[start..end]) {
            return Some((role, [&stem[..start], ANY_ROLE, &stem[end..]].concat()));
        }
        end = start;
    }
    None
}

impl Naming {
    pub(crate) fn of(path: &Path) -> Self {
        let path = path.to_string_lossy();
        let path = uncompressed(&path).unwrap_or(&path);
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let (above, parent) = folder.rsplit_once('/').unwrap_or(("", folder));
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        let is_plain = is_among(extension, &["", "txt", "dat"]);
        let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());

        let (role, alone, stem) = match (role_of(extension), role_in(stem)) {
            (Some(Role::Input), _) => {
                let is_template = is_among(stem.rsplit('.').next().unwrap_or(stem), &TEMPLATES);
                (
                    Role::Input,
                    if is_template { Alone::Doubted } else { Alone::Believed },
                    stem.into(),
                )
            }
            (Some(Role::Answer), _) => {
                let is_sure = is_among(extension, &["ans"]) || stem.contains(char::is_numeric);
                (Role::Answer, if is_sure { Alone::Believed } else { Alone::Doubted }, stem.into())
            }
            _ if is_among(extension, &["a"]) => {
                let alone = if is_number(stem) { Alone::Believed } else { Alone::Doubted };
                (Role::Answer, alone, stem.into())
            }
            (_, Some((role, blanked))) if is_plain || is_number(extension) => {
                let alone =
                    if name.contains(char::is_numeric) { Alone::Believed } else { Alone::Doubted };
                (role, alone, if is_plain { blanked } else { format!("{blanked}.{extension}") })
            }
            _ if is_plain => {
                let alone = if is_number(stem) { Alone::Believed } else { Alone::Doubted };
                (role_of(parent).unwrap_or(Role::Input), alone, stem.into())
            }
            _ => (Role::Input, Alone::Ignored, name.into()),
        };
        let parent = if role_of(parent).is_some() { ANY_ROLE } else { parent };
        Self { role, alone, key: format!("{above}/{parent}/{stem}") }
    }
}

/// Whether a file that starts with `head` looks like one of `role`.
pub(crate) fn looks_like(role: Role, head: &[u8]) -> bool {
    let head = head.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(head);
    let mut words = head.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    match role {
        // The shortest case has a header and a cell; a setting is one number or two.
        Role::Input => {
            words.take(4).filter(|word| word.iter().all(u8::is_ascii_digit)).count() == 4
        }
        Role::Answer => words
            .next()
            .is_some_and(|word| is_among(&String::from_utf8_lossy(word), &["YES", "NO", "Case"])),
    }
}
