//! Guessing the name of the file that a program reads. A wrong guess costs only one run.
//!
//! | Clue | Example | Guess |
//! |---|---|---|
//! | Its standard error | `No such file or directory: 'board.dat'` | `board.dat` |
//! | A name in its source, executable or class file | `freopen("KNIGHT.INP", …)` | `KNIGHT.INP` |
//! | An extension there, and a string near it | `TASK = "horse"` and `TASK + ".inp"` | `horse.inp` |
//! | The file that it wrote | `KNIGHT.OUT` | `KNIGHT.INP`, `KNIGHT.IN` |

use std::{
    collections::HashSet,
    ffi::{OsStr, OsString},
    fs,
    path::{Path, PathBuf},
};

use casemill_run::Program;

use super::trial::{Trial, read_start};

/// The most names that are tried.
const MAX_NAMES: usize = 16;

/// The most files that are searched for names, and the most bytes of each.
pub(super) const MAX_FILES: usize = 32;
pub(super) const MAX_FILE_BYTES: u64 = 8 << 20;

/// The extensions of input files, in any letter case.
const INPUT_EXTENSIONS: [&str; 5] = ["inp", "in", "txt", "dat", "input"];

/// The extensions of a source that may lie beside its executable.
const SOURCE_EXTENSIONS: [&str; 6] = ["c", "cc", "cpp", "go", "pas", "rs"];

/// Rust and Go store their strings without a gap, so these names are looked for inside longer words too.
const USUAL_NAMES: [&str; 2] = ["input.txt", "INPUT.TXT"];

/// An extension that stands alone is joined with so many of the strings around it.
const NEAREST_STRINGS: usize = 5;

/// Every class file begins with these bytes.
const CLASS_MAGIC: &[u8] = b"\xCA\xFE\xBA\xBE";

/// The bytes that open two kinds of entry in a class file: a string literal, and a text. Two bytes
/// follow each, with the number of the literal's text or with the text's length.
const CLASS_STRING_TAG: u8 = 8;
const CLASS_TEXT_TAG: u8 = 1;

/// No file system takes a longer name.
pub(super) const MAX_NAME_BYTES: usize = 255;

/// Names for the input file of `program`, the likeliest first. `without_input` is its run without one.
pub(super) fn input_names(
    program: &Program,
    also_search: &[PathBuf],
    without_input: &Trial,
) -> Vec<OsString> {
    let files = also_search.iter().cloned().chain(files_of_command(program)).take(MAX_FILES);
    let texts: Vec<_> = files.filter_map(|path| read_start(&path, MAX_FILE_BYTES).ok()).collect();
    let output = without_input.output_file.as_deref();

    let guesses = (missing_files(&without_input.stderr).into_iter())
        .chain(whole_names(without_input.stderr.as_bytes()))
        .chain(texts.iter().flat_map(|text| whole_names(text)))
        .chain(output.and_then(OsStr::to_str).into_iter().flat_map(counterparts))
        .chain(texts.iter().flat_map(|text| joined_names(text)))
        .filter(|name| name.len() <= MAX_NAME_BYTES && !name.contains('\0'))
        .map(OsString::from);
    let mut seen = HashSet::new();
    (program.input_file.clone().into_iter().chain(guesses))
        .filter(|name| Path::new(name).file_name() == Some(name) && Some(&**name) != output)
        .filter(|name| seen.insert(name.clone()))
        .take(MAX_NAMES)
        .collect()
}

/// The files that hold the program's code. A script comes before its interpreter.
pub(super) fn files_of_command(program: &Program) -> Vec<PathBuf> {
    let words: Vec<_> = program.words().into_iter().rev().map(PathBuf::from).collect();
    // A compiler turns a short string into instructions, so the source tells more than the executable.
    let sources_beside = |word: &PathBuf| SOURCE_EXTENSIONS.map(|kind| word.with_extension(kind));
    let mut files: Vec<_> = words.iter().flat_map(sources_beside).collect();
    files.extend(words.iter().cloned());
    // Java is given the name of a class, which lies with its fellows in a folder of the class path.
    let folders = words.iter().map(PathBuf::as_path).chain([Path::new(".")]);
    for folder in folders {
        let mut classes = words.iter().map(|word| folder.join(word).with_added_extension("class"));
        if let Some(main_class) = classes.find(|class| class.is_file()) {
            let paths =
                fs::read_dir(folder).into_iter().flatten().flatten().map(|file| file.path());
            files.push(main_class);
            files.extend(paths.filter(|path| path.extension() == Some("class".as_ref())));
        }
    }
    files.retain(|path| path.is_file());
    files
}

/// The files that `stderr` reports as missing, whatever their extensions.
pub(super) fn missing_files(stderr: &str) -> Vec<String> {
    let name_in = |line: &str| {
        let (before, after) = line.split_once("No such file or directory")?;
        // Python puts the name after these words. Java, `perror` and the shells put it before them.
        let name = match after.strip_prefix(": ") {
            Some(quoted) => quoted.trim().trim_matches(['\'', '"']),
            None => before.trim_end_matches([' ', ':', '(']).rsplit(": ").next()?,
        };
        Some(name.to_owned())
    };
    stderr.lines().filter_map(name_in).collect()
}

