//! Files of many frames give the same text and the same error, whoever unpacks them.

use std::{
    io::{self, Read, Write},
    sync::Arc,
};

use rand::{RngExt, SeedableRng};
use rand_xoshiro::SplitMix64;

use super::{LEAST_TEXT_LIMIT, ZstdFrames};
use crate::{
    Batch, Input,
    workers::{LentWorkers, TestWorkers},
};

const SKIPPABLE_FRAME: &[u8] = b"\x50\x2A\x4D\x18\x04\0\0\0skip";

fn digits(length: usize, random: &mut SplitMix64) -> Vec<u8> {
    (0..length).map(|_| b"0123456789 \n"[random.random_range(0..12)]).collect()
}

fn frame(text: &[u8], has_checksum: bool, has_length: bool) -> Vec<u8> {
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    encoder.include_checksum(has_checksum).unwrap();
    encoder.set_pledged_src_size(has_length.then_some(text.len() as u64)).unwrap();
    encoder.write_all(text).unwrap();
    encoder.finish().unwrap()
}

/// Some text, and a file that has it in frames of every kind, each with less than `longest` bytes of it.
fn text_and_file(longest: usize, random: &mut SplitMix64) -> (Vec<u8>, Vec<u8>) {
    let (mut text, mut file) = (Vec::new(), Vec::new());
    for _ in 0..12 {
        let longest = [1, 100, 50_000, longest][random.random_range(0..4)];
        let part = digits(random.random_range(0..longest), random);
        if random.random() {
            file.extend(SKIPPABLE_FRAME);
        }
        file.extend(frame(&part, random.random(), random.random()));
        text.extend(part);
    }
    (text, file)
}

/// Gives `bytes` a few at a time, and then fails if it `breaks`.
struct Pipe<'a> {
    bytes: &'a [u8],
    step: usize,
    breaks: bool,
}

impl Read for Pipe<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.bytes.is_empty() && self.breaks {
            return Err(io::Error::other("the pipe broke"));
        }
        let length = buffer.len().min(self.step);
        self.bytes.read(&mut buffer[..length])
    }
}

