//! Windows, where a file's extension says whether it can be started.

use std::{
    env,
    ffi::{OsStr, OsString},
    fs, io,
    path::{Path, PathBuf},
};

use casemill_io::{has_extension, sys::retry_while_held};
use toml::{Table, Value};

use crate::{Error, files};

const BINARY_EXTENSIONS: [&str; 2] = ["exe", "com"];
const BATCH_EXTENSIONS: [&str; 2] = ["bat", "cmd"];

/// Linkers give a program one or two megabytes. The stack only reserves addresses until it is used, and
/// a program of 32 bits still has room for one of this size.
const STACK_BYTES: u32 = 512 << 20;

/// MinGW has no library for either sanitizer, so undefined behaviour ends the program without a report.
const SANITIZE_FLAGS: &str =
    "-g -fsanitize=undefined -fsanitize-undefined-trap-on-error -D_GLIBCXX_ASSERTIONS";

pub(crate) fn adapt_languages(table: &mut Table) {
    let replace = |table: &mut Table, language: &str, old: &str, new: &str| {
        for field in ["compile", "run"] {
            if let Some(Value::String(command)) = table[language].get_mut(field) {
                *command = command.replacen(old, new, 1);
            }
        }
    };
    replace(table, "python", "python3", python3());
    if has_python_launcher() {
        replace(table, "python2", "python2", "py -2");
    }
    // Another program's `libstdc++` often comes first on the `PATH`, so none is loaded from there.
    // Without `FOR_LINUX`, a validator that uses testlib would insist on CRLF.
    for language in ["c", "cpp"] {
        replace(table, language, "-pthread", "-static -DFOR_LINUX");
        table[language]["sanitize_flags"] = SANITIZE_FLAGS.into();
    }
}

/// The command for `python3`, a name that Python's installer does not give it. Without `-X utf8`, a
/// program would read and write in the system's old code page.
fn python3() -> &'static str {
    // The launcher would pass over an environment that the user has activated.
    let is_in_environment =
        ["VIRTUAL_ENV", "CONDA_PREFIX"].into_iter().any(|it| env::var_os(it).is_some());
    if !is_in_environment && has_python_launcher() { "py -3 -X utf8" } else { "python -X utf8" }
}

/// Python's installer puts only this launcher on the `PATH`.
fn has_python_launcher() -> bool {
    find_executable("py".as_ref()).is_some()
}

pub(crate) fn default_cache_folder() -> Option<PathBuf> {
    env::var_os("LOCALAPPDATA").map(PathBuf::from)
}

pub(crate) fn default_config_folder() -> Option<PathBuf> {
    env::var_os("APPDATA").map(PathBuf::from)
}

/// `which` also finds any document that a double click would open, such as `sol.py`.
pub(crate) fn find_executable(name: &OsStr) -> Option<PathBuf> {
    let can_start = |file: &PathBuf| has_extension(file, &BINARY_EXTENSIONS) || is_batch_file(file);
    which::which_all(name).ok()?.find(can_start)
}

/// Whether the file `path`, whose first four bytes are `start`, is one that this system runs.
pub fn starts_as_a_program(path: &Path, start: &[u8]) -> bool {
    (start.starts_with(b"MZ") && has_extension(path, &BINARY_EXTENSIONS)) || is_batch_file(path)
}

/// Left to find it, the system would not add `.bat` to a name. It would also prefer a program beside
/// casemill, such as the `python.exe` of the environment that pip has installed it in.
pub(crate) fn name_to_start(name: &OsStr) -> OsString {
    find_executable(name).map_or(name.into(), Into::into)
}

/// Windows does not read a `#!` line, so the interpreter that it names is looked up in the `PATH`.
/// `program` is the folder that the script belongs to, as the user named it.
pub(crate) fn command_for_script(script: &Path, program: &Path) -> Result<Vec<OsString>, Error> {
    // `gcc -o run` writes `run.exe`.
    if let Some(executable) = find_executable(script.as_ref()) {
        return Ok(vec![executable.into()]);
    }
    let text = files::read_text(script)?;
    let line = text.strip_prefix("#!").and_then(|rest| rest.lines().next()).unwrap_or("sh");
    let names = line.split_whitespace().map(|word| word.rsplit('/').next().unwrap_or(word));
    let mut words = (names.skip_while(|&name| name == "env"))
        .flat_map(|name| if name == "python3" { python3() } else { name }.split(' '));
    let name = words.next().unwrap_or("sh");
    let interpreter = find_executable(name.as_ref()).ok_or_else(|| Error::MissingInterpreter {
        program: program.into(),
        interpreter: name.into(),
    })?;
    let mut command = vec![interpreter.into_os_string()];
    command.extend(words.map(OsString::from));
    // A POSIX shell finds the folder of its script only by forward slashes.
    command.push(script.to_string_lossy().replace('\\', "/").into());
    Ok(command)
}

/// An executable states the size of its stack in its header. Each linker has its own flag for that, and
/// the user may choose any, so the header is changed afterwards, as Microsoft's `editbin` does.
pub(crate) fn enlarge_stack(binary: &Path) -> io::Result<()> {
    // Java builds no such file.
    if !binary.is_file() {
        return Ok(());
    }
    let mut bytes = fs::read(binary)?;
    match stack_size_in(&mut bytes) {
        Some(size) if u32::from_le_bytes(*size) < STACK_BYTES => *size = STACK_BYTES.to_le_bytes(),
        _ => return Ok(()),
    }
    retry_while_held(|| fs::write(binary, &bytes))
}

/// The low four bytes of `SizeOfStackReserve`, which has the same place in files of 32 and 64 bits.
fn stack_size_in(executable: &mut [u8]) -> Option<&mut [u8; 4]> {
    const PLACE_OF_HEADER: usize = 0x3c;
    const STACK_SIZE_IN_HEADER: usize = 96;
    let start = u32::from_le_bytes(*executable.get(PLACE_OF_HEADER..)?.first_chunk()?);
    let header = executable.get_mut(start as usize..).filter(|it| it.starts_with(b"PE\0\0"))?;
    header.get_mut(STACK_SIZE_IN_HEADER..)?.first_chunk_mut()
}

/// The words of `line`, or `None` if a quote is not closed. Quotes are those of a POSIX shell, but a
/// backslash is a part of a path. So it is hidden behind a character that no command can hold.
pub fn split_command(line: &str) -> Option<Vec<String>> {
    let words = shlex::split(&line.replace('\\', "\0"))?;
    Some(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

/// 103 is from `py`. 9009 is from `cmd`, and from the `python` that only offers to install Python.
pub(crate) fn says_tool_is_missing(status: i32, _printed: &str) -> bool {
    matches!(status, 103 | 9009)
}

fn is_batch_file(path: &Path) -> bool {
    has_extension(path, &BATCH_EXTENSIONS)
}