/// The words of `text` that are names of input files, such as `KNIGHT.INP`.
fn whole_names(text: &[u8]) -> Vec<String> {
    let mut names = Vec::new();
    for (_, word) in words(text) {
        names.extend(USUAL_NAMES.into_iter().filter(|name| word.contains(name)));
        if stem_of_input(word).is_some_and(|stem| !is_placeholder(stem)) && word != "System.in" {
            names.push(word);
        }
    }
    names.into_iter().map(String::from).collect()
}

/// The names that `text` may put together from an extension that stands alone and a string near it.
fn joined_names(text: &[u8]) -> Vec<String> {
    let lone_extension = |(at, word): (usize, &str)| {
        let stem = stem_of_input(word).filter(|stem| is_placeholder(stem))?;
        Some((at, word[stem.len()..].to_owned()))
    };
    let mut names = Vec::new();
    for (extension_at, extension) in words(text).filter_map(lone_extension).take(MAX_NAMES) {
        let is_stem = |&(at, word): &(usize, &str)| {
            !word.contains(['.', '%']) && is_whole_string(text, at, word.len())
        };
        let mut stems: Vec<_> = words(text).filter(is_stem).collect();
        stems.sort_by_key(|(at, _)| at.abs_diff(extension_at));
        let nearest = stems.iter().take(NEAREST_STRINGS);
        names.extend(nearest.map(|(_, stem)| format!("{stem}{extension}")));
    }
    names
}

/// The input files that usually go with the file `output`, in its letter case.
fn counterparts(output: &str) -> Vec<String> {
    let spellings = [("output", "input"), ("out", "inp"), ("out", "in"), ("ans", "in")];
    let mut names = Vec::new();
    for (of_output, of_input) in spellings {
        for in_case in [str::to_lowercase, str::to_uppercase] {
            if let Some((before, after)) = output.rsplit_once(&in_case(of_output)) {
                names.push(format!("{before}{}{after}", in_case(of_input)));
            }
        }
    }
    names
}

/// What stands before the extension of `word`, if that is the extension of an input file.
pub(super) fn stem_of_input(word: &str) -> Option<&str> {
    let (stem, extension) = word.rsplit_once('.')?;
    INPUT_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)).then_some(stem)
}

/// Whether the program fills in `stem` as it runs, as in `name + ".inp"` or `"%s.inp"`.
fn is_placeholder(stem: &str) -> bool {
    stem.is_empty() || stem == "%s"
}

/// Whether so many bytes at `start` are a string of their own. A source has quotes around a string, and
/// compiled code has bytes that are not text.
fn is_whole_string(text: &[u8], start: usize, length: usize) -> bool {
    let (Some(&before), Some(&after)) = (text[..start].last(), text.get(start + length)) else {
        return false;
    };
    if text.starts_with(CLASS_MAGIC) {
        // A literal follows the entry that points to it, which tells it from the name of a method.
        return matches!(text[..start], [.., CLASS_STRING_TAG, _, _, CLASS_TEXT_TAG, 0, _]);
    }
    let is_quoted = before == after && matches!(before, b'"' | b'\'');
    is_quoted || (before.is_ascii_control() && after == 0)
}

/// The runs of characters in `text` that a file's name is usually made of, each with its offset.
fn words(text: &[u8]) -> impl Iterator<Item = (usize, &str)> {
    let is_in_name =
        |byte: &u8| byte.is_ascii_alphanumeric() || b"._-%".contains(byte) || !byte.is_ascii();
    let pieces = text.split(move |byte| !is_in_name(byte)).scan(0, |next, piece| {
        let at = *next;
        *next += piece.len() + 1;
        Some((at, str::from_utf8(piece).unwrap_or_default()))
    });
    pieces.filter(|(_, word)| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_languages_complaint_gives_the_name() {
        for stderr in [
            "FileNotFoundError: [Errno 2] No such file or directory: 'my board'",
            "Exception java.io.FileNotFoundException: my board (No such file or directory)",
            "my board: No such file or directory",
        ] {
            assert_eq!(missing_files(stderr), ["my board"], "{stderr}");
        }
    }

    #[test]
    fn names_are_found_in_sources_and_in_compiled_code() {
        assert_eq!(whole_names(b"assign(f, 'Horse.Inp'); assign(g, 'Horse.Out');"), ["Horse.Inp"]);
        assert_eq!(whole_names(b"\0r\0A.IN\0libc.so.6\0"), ["A.IN"]);
        assert_eq!(whole_names("open('mã.inp')".as_bytes()), ["mã.inp"]);
        assert_eq!(whole_names(b"a valueinput.txtsrc/main.rs"), ["input.txt"]);
        assert!(whole_names(b"new Scanner(System.in); open(task + '.inp')").is_empty());
    }

    #[test]
    fn a_lone_extension_is_joined_with_the_strings_around_it() {
        for text in [
            &b"#define TASK \"horse\"\nfreopen(TASK \".inp\", mode, stdin);"[..],
            b"task = 'horse'\nopen(f'{task}.inp')",
            b"\0horse\0%s.inp\0",
            b"\xCA\xFE\xBA\xBE\x08\0\x02\x01\0\x05horse\x01\0\x04main\x01\0\x05\x01.inp\x0aY\0",
        ] {
            assert_eq!(joined_names(text), ["horse.inp"], "{}", text.escape_ascii());
        }
    }

    #[test]
    fn an_output_file_suggests_its_input() {
        assert_eq!(counterparts("ROUTE.OUT"), ["ROUTE.INP", "ROUTE.IN"]);
        assert_eq!(counterparts("output.txt")[0], "input.txt");
    }
}
