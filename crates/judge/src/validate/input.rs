//! One pass over an input: its form, its bounds and, if there are any, its answers.

use std::ops::ControlFlow::Continue;

use casemill_io::{
    Accepted, Blemish, Bounds, Breach, Cases, Document, Fault, Form, Input, Segment, with_format,
};
use casemill_par::{Answers, Collected};

use super::{Finding, Report, Severity, Validator, breaches, inspector::Inspector};
use crate::{Error, rules::Bounded};

/// What the validator knows of where an input comes from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Origin {
    /// Whether it would be unpacked before a program gets it.
    pub(super) may_be_compressed: bool,
    /// Whether it may have no end, as a file on disk or in a zip cannot.
    pub(super) may_be_endless: bool,
}

impl Origin {
    /// The most that is read past a fault just to learn the input's length.
    fn most_measured(self) -> u64 {
        if self.may_be_endless { 64 << 20 } else { u64::MAX }
    }
}

/// Takes the right answers as they come.
pub(super) type Emit<'a> = &'a mut dyn FnMut(Answers) -> Result<(), Error>;

#[derive(Debug, Default)]
pub(super) struct Pass {
    pub(super) report: Report,
    /// Whether the input was read to its end, and all its cases are legal.
    pub(super) is_whole: bool,
    /// The findings that a rewrite in the judge's form would do away with.
    pub(super) harmless: usize,
}

impl Validator<'_> {
    /// Without `emit`, nothing is solved.
    pub(super) fn pass(&self, input: Input, origin: Origin, emit: Option<Emit>) -> Pass {
        let (name, packing, mut pass) = (input.name().to_owned(), input.packing(), Pass::default());
        pass.report.file = name.clone();
        let at_start = |rule, message: &str| Finding {
            place: Some((1, 1)),
            ..Finding::new(Severity::Error, name.clone(), rule, message.into())
        };
        if packing.compressed && !origin.may_be_compressed {
            let message = "the input is compressed, and a judge would not unpack it";
            pass.report.findings.push(at_start("compressed", message));
            pass.report.bytes = input.measure(origin.most_measured());
            return pass;
        } else if packing.utf16 {
            pass.report.findings.push(at_start("encoding", "the file is UTF-16, not plain ASCII"));
            pass.harmless += 1;
        }
        let read;
        (read, pass.report.bytes) =
            match Document::try_open(input, self.rules.problem, self.mill.config().kernel) {
                Ok(mut document) => {
                    let read = with_format!(document.problem(), |F| {
                        self.read::<F>(&mut document, emit, &mut pass)
                    });
                    (read, document.measure(origin.most_measured()))
                }
                Err(refused) => (Err(refused.0.into()), refused.1.measure(origin.most_measured())),
            };
        pass.report.findings.extend(read.err().map(|error| Finding::stopped(name.clone(), &error)));
        pass.report.findings.sort_by_key(|finding| (finding.place.is_none(), finding.place));
        pass
    }

    fn read<F: Bounded>(
        &self,
        document: &mut Document,
        mut emit: Option<Emit>,
        pass: &mut Pass,
    ) -> Result<(), Error> {
        let (mill, crlf, bounds) = (self.mill, self.rules.crlf, &self.rules.bounds(F::PROBLEM));
        let (mut form, report) = (Form::new(document, crlf), &mut pass.report);
        let (solves, mut is_legal) = (emit.is_some(), true);
        let work = |cases: &mut Cases<F>, scratch: &mut F::Scratch| {
            let mut inspector = Inspector::new(cases, bounds, crlf);
            let draft = solves.then(|| {
                F::draft(
                    mill,
                    cases,
                    scratch,
                    #[inline(always)]
                    |case| inspector.inspect::<F>(case),
                )
            });
            if draft.is_none() {
                inspector.inspect_all(cases);
            }
            (inspector.finish(cases), draft)
        };
        let read = mill.read_in_segments(document, &|_| false, work, |accepted, collected| {
            let findings = &mut report.findings;
            let draft = match collected {
                Collected::Batch(((proofs, breaches), draft)) => {
                    form.accept(accepted, proofs);
                    is_legal &= !breaches.has_illegal_case();
                    breaches.append_to(findings, accepted);
                    findings.extend(one_case_too_many(accepted, bounds.max_cases));
                    draft
                }
                Collected::Segment(segment) => {
                    form.accept_segment(accepted, &segment);
                    is_legal &= segment.fault.is_none();
                    if segment.is_last {
                        inspect_large::<F>(&segment, bounds, findings);
                    }
                    segment.board.map(F::draft_of)
                }
            };
            // The answers are not compared once one is known to be lacking.
            if let (Some(draft), Some(emit), true) = (draft, &mut emit, is_legal) {
                F::settle(mill, draft, accepted.first_case(), emit)?;
            }
            Ok::<_, Error>(Continue(()))
        });
        (report.problem, report.cases) = (Some(F::PROBLEM), document.accepted().1);
        pass.is_whole = read.is_ok() && is_legal;
        for Blemish { first, count, is_harmless, .. } in form.finish(read.is_ok()) {
            report.findings.push(Finding::located(first, count));
            pass.harmless += usize::from(is_harmless);
        }
        report.findings.extend(tolerated(document));
        read
    }
}

/// Adds what an [`Inspector`] would find, apart from form, in the case that ends with `segment`.
fn inspect_large<F: Bounded>(
    segment: &Segment<F::Board>,
    bounds: &Bounds,
    findings: &mut Vec<Finding>,
) {
    let of_board = segment.board.and_then(|board| F::breach(board, bounds));
    for Breach { rule, message, .. } in bounds.size_breach(segment.size).into_iter().chain(of_board)
    {
        breaches::list(findings, rule, 1, || segment.at_header(rule, message));
    }
    if let Some(fault) = segment.fault {
        breaches::list(findings, fault.rule, 1, || fault.clone());
    }
    if segment.case - 1 == bounds.max_cases {
        let message = too_many_cases(bounds.max_cases);
        findings.push(Finding::located(segment.at_header("case-count", message), 1));
    }
}

fn one_case_too_many(accepted: &Accepted, most: u64) -> Option<Finding> {
    let case = most.checked_add(1)?;
    let fault = Fault::new("case-count", accepted.header_of(case)?, too_many_cases(most));
    Some(Finding::located(accepted.locate(fault, Some(case)), 1))
}

fn too_many_cases(most: u64) -> String {
    format!("a file may have at most {most} cases (--max-cases)")
}

/// What the generous reader only warns of.
fn tolerated(document: &mut Document) -> impl Iterator<Item = Finding> {
    let problem = document.problem();
    document.take_warnings().into_iter().filter_map(move |mut warning| {
        match warning.rule {
            // The form's own check sees every case, and the reader only the first.
            "row-length" => return None,
            "title" => warning.message = "text stands above the data".into(),
            "trailing-text" => {
                warning.message = format!("there is text after {}", problem.end_of_data());
            }
            _ => {}
        }
        Some(Finding::located(warning, 1))
    })
}
