//! Makes drafts until one is proven.
//!
//! Paths are followed without type information, so a draft may keep too little. The next one also
//! keeps whatever the doubt was about, and the last keeps the libraries whole.

use crate::cargo::Cargo;
use crate::error::{Error, Result};
use crate::mark::{self, Hints, Keep, STEPS};
use crate::model::Codebase;
use crate::print::{self, Context, Draft};
use crate::prove::{Proof, Prover};
use crate::resolve::Resolver;
use crate::{Bundle, Request, load};
use std::cell::Cell;
use std::collections::BTreeSet;
use std::path::Path;
use std::time::{Duration, Instant};

/// The smallest of the usual limits on a source file. A larger one is worth making narrow.
const USUAL_SOURCE_LIMIT: usize = 64_000;
const MOST_DRAFTS: usize = 4;
const MOST_NARROW_DRAFTS: usize = 12;

pub struct Search<'a> {
    pub request: &'a Request,
    pub cargo: &'a Cargo,
    pub folder: &'a Path,
    /// So far, less the compiler's.
    pub own_time: Cell<Duration>,
}

impl Search<'_> {
    pub fn run(&self) -> Result<Bundle> {
        let codebase = self.timed(|| load::load(self.cargo, false))?;
        let resolver = Resolver::new(&codebase);
        let mut hints = Hints::default();
        let first = self.draft(&resolver, Keep::Used(&hints));
        let is_worth_narrowing = match &first {
            Ok(draft) => draft.file.text.len() > USUAL_SOURCE_LIMIT && !draft.crates.is_empty(),
            Err(error) => matches!(error, Error::CannotInline { .. }),
        };
        // Whatever stands in its way is for the portable file to report.
        if is_worth_narrowing
            && !self.request.is_portable
            && let Ok(bundle) = self.narrow()
        {
            return Ok(bundle);
        }

        let error = match self.improve(&resolver, &mut hints, first?, MOST_DRAFTS)? {
            Ok(proof) => return Ok(self.finish(&codebase, proof, false)),
            Err(error) => error,
        };
        // With nothing left out an error is the code's own, but whole libraries may reach native code.
        let whole = self.draft(&resolver, Keep::Everything).map_err(|_| error)?;
        let proof = self.prover(&codebase).prove(&whole)?.map_err(|mismatch| mismatch.error)?;
        Ok(self.finish(&codebase, proof, true))
    }

    /// A file for 64-bit machines alone. The compiler then sees all of its code, so it can start from
    /// the `impl`s that Cargo's build has functions of, and be given the others as it asks for them.
    fn narrow(&self) -> Result<Bundle> {
        let codebase = self.timed(|| load::load(self.cargo, true))?;
        let resolver = Resolver::new(&codebase);
        let mut hints =
            Hints { impls: Some(self.prover(&codebase).needed_impls()?), ..Hints::default() };
        let first = self.draft(&resolver, Keep::Used(&hints))?;
        let proof = self.improve(&resolver, &mut hints, first, MOST_NARROW_DRAFTS)??;
        Ok(self.finish(&codebase, proof, false))
    }

    /// The inner error is the last draft's, which may be only that it keeps too little.
    fn improve(
        &self,
        resolver: &Resolver,
        hints: &mut Hints,
        mut draft: Draft,
        mut drafts_left: usize,
    ) -> Result<Result<Proof>> {
        let prover = self.prover(resolver.codebase);
        'drafts: loop {
            let early = if hints.impls.is_some() { prover.check(&draft)? } else { None };
            let mismatch =
                match early.map_or_else(|| prover.prove(&draft), |mismatch| Ok(Err(mismatch)))? {
                    Ok(proof) => return Ok(Ok(proof)),
                    Err(mismatch) => mismatch,
                };
            drafts_left -= 1;
            for step in STEPS.into_iter().filter(|_| drafts_left > 0) {
                if hints.take(step, &mismatch.names, &mismatch.subjects) {
                    match self.draft(resolver, Keep::Used(hints)) {
                        Ok(next) if next.file.text == draft.file.text => {}
                        Ok(next) => {
                            draft = next;
                            continue 'drafts;
                        }
                        Err(_) => break,
                    }
                }
            }
            return Ok(Err(mismatch.error));
        }
    }

    fn prover<'a>(&'a self, codebase: &'a Codebase) -> Prover<'a> {
        Prover { request: self.request, cargo: self.cargo, codebase, folder: self.folder }
    }

    fn draft(&self, resolver: &Resolver, keep: Keep) -> Result<Draft> {
        let newest_edition = self.request.editions.iter().copied().max().unwrap_or_default();
        let is_narrow = matches!(keep, Keep::Used(Hints { impls: Some(_), .. }));
        self.timed(|| {
            let marks = &mark::mark(resolver, keep)?;
            print::print(&Context { resolver, marks, newest_edition, is_narrow })
        })
    }

    fn timed<T>(&self, work: impl FnOnce() -> T) -> T {
        let (started, built) = (Instant::now(), self.cargo.build_time());
        let result = work();
        let own = started.elapsed().saturating_sub(self.cargo.build_time() - built);
        self.own_time.update(|time| time + own);
        result
    }

    fn finish(
        &self,
        codebase: &Codebase,
        Proof { draft, executables }: Proof,
        is_unpruned: bool,
    ) -> Bundle {
        let name = |id: usize| codebase.crates[id].package.name.to_string();
        let crates = draft.crates.iter().map(|&(id, size)| (name(id), size)).collect();
        let files = codebase.files.iter().map(|file| file.path.clone());
        let sources = files.collect::<BTreeSet<_>>().into_iter().collect();
        let own_time = self.own_time.get();
        Bundle {
            text: draft.file.text,
            crates,
            notices: draft.notices,
            executables,
            sources,
            is_unpruned,
            own_time,
        }
    }
}
