//! What an audit reports on each entry of the catalogue.

/// What an [`Item`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ItemKind {
    /// A mistake that gives a wrong answer or a crash.
    Wrong,
    /// A method that is too slow, by an estimate.
    Slow,
    /// A kind of case that a strong set has.
    Coverage,
}

/// The first case that catches a mistake, or is of some kind.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Witness {
    /// The input's name.
    pub file: String,
    /// The case, from 1.
    pub case: u64,
    /// What the mistaken program does there.
    pub how: String,
}

/// How a test set does on an [`Item`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ItemStatus {
    /// The set has a case that catches the mistake, or is of the kind.
    Met(Witness),
    /// The set has no such case, and `casemill gen` with these arguments makes one. That *remedy* was
    /// tried, unless its file is over 64 MiB.
    Open(Vec<String>),
    /// The set has no such case, and none is known within the bounds. For a slow method under a time
    /// limit, none is known that leaves a right solution enough time.
    OutOfBounds,
    /// No remedy costs this slow method more than [`OPERATION_BUDGET`](crate::OPERATION_BUDGET), so
    /// whether it passes depends on the judge's time limit.
    #[non_exhaustive]
    DependsOnTimeLimit {
        /// Its operations on the heaviest case within the bounds.
        case_operations: u64,
        /// Its operations on the heaviest file within the bounds; `None` if they set no limit below 2⁶⁴.
        file_operations: Option<u64>,
    },
}

/// A mistake to catch, or a kind of case to have.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Item {
    /// A stable name, such as `blank-row-ignored`.
    pub name: &'static str,
    /// What it is, in words.
    pub about: &'static str,
    /// Whether it is a wrong program, a slow one or a kind of case.
    pub kind: ItemKind,
    /// How the set does on it. The field has this name because a release has had it.
    pub standing: ItemStatus,
    /// For a slow method, the most operations that one file may cost it.
    pub operation_budget: Option<u64>,
}
