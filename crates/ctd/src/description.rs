//! A parsed description, and finding places in its text.

use std::{fs::File, io::Read, path::Path};

use casemill_io::{BOM, Diagnostic, Excerpt, Input};

use crate::{
    CommandPlace, Error,
    cases::CaseLoop,
    error::Mistake,
    limits::DESCRIPTION_BYTES,
    syntax::{self, Span, Tree},
};

/// A piece of a description is clipped to about this length in a message.
const QUOTED_BYTES: usize = 80;

/// A description of the inputs of a problem, in the checktestdata language.
#[derive(Debug)]
pub struct Description {
    text: DescriptionText,
    pub(crate) tree: Tree,
    /// The loop whose rounds are the cases, or why there is none.
    pub(crate) case_loop: Result<CaseLoop, &'static str>,
}

#[derive(Debug)]
struct DescriptionText {
    name: String,
    bytes: Vec<u8>,
}

impl Description {
    /// The description in the file at `path`.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let name = path.as_ref().display().to_string();
        match File::open(path) {
            Ok(file) => Self::parse(&name, file),
            Err(source) => Err(casemill_io::Error::Read { name, source }.into()),
        }
    }

    /// The description that `reader` holds, which messages call `name`. It may have CRLF line ends, a BOM
    /// or UTF-16.
    pub fn parse(name: &str, reader: impl Read) -> Result<Self, Error> {
        let mut bytes = Vec::new();
        Input::decode(reader)
            .and_then(|text| text.take(DESCRIPTION_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|source| casemill_io::Error::Read { name: name.into(), source })?;
        let is_too_long = bytes.len() > DESCRIPTION_BYTES;
        let text = DescriptionText { name: name.into(), bytes: with_line_feeds(&bytes) };
        if is_too_long {
            let message = format!("a description may have at most {} MiB", DESCRIPTION_BYTES >> 20);
            return Err(text.error(*Mistake::at(&(0..0), message)));
        }
        let tree = syntax::parse(&text.bytes).map_err(|mistake| text.error(*mistake))?;
        Ok(Self { text, case_loop: CaseLoop::of(&tree), tree })
    }

    /// What messages call it.
    pub fn name(&self) -> &str {
        &self.text.name
    }

    pub(crate) fn error(&self, mistake: Mistake) -> Error {
        self.text.error(mistake)
    }

    /// A `message` about the text at `span`.
    pub(crate) fn locate(&self, span: &Span, message: String) -> Diagnostic {
        self.text.locate(span, message)
    }

    /// The text at `span`, on one line and clipped.
    pub(crate) fn quote(&self, span: &Span) -> String {
        let text = String::from_utf8_lossy(&self.text.bytes[span.clone()]);
        let line = text.lines().map(str::trim).collect::<Vec<_>>().join(" ");
        let end = line.floor_char_boundary(QUOTED_BYTES);
        if end < line.len() { format!("{}…", &line[..end]) } else { line }
    }

    /// The place of the command at `span`.
    pub(crate) fn place(&self, span: &Span) -> CommandPlace {
        let Diagnostic { file, line, column, excerpt, .. } = self.text.locate(span, String::new());
        let text = if span.is_empty() { "EOF".into() } else { self.quote(span) };
        CommandPlace { file, line, column, text, excerpt }
    }
}

impl DescriptionText {
    fn error(&self, Mistake { span, message }: Mistake) -> Error {
        Error::Mistake(self.locate(&span, message).into())
    }

    fn locate(&self, span: &Span, message: String) -> Diagnostic {
        let (before, from) = self.bytes.split_at(span.start);
        let line = 1 + memchr::memchr_iter(b'\n', before).count() as u64;
        let line_start = memchr::memrchr(b'\n', before).map_or(0, |line_feed| line_feed + 1);
        let column = 1 + String::from_utf8_lossy(&before[line_start..]).chars().count() as u64;
        let excerpt = Excerpt::new(before, from, span.len());
        Diagnostic::new(&self.name, (line, column), "description", message, excerpt)
    }
}

/// `text` without a BOM, and with LF for each CRLF or CR. Line ends count inside a string, and there too a
/// description should mean the same however it was saved.
fn with_line_feeds(text: &[u8]) -> Vec<u8> {
    let text = text.strip_prefix(BOM).unwrap_or(text);
    let kept = (0..text.len()).filter(|&at| !text[at..].starts_with(b"\r\n"));
    kept.map(|at| if text[at] == b'\r' { b'\n' } else { text[at] }).collect()
}
