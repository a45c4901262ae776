//! Drawing a string of a chosen length from a regular expression.

use regex_syntax::hir::{Class, Hir, HirKind};

/// The length that stands for a repetition without end.
const LONGEST: u64 = super::forecast::ENDLESS as u64;

/// Makes the choices within one string. Each is a number below `count`.
pub(super) trait Chooser {
    /// For the member of a class that will stand at `offset`.
    fn letter(&mut self, count: u64, offset: u64) -> u64;

    /// For an alternative, a number of repetitions or the length of a part.
    fn structure(&mut self, count: u64) -> u64;
}

/// A regular expression, with the lengths of its matches.
#[derive(Debug)]
pub(crate) struct Template {
    form: Form,
    pub(crate) shortest: u64,
    pub(super) longest: u64,
}

#[derive(Debug)]
enum Form {
    Literal(Vec<u8>),
    /// The members that are drawn.
    Class(Vec<u8>),
    Sequence(Vec<Template>),
    Alternatives(Vec<Template>),
    Repetition {
        part: Box<Template>,
        fewest: u64,
        most: u64,
    },
}

impl Template {
    pub(super) fn new(hir: &Hir) -> Self {
        let form = match hir.kind() {
            HirKind::Empty | HirKind::Look(_) => Form::Literal(Vec::new()),
            HirKind::Literal(literal) => Form::Literal(literal.0.to_vec()),
            HirKind::Class(class) => Form::Class(members(class)),
            HirKind::Capture(group) => return Self::new(&group.sub),
            HirKind::Concat(parts) => Form::Sequence(parts.iter().map(Self::new).collect()),
            HirKind::Alternation(parts) => {
                Form::Alternatives(parts.iter().map(Self::new).collect())
            }
            HirKind::Repetition(it) => Form::Repetition {
                part: Self::new(&it.sub).into(),
                fewest: it.min.into(),
                most: it.max.map_or(LONGEST, u64::from),
            },
        };
        let length = |length: Option<usize>, or| length.map_or(or, |it| LONGEST.min(it as u64));
        let properties = hir.properties();
        Self {
            form,
            shortest: length(properties.minimum_len(), 0),
            longest: length(properties.maximum_len(), LONGEST),
        }
    }

    /// The bytes that its strings may hold, in order.
    pub(crate) fn alphabet(&self) -> Vec<u8> {
        let mut bytes = match &self.form {
            Form::Literal(bytes) | Form::Class(bytes) => bytes.clone(),
            Form::Sequence(parts) | Form::Alternatives(parts) => {
                parts.iter().flat_map(Self::alphabet).collect()
            }
            Form::Repetition { part, .. } => part.alphabet(),
        };
        bytes.sort();
        bytes.dedup();
        bytes
    }

    /// Appends a match to `text`. It has this `length`, unless the lengths of the matches have gaps, as those of
    /// `(ab)*` do. It is then near it.
    pub(super) fn write(&self, length: u64, text: &mut Vec<u8>, chooser: &mut impl Chooser) {
        let end = text.len() as u64 + length;
        let left = |text: &Vec<u8>| end.saturating_sub(text.len() as u64);
        match &self.form {
            Form::Literal(bytes) => text.extend(bytes),
            Form::Class(members) if members.is_empty() => {}
            Form::Class(members) => {
                text.push(members[chooser.letter(members.len() as u64, text.len() as u64) as usize])
            }
            Form::Sequence(parts) => {
                let total = |length: fn(&Self) -> u64| parts.iter().map(length).sum::<u64>();
                let mut others = [total(|it| it.shortest), total(|it| it.longest)];
                for part in parts {
                    others = [others[0] - part.shortest, others[1] - part.longest];
                    let [least, most] = part.lengths_beside(others, left(text));
                    part.write(least + chooser.structure(most - least + 1), text, chooser);
                }
            }
            Form::Alternatives(parts) => {
                let misfit =
                    |part: &Self| length.abs_diff(length.clamp(part.shortest, part.longest));
                let least_misfit = parts.iter().map(misfit).min();
                let best: Vec<_> =
                    parts.iter().filter(|part| Some(misfit(part)) == least_misfit).collect();
                best[chooser.structure(best.len() as u64) as usize].write(length, text, chooser);
            }
            Form::Repetition { part, fewest, most } => {
                let least_times = length.div_ceil(part.longest.max(1)).clamp(*fewest, *most);
                let most_times = (length / part.shortest.max(1)).clamp(least_times, *most);
                let times = least_times + chooser.structure(most_times - least_times + 1);
                if let Form::Class(_) = part.form {
                    return (0..times).for_each(|_| part.write(1, text, chooser));
                }
                for later in (0..times).rev() {
                    let others = [part.shortest, part.longest].map(|it| it.saturating_mul(later));
                    let [least, most] = part.lengths_beside(others, left(text));
                    // Without this, the first few would take nearly all of the length.
                    let most = (2 * left(text) / (later + 1)).clamp(least, most);
                    part.write(least + chooser.structure(most - least + 1), text, chooser);
                }
            }
        }
    }

    /// The least and the greatest length with which it and `others`, of such lengths, can add up to `total`.
    fn lengths_beside(&self, others: [u64; 2], total: u64) -> [u64; 2] {
        [others[1], others[0]]
            .map(|others| total.saturating_sub(others).clamp(self.shortest, self.longest))
    }
}

/// Whoever writes `.` or `[^\n]` means text, and a solution is not at fault if it fails on a zero byte. So of a
/// class that has such bytes, only the printable members are drawn.
fn members(class: &Class) -> Vec<u8> {
    let class = match class {
        Class::Bytes(class) => Some(class.clone()),
        Class::Unicode(class) => class.to_byte_class(),
    };
    let all: Vec<_> =
        class.iter().flat_map(|it| it.iter()).flat_map(|it| it.start()..=it.end()).collect();
    let printable: Vec<_> =
        all.iter().copied().filter(|byte| (b' '..=b'~').contains(byte)).collect();
    if all.contains(&0) && !printable.is_empty() { printable } else { all }
}
