//! Finding inputs with the same text.
//!
//! Hashing every input would mean reading the whole test set a second time. But most inputs differ in
//! length, and most of the others differ near their start. So an input is described in up to three
//! steps, and takes the next only if an earlier input has the same description so far:
//!
//! 1. its length, which validation has measured already;
//! 2. a hash of its first [`PREFIX_BYTES`];
//! 3. a hash of all its text.
//!
//! For example, let `a`, `b` and `c` be added in that order. `a` has 9,000 bytes, and is stored under
//! the key `[9000]` without being read. `b` has 9,000 bytes too, so both prefixes are hashed. They
//! differ: `a` moves to `[9000, prefix of a]`, and `b` is stored under `[9000, prefix of b]`. `c` is a
//! copy of `a`, and so meets it again at the second step. Only now are these two hashed in full.
//!
//! The hashes have 128 bits, so equal hashes are taken for equal text.

use std::{
    collections::HashMap,
    io::{BufRead, BufReader, Read},
};

use twox_hash::XxHash3_128;

use crate::Entry;

/// How much of an input the first hash covers.
const PREFIX_BYTES: u64 = 4 << 10;

/// How much is read at a time for hashing.
const READ_BYTES: usize = 64 << 10;

/// An input's length, followed by as many of its two hashes as were needed.
type Key = Vec<u128>;

#[derive(Debug)]
enum Bucket {
    /// The first input with this key.
    One(Entry),
    /// Several inputs have this key, so they are stored under longer ones.
    Split,
}

/// The inputs that were added so far.
#[derive(Debug, Default)]
pub(super) struct Duplicates {
    buckets: HashMap<Key, Bucket>,
}

impl Duplicates {
    /// Adds `input`, of `length` bytes, and returns the name of an earlier one with the same text. An
    /// input that can no longer be read is taken to have no duplicate.
    pub(super) fn add(&mut self, input: &Entry, length: u64) -> Option<String> {
        let mut key: Key = vec![length.into()];
        for hashed_bytes in [PREFIX_BYTES, u64::MAX] {
            if !self.buckets.contains_key(&key) {
                break;
            }
            self.split(&key, hashed_bytes);
            key.push(hash_text(input, hashed_bytes)?);
        }
        // The key is now either new or complete, and a bucket with a complete key is never split.
        if let Some(Bucket::One(earlier)) = self.buckets.get(&key) {
            return Some(earlier.name());
        }
        self.buckets.insert(key, Bucket::One(input.clone()));
        None
    }

    /// If an input is stored under `key`, moves it to the longer key that has its next hash.
    fn split(&mut self, key: &Key, hashed_bytes: u64) {
        if let Some(Bucket::One(earlier)) = self.buckets.insert(key.clone(), Bucket::Split)
            && let Some(hash) = hash_text(&earlier, hashed_bytes)
        {
            let longer_key = [key.as_slice(), &[hash]].concat();
            self.buckets.insert(longer_key, Bucket::One(earlier));
        }
    }
}

/// The hash of up to `limit` bytes of the decoded text, or `None` if it cannot be read.
fn hash_text(entry: &Entry, limit: u64) -> Option<u128> {
    let mut entry = entry.clone();
    let mut text = BufReader::with_capacity(READ_BYTES, entry.text().ok()?.take(limit));
    let mut hasher = XxHash3_128::new();
    loop {
        let chunk = text.fill_buf().ok()?;
        if chunk.is_empty() {
            return Some(hasher.finish_128());
        }
        hasher.write(chunk);
        let length = chunk.len();
        text.consume(length);
    }
}
