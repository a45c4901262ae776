//! Matching inputs with their answers, and deciding what the other files are.

use std::{collections::HashMap, io::Read};

use super::{
    Entry, Test, TestSet,
    naming::{self, Confidence, ParsedName, Role},
};

/// How much of a file with an ambiguous name is read, to see whether it looks like test data.
const SAMPLE_BYTES: u64 = 256;

/// A file that may be an input or an answer.
pub(super) struct Candidate {
    entry: Entry,
    name: ParsedName,
    /// Whether the user named this very file, and not a folder or zip that holds it.
    is_explicit: bool,
}

impl Candidate {
    /// A file that the user named.
    pub(super) fn explicit(entry: Entry) -> Self {
        Self { name: ParsedName::of(entry.path()), entry, is_explicit: true }
    }

    /// A file that was found in a folder or zip.
    pub(super) fn discovered(entry: Entry) -> Self {
        Self { name: ParsedName::of(entry.path()), entry, is_explicit: false }
    }

    /// Whether to take it for test data although no other file pairs with it.
    fn is_test_data_by_itself(&self) -> bool {
        match self.name.confidence {
            Confidence::Certain => true,
            Confidence::Unrelated => false,
            Confidence::Ambiguous => {
                let mut entry = self.entry.clone();
                let mut sample = Vec::new();
                let read =
                    entry.text().map(|text| text.take(SAMPLE_BYTES).read_to_end(&mut sample));
                read.is_ok() && naming::looks_like(self.name.role, &sample)
            }
        }
    }
}

/// The candidates that are named like inputs, as their indices by pairing key.
struct InputIndex<'a> {
    candidates: &'a [Candidate],
    by_key: HashMap<&'a str, Vec<usize>>,
    by_lowercase_key: HashMap<String, Vec<usize>>,
}

impl<'a> InputIndex<'a> {
    fn new(candidates: &'a [Candidate]) -> Self {
        let mut inputs =
            Self { candidates, by_key: HashMap::new(), by_lowercase_key: HashMap::new() };
        for (index, Candidate { name, .. }) in candidates.iter().enumerate() {
            if name.role == Role::Input {
                let key = name.pairing_key.as_str();
                inputs.by_key.entry(key).or_default().push(index);
                inputs.by_lowercase_key.entry(key.to_lowercase()).or_default().push(index);
            }
        }
        inputs
    }

    /// The indices of the inputs that the file called `name` is an answer of.
    fn answered_by(&self, name: &ParsedName) -> Vec<usize> {
        if name.role != Role::Answer {
            return Vec::new();
        }
        // The exact key is tried first, so letter case counts only where it tells two inputs apart.
        let key = name.pairing_key.as_str();
        let found = self.by_key.get(key).or_else(|| self.by_lowercase_key.get(&key.to_lowercase()));
        let mut inputs = found.cloned().unwrap_or_default();

        // The input `a.in`, the notes `a.txt` and the program `a` all have the key of `a.ans`.
        let is_certain =
            |&input: &usize| self.candidates[input].name.confidence == Confidence::Certain;
        if inputs.iter().any(is_certain) {
            inputs.retain(is_certain);
        }
        inputs
    }
}

/// Those of `files` that are answers of `input`.
pub(super) fn answers_among(input: Entry, files: impl Iterator<Item = Entry>) -> Vec<Entry> {
    let inputs = [Candidate::explicit(input)];
    let index = InputIndex::new(&inputs);
    files.filter(|file| !index.answered_by(&ParsedName::of(file.path())).is_empty()).collect()
}

/// Adds each of `candidates` to `set`: as an input, as an input's answer, as an orphan or as skipped.
pub(super) fn pair(candidates: &[Candidate], set: &mut TestSet) {
    let input_index = InputIndex::new(candidates);
    let mut answers_of = vec![Vec::new(); candidates.len()];
    let mut is_paired_answer = vec![false; candidates.len()];
    let mut user_named_answers = false;
    for (index, candidate) in candidates.iter().enumerate() {
        for input in input_index.answered_by(&candidate.name) {
            answers_of[input].push(candidate.entry.clone());
            is_paired_answer[index] = true;
            user_named_answers |= candidate.is_explicit;
        }
    }

    for (index, (candidate, answers)) in candidates.iter().zip(answers_of).enumerate() {
        if is_paired_answer[index] {
            continue;
        }
        let entry = candidate.entry.clone();
        // A user who lists files and no answer among them, as in `*.in`, means them all as inputs.
        let expects_pairs = !candidate.is_explicit || user_named_answers;
        if answers.is_empty() && !candidate.is_explicit && !candidate.is_test_data_by_itself() {
            set.skipped.push(entry);
        } else if candidate.name.role == Role::Answer && expects_pairs {
            set.orphans.push(entry);
        } else {
            set.tests.push(Test::new(entry, answers, expects_pairs));
        }
    }
}
