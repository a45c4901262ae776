//! Any regular expression, as a deterministic automaton whose states are built as the input needs them.

use std::collections::HashSet;

use regex_automata::{
    Anchored, MatchKind,
    hybrid::{
        LazyStateID,
        dfa::{Cache, DFA},
    },
    nfa::thompson::{self, WhichCaptures},
    util::start,
};
use regex_syntax::hir::Hir;

use super::Dialect;
use crate::{
    error::Mistake,
    limits::{PATTERN_BYTES, Work},
    syntax::Span,
    text::Text,
};

/// Two automata are compared on at most this many pairs of states, and else are taken to differ.
const MAX_COMPARED_STATES: usize = 2000;

/// The library gives up on a full cache only if it is told to.
const NEVER_GIVES_UP: &str = "the automaton has no limit on clearing its cache";

pub(crate) struct Automaton {
    dfa: DFA,
    cache: Cache,
}

impl Automaton {
    pub(super) fn new(
        hir: &Hir,
        dialect: Dialect,
        work: &Work,
        span: &Span,
    ) -> Result<Self, Box<Mistake>> {
        let too_large = || {
            let limit = PATTERN_BYTES >> 20;
            Mistake::at(
                span,
                format!(
                    "this regular expression needs over {limit} MiB; repeat less, and use STRLEN"
                ),
            )
        };
        let nfa_config = thompson::Config::new()
            .utf8(false)
            .which_captures(WhichCaptures::None)
            .nfa_size_limit(Some(PATTERN_BYTES));
        let nfa = thompson::Compiler::new()
            .configure(nfa_config)
            .build_from_hir(hir)
            .map_err(|_| too_large())?;
        work.add(nfa.memory_usage() as u64, span)?;
        // An automaton that goes on while any match is possible ends at the longest.
        let kind =
            if dialect == Dialect::Original { MatchKind::All } else { MatchKind::LeftmostFirst };
        let dfa_config = DFA::config().match_kind(kind).skip_cache_capacity_check(true);
        let dfa =
            DFA::builder().configure(dfa_config).build_from_nfa(nfa).map_err(|_| too_large())?;
        Ok(Self { cache: dfa.create_cache(), dfa })
    }

    fn start(&mut self) -> LazyStateID {
        let config = start::Config::new().anchored(Anchored::Yes);
        self.dfa.start_state(&mut self.cache, &config).expect(NEVER_GIVES_UP)
    }

    /// The state after `byte`. If that is a match, the match ended *before* `byte`.
    #[inline]
    fn next(&mut self, state: LazyStateID, byte: u8) -> LazyStateID {
        self.dfa.next_state(&mut self.cache, state, byte).expect(NEVER_GIVES_UP)
    }

    fn matches_at_end(&mut self, state: LazyStateID) -> bool {
        self.dfa.next_eoi_state(&mut self.cache, state).expect(NEVER_GIVES_UP).is_match()
    }

    /// As [`Pattern::take`](super::Pattern::take).
    pub(super) fn take(&mut self, text: &mut Text, mut matched: Option<&mut Vec<u8>>) -> bool {
        let mut state = self.start();
        // Both count from the position of `text`, which moves on whenever the buffer is used up.
        let mut scanned = 0;
        let mut match_end = None;
        loop {
            let bytes = text.peek(2 * scanned + 1);
            let mut has_ended = bytes.len() == scanned;
            if has_ended && self.matches_at_end(state) {
                match_end = Some(scanned);
            }
            while !has_ended && let Some(&byte) = bytes.get(scanned) {
                state = self.next(state, byte);
                if state.is_match() {
                    match_end = Some(scanned);
                }
                has_ended = state.is_dead();
                scanned += usize::from(!has_ended);
            }

            // What lies after a match may turn out to belong to the next command, and must be kept. Before the
            // first match, all belongs to this one.
            let settled = match_end.unwrap_or(scanned);
            if let Some(matched) = &mut matched {
                matched.extend_from_slice(&bytes[..settled]);
            }
            text.advance_over_lines(settled);
            if has_ended {
                return match_end.is_some();
            }
            scanned -= settled;
            match_end = match_end.map(|_| 0);
        }
    }

    /// Whether some text may be a whole match of only one of the two. If there is none, they have their last
    /// match at the same place in every input.
    pub(super) fn may_differ_from(&mut self, other: &mut Self) -> bool {
        let bytes: Vec<_> =
            self.dfa.byte_classes().representatives(..).filter_map(|it| it.as_u8()).collect();
        let mut pending = vec![(self.start(), other.start())];
        let mut seen: HashSet<_> = pending.iter().copied().collect();
        // Clearing a cache would make the states that were seen mean something else.
        let is_stale = |a: &Self, b: &Self| a.cache.clear_count() + b.cache.clear_count() > 0;
        while let Some((own, others)) = pending.pop() {
            if self.matches_at_end(own) != other.matches_at_end(others)
                || seen.len() > MAX_COMPARED_STATES
            {
                return true;
            }
            for &byte in &bytes {
                if is_stale(self, other) {
                    return true;
                }
                let pair = (self.next(own, byte), other.next(others, byte));
                if pair.0.is_match() != pair.1.is_match() || is_stale(self, other) {
                    return true;
                }
                if seen.insert(pair) {
                    pending.push(pair);
                }
            }
        }
        false
    }
}
