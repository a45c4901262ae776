//! Finding inputs with the same text. Most differ in length or early on, and are not read again in full.

use std::{
    collections::HashMap,
    io::{BufRead, BufReader, Read},
};

use twox_hash::XxHash3_128;

use crate::Entry;

/// How much of two files of one length is compared before all of them is.
const HEAD: u64 = 4 << 10;

/// Inputs, told apart by ever more of their text: the length, a digest of the head, one of the whole.
#[derive(Debug, Default)]
pub(super) struct Duplicates {
    /// By all that is known of them. An input that has company is `None` here, and stands under a
    /// longer key too.
    known: HashMap<Vec<u128>, Option<Entry>>,
}

impl Duplicates {
    /// Adds `input`, of `length` bytes, and returns the name of an earlier one with the same text.
    pub(super) fn add(&mut self, input: &Entry, length: u64) -> Option<String> {
        let mut key = vec![length.into()];
        for reach in [HEAD, u64::MAX] {
            let Some(slot) = self.known.get_mut(&key) else { break };
            if let Some(earlier) = slot.take()
                && let Some(digest) = digest(&earlier, reach)
            {
                self.known.insert([key.as_slice(), &[digest]].concat(), Some(earlier));
            }
            key.push(digest(input, reach)?);
        }
        if let Some(earlier) = self.known.get(&key) {
            return earlier.as_ref().map(Entry::name);
        }
        self.known.insert(key, Some(input.clone()));
        None
    }
}

/// Of the first `reach` bytes of the text.
fn digest(entry: &Entry, reach: u64) -> Option<u128> {
    let (mut entry, mut hasher) = (entry.clone(), XxHash3_128::new());
    let mut text = BufReader::with_capacity(64 << 10, entry.text().ok()?.take(reach));
    while let chunk @ [_, ..] = text.fill_buf().ok()? {
        hasher.write(chunk);
        let length = chunk.len();
        text.consume(length);
    }
    Some(hasher.finish_128())
}
