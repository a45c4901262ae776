//! One pass over an input: its form, its bounds and, if there are any, its answers.

use std::ops::ControlFlow::Continue;

use casemill_io::{
    Accepted, Blemish, Bounds, Case, Cases, Document, Fault, Form, Input, Proofreader, Proofs,
    with_format,
};
use casemill_par::Answers;

use super::{Finding, Report, Severity, Validator, breaches::Breaches};
use crate::{Error, rules::Bounded};

/// Takes the right answers as they come.
pub(super) type Emit<'a> = &'a mut dyn FnMut(Answers) -> Result<(), Error>;

#[derive(Debug, Default)]
pub(super) struct Pass {
    pub(super) report: Report,
    /// Whether the input was read to its end.
    pub(super) is_whole: bool,
    /// The findings that a rewrite in the judge's form would do away with.
    pub(super) harmless: usize,
}

/// A worker's look at the cases of one batch.
struct Inspector<'a> {
    bounds: &'a Bounds,
    proofreader: Proofreader<'a>,
    breaches: Breaches,
    /// Whether the size of the case before is within the bounds.
    admits_latest: bool,
    cases: u64,
}

impl<'a> Inspector<'a> {
    fn new<F: Bounded>(cases: &Cases<'a, F>, bounds: &'a Bounds, crlf: bool) -> Self {
        let proofreader = Proofreader::new(cases, crlf);
        Self { bounds, proofreader, breaches: Breaches::default(), admits_latest: false, cases: 0 }
    }

    #[inline(always)]
    fn inspect<F: Bounded>(&mut self, case: Case<F::Board>) {
        if !(self.proofreader.read(&case, || F::size(case.board)) && self.admits_latest) {
            let breach = self.bounds.size_breach(F::size(case.board));
            self.admits_latest = breach.is_none();
            if let Some(breach) = breach {
                self.breaches.add(breach, case.header(), self.cases);
            }
        }
        if let Some(breach) = F::breach(case.board, self.bounds) {
            self.breaches.add(breach, case.header(), self.cases);
        }
        self.cases += 1;
    }

    fn finish(self) -> (Proofs, Breaches) {
        (self.proofreader.finish(), self.breaches)
    }
}

impl Validator<'_> {
    /// Without `emit`, nothing is solved.
    pub(super) fn pass(&self, input: Input, may_be_compressed: bool, emit: Option<Emit>) -> Pass {
        let (name, packing, mut pass) = (input.name().to_owned(), input.packing(), Pass::default());
        pass.report.file = name.clone();
        let at_start = |rule, message: &str| Finding {
            place: Some((1, 1)),
            ..Finding::new(Severity::Error, name.clone(), rule, message.into())
        };
        if packing.compressed && !may_be_compressed {
            let message = "the input is compressed, and a judge would not unpack it";
            pass.report.findings.push(at_start("compressed", message));
            return pass;
        } else if packing.utf16 {
            pass.report.findings.push(at_start("encoding", "the file is UTF-16, not plain ASCII"));
            pass.harmless += 1;
        }
        let read = self.mill.open(input, self.rules.problem).map_err(Error::from).and_then(
            |mut document| {
                with_format!(document.problem(), |F| self.read::<F>(&mut document, emit, &mut pass))
            },
        );
        pass.report.findings.extend(read.err().map(|error| Finding::stopped(name.clone(), &error)));
        pass.report.findings.sort_by_key(|finding| (finding.place.is_none(), finding.place));
        pass
    }

    fn read<F: Bounded>(
        &self,
        document: &mut Document,
        emit: Option<Emit>,
        pass: &mut Pass,
    ) -> Result<(), Error> {
        let (mill, crlf, bounds) = (self.mill, self.rules.crlf, &self.rules.bounds(F::PROBLEM));
        let (mut form, report) = (Form::new(document, crlf), &mut pass.report);
        let mut accept = |accepted: &Accepted, (proofs, breaches): (Proofs, Breaches)| {
            form.accept(accepted, proofs);
            breaches.append_to(&mut report.findings, accepted);
            report.findings.extend(one_case_too_many(accepted, bounds.max_cases));
        };
        let read = match emit {
            None => mill.read(
                document,
                |cases: &mut Cases<F>, (): &mut ()| {
                    let mut inspector = Inspector::new(cases, bounds, crlf);
                    cases.for_each(
                        #[inline(always)]
                        |case| inspector.inspect::<F>(case),
                    );
                    inspector.finish()
                },
                |accepted, notes| {
                    accept(accepted, notes);
                    Ok(Continue(()))
                },
            ),
            Some(emit) => mill.read(
                document,
                |cases: &mut Cases<F>, scratch| {
                    let mut inspector = Inspector::new(cases, bounds, crlf);
                    let draft = F::draft(
                        mill,
                        cases,
                        scratch,
                        #[inline(always)]
                        |case| inspector.inspect::<F>(case),
                    );
                    (inspector.finish(), draft)
                },
                |accepted, (notes, draft)| {
                    accept(accepted, notes);
                    F::settle(mill, draft, accepted.first_case(), &mut *emit).map(Continue)
                },
            ),
        };
        (report.problem, pass.is_whole) = (Some(F::PROBLEM), read.is_ok());
        (report.bytes, report.cases) = document.accepted();
        for Blemish { first, count, is_harmless, .. } in form.finish(pass.is_whole) {
            report.findings.push(Finding::located(first, count));
            pass.harmless += usize::from(is_harmless);
        }
        report.findings.extend(tolerated(document));
        read
    }
}

fn one_case_too_many(accepted: &Accepted, most: u64) -> Option<Finding> {
    let case = most.checked_add(1)?;
    let message = || format!("a file may have at most {most} cases (--max-cases)");
    let fault = Fault::new("case-count", accepted.header_of(case)?, message());
    Some(Finding::located(accepted.locate(fault, Some(case)), 1))
}

/// What the generous reader only warns of.
fn tolerated(document: &mut Document) -> impl Iterator<Item = Finding> {
    document.take_warnings().into_iter().filter_map(|mut warning| {
        match warning.rule {
            // The form's own check sees every case, and the reader only the first.
            "row-length" => return None,
            "title" => warning.message = "text stands above the data".into(),
            "trailing-text" => warning.message = warning.message.replace("ignored the", "there is"),
            _ => {}
        }
        Some(Finding::located(warning, 1))
    })
}
