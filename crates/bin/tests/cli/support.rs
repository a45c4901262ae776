//! Running the real binary in a fresh folder.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use tempfile::TempDir;

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_casemill");

/// A file of the repository.
pub(crate) fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// The bytes of a file under `data/`.
pub(crate) fn data(name: &str) -> Vec<u8> {
    fs::read(project("data").join(name)).unwrap()
}

/// A fresh folder in which `data` links to the repository's.
pub(crate) struct Folder(TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        std::os::unix::fs::symlink(project("data"), folder.path("data")).unwrap();
        folder
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    /// Writes an executable shell script with this `body`.
    pub(crate) fn script(&self, name: &str, body: &str) -> &Self {
        // A file that this process had open for writing could not be run while another test's child,
        // forked in that moment, still held it. So a child writes it.
        let line = r#"mkdir -p "$(dirname "$FILE")"; printf '#!/bin/sh\n%s\n' "$BODY" > "$FILE"; chmod +x "$FILE""#;
        let status = self.command(line).env("FILE", self.path(name)).env("BODY", body).status();
        assert!(status.unwrap().success());
        self
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names in it, hidden ones too, without `data`.
    pub(crate) fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let names = entries.map(|entry| entry.unwrap().file_name().to_string_lossy().into_owned());
        let mut names: Vec<_> = names.filter(|name| name != "data").collect();
        names.sort();
        names
    }

    /// A bash command line here, with `casemill` on the PATH and `pipefail` set.
    pub(crate) fn command(&self, line: &str) -> Command {
        let folder = Path::new(BINARY).parent().unwrap().display();
        // In the background of a script Ctrl-C is ignored, and a child would inherit that.
        let mut command = Command::new("env");
        command
            .args(["--default-signal=INT", "bash", "-o", "pipefail", "-c", line])
            .current_dir(self.0.path());
        command.env("PATH", format!("{folder}:{}", std::env::var("PATH").unwrap()));
        command.env_remove("CLICOLOR_FORCE");
        // Sources are compiled with the built-in languages, and not into the user's own cache.
        let home = Path::new(env!("CARGO_TARGET_TMPDIR"));
        command
            .env("XDG_CACHE_HOME", home.join("cache"))
            .env("XDG_CONFIG_HOME", home.join("config"));
        command
    }

    pub(crate) fn run(&self, line: &str) -> Run {
        let output = self.command(line).output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Run {
            line: line.into(),
            status: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

/// A finished command. A failed assertion shows all of it.
#[derive(Debug)]
pub(crate) struct Run {
    line: String,
    status: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Run {
    #[track_caller]
    fn expect(&self, holds: bool, what: &str) -> &Self {
        let Self { line, status, stdout, stderr } = self;
        assert!(
            holds,
            "expected {what}\n$ {line}\nstatus {status:?}\n--- stdout\n{stdout:.2000}\n--- stderr\n{stderr:.2000}"
        );
        self
    }

    #[track_caller]
    pub(crate) fn exits(&self, status: i32) -> &Self {
        self.expect(self.status == Some(status), &format!("exit status {status}"))
    }

    /// Standard output is exactly `expected`.
    #[track_caller]
    pub(crate) fn prints(&self, expected: impl AsRef<[u8]>) -> &Self {
        let expected = String::from_utf8_lossy(expected.as_ref());
        self.expect(self.stdout == expected, &format!("the output {expected:.2000}"))
    }

    /// Standard output holds `piece`.
    #[track_caller]
    pub(crate) fn shows(&self, piece: &str) -> &Self {
        self.expect(self.stdout.contains(piece), &format!("the output to hold {piece:?}"))
    }

    /// Standard output, which must be JSON.
    #[track_caller]
    pub(crate) fn json(&self) -> serde_json::Value {
        let value = serde_json::from_str(&self.stdout);
        self.expect(value.is_ok(), "JSON");
        value.unwrap()
    }

    /// Standard error holds `piece`.
    #[track_caller]
    pub(crate) fn says(&self, piece: &str) -> &Self {
        self.expect(self.stderr.contains(piece), &format!("the message {piece:?}"))
    }

    /// Exit status 0 and nothing on standard error.
    #[track_caller]
    pub(crate) fn is_clean(&self) -> &Self {
        self.exits(0).expect(self.stderr.is_empty(), "no message")
    }

    /// Exit status 0 and exactly one warning, which holds `piece`.
    #[track_caller]
    pub(crate) fn warns_once(&self, piece: &str) -> &Self {
        self.exits(0)
            .says(piece)
            .expect(self.stderr.matches("warning:").count() == 1, "one warning")
    }
}