fn open(file: Pipe<'_>, threads: usize) -> ZstdFrames<'_> {
    let workers = LentWorkers::default();
    workers.lend(Arc::new(TestWorkers(threads)));
    ZstdFrames::new(Box::new(file), &workers).unwrap()
}

/// The text of a file and the error after it, which must be the same for several threads and read sizes.
fn outcome(bytes: &[u8], breaks: bool) -> (Vec<u8>, Option<String>) {
    let [first, others @ ..] =
        [(0, 1 << 20), (0, 777), (2, 1 << 20), (5, 1000)].map(|(threads, step)| {
            let mut frames = open(Pipe { bytes, step, breaks }, threads);
            let (mut text, mut buffer) = (Vec::new(), vec![0; step]);
            loop {
                match frames.read(&mut buffer) {
                    Ok(0) => return (text, None),
                    Ok(length) => text.extend(&buffer[..length]),
                    Err(error) => return (text, Some(error.to_string())),
                }
            }
        });
    for (text, error) in others {
        assert_eq!((text.len(), &error), (first.0.len(), &first.1));
        assert!(text == first.0);
    }
    first
}

#[test]
fn frames_of_every_kind_give_their_text() {
    for seed in 0..20 {
        let (text, file) = text_and_file(300_000, &mut SplitMix64::seed_from_u64(seed));
        assert!(outcome(&file, false) == (text.clone(), None), "seed {seed}");
        assert!(outcome(&file, true) == (text, Some("the pipe broke".into())), "seed {seed}");
    }
}

#[test]
fn the_frames_before_a_fault_are_read() {
    for seed in 0..60 {
        let random = &mut SplitMix64::seed_from_u64(seed);
        let (sound_text, sound) = text_and_file(300_000, random);
        let (_, mut damaged) = text_and_file(300_000, random);
        // Headers are a tiny part of a file, so half of the faults are aimed at the first.
        let range = if random.random() { 24 } else { damaged.len() };
        let place = random.random_range(0..range);
        match seed % 3 {
            0 => damaged.truncate(place),
            _ => damaged[place] ^= 1 << random.random_range(0..8),
        }
        let file = [sound, damaged].concat();
        let (text, error) = outcome(&file, false);
        assert!(text.starts_with(&sound_text), "seed {seed}");
        let mut plain = zstd::Decoder::new(file.as_slice()).unwrap();
        plain.window_log_max(31).unwrap();
        let mut plain_text = Vec::new();
        assert_eq!(error.is_some(), plain.read_to_end(&mut plain_text).is_err(), "seed {seed}");
        assert!(text.starts_with(&plain_text), "seed {seed}");
    }
}

#[test]
fn a_wrong_checksum_comes_after_all_the_text_of_its_frame() {
    let text = digits(200_000, &mut SplitMix64::seed_from_u64(1));
    let mut file = frame(&text, true, true).repeat(3);
    *file.last_mut().unwrap() ^= 1;
    let (read, error) = outcome(&file, false);
    assert!(read == text.repeat(3) && error.unwrap().contains("checksum"));
}

#[test]
fn a_frame_with_far_more_text_than_those_before_is_read_whole() {
    let long = vec![b'0'; 5 * LEAST_TEXT_LIMIT];
    for has_checksum in [false, true] {
        let parts: [&[u8]; _] = [b"first", &long, b"third", &long];
        let file = parts.map(|part| frame(part, has_checksum, true)).concat();
        assert!(outcome(&file, false) == (parts.concat(), None));
    }
}

/// The length of the text and the room of each buffer that is shared from frames of these `lengths`.
fn shared_buffers(lengths: &[usize]) -> Vec<(usize, usize)> {
    let random = &mut SplitMix64::seed_from_u64(1);
    let file: Vec<u8> =
        lengths.iter().flat_map(|&length| frame(&digits(length, random), false, true)).collect();
    let mut frames = open(Pipe { bytes: &file, step: usize::MAX, breaks: false }, 1);
    let mut buffers = Vec::new();
    while frames.read(&mut [0; 4096]).unwrap() > 0 {
        let text = frames.share(0);
        buffers.extend(text.map(|text| (text.buffer.bytes.len(), text.buffer.bytes.capacity())));
    }
    buffers
}

#[test]
fn a_short_text_does_not_keep_a_long_buffer_alive() {
    let (short, long) = (LEAST_TEXT_LIMIT, 4 * LEAST_TEXT_LIMIT);
    let buffers = shared_buffers(&[long, short, long, short, short, long]);
    assert_eq!(buffers, [(long, long + long / 4); 2]);
}

#[test]
fn a_buffer_grows_no_further_than_the_limit() {
    let (first, later) = (LEAST_TEXT_LIMIT, LEAST_TEXT_LIMIT + 1000);
    let buffers = shared_buffers(&[[first; 5], [later; 5], [later; 5]].concat());
    // The first frame is streamed. A buffer that had doubled would be too empty to share, and be missing here.
    assert_eq!(buffers.len(), 14);
    assert_eq!(buffers.iter().map(|&(_, room)| room).max(), Some(later + later / 4));
}

/// Cuts `file` into batches of up to `longest` bytes, all of which are kept, and joins some to the one before.
/// Also returns how often more text was at hand than had ever been asked for, which only sharing can cause.
fn batches_of(file: &[u8], longest: usize, random: &mut SplitMix64) -> (Vec<Batch>, usize) {
    let mut input = Input::from_reader("frames", file).unwrap();
    input.unpack_on(Arc::new(TestWorkers(2)));
    let (mut batches, mut shared) = (Vec::<Batch>::new(), 0);
    while !batches.last().is_some_and(Batch::is_last) {
        let wanted = random.random_range(1..=longest);
        let at_hand = input.peek(wanted).0.len();
        shared += usize::from(at_hand > longest);
        let batch = input.take(at_hand.min(random.random_range(0..=wanted)));
        match batches.last_mut() {
            Some(last) if random.random_ratio(1, 4) => last.append(&batch),
            _ => batches.push(batch),
        }
    }
    (batches, shared)
}

#[test]
fn batches_that_share_unpacked_text_keep_it() {
    let mut shared = 0;
    for seed in 0..30 {
        let random = &mut SplitMix64::seed_from_u64(seed);
        let (text, file) = text_and_file(LEAST_TEXT_LIMIT, random);
        let (batches, count) = batches_of(&file, [300, 20_000, 400_000][seed as usize % 3], random);
        assert!(batches.iter().flat_map(Batch::text).eq(&text), "seed {seed}");
        shared += count;
    }
    assert!(shared > 1000, "{shared}");
}

#[test]
fn batches_of_utf16_or_of_a_very_long_frame_have_the_whole_text() {
    let random = &mut SplitMix64::seed_from_u64(1);
    let parts = [1000, 70_000, 3 * LEAST_TEXT_LIMIT, 70_000].map(|length| digits(length, random));
    let plain = parts.each_ref().map(|part| frame(part, true, false)).concat();
    let mut utf16 = frame(b"\xFF\xFE", true, false);
    for part in &parts {
        utf16.extend(frame(&Vec::from_iter(part.iter().flat_map(|&byte| [byte, 0])), true, false));
    }
    for file in [plain, utf16] {
        let (batches, _) = batches_of(&file, 20_000, random);
        assert!(batches.iter().flat_map(Batch::text).eq(&parts.concat()));
    }
}
