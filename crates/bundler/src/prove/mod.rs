//! Shows that a draft is the user's program. It is adapted to the judge's `editions`, its `symbols`
//! are compared with those of Cargo's build, and it must `compile` as a judge would compile it.

mod advice;
mod compile;
mod editions;
mod fixes;
mod guards;
mod macro_calls;
mod symbols;

pub use compile::Mismatch;

use crate::Request;
use crate::cargo::{Cargo, UNOPTIMISED_FLAGS};
use crate::error::{Result, at};
use crate::model::{Codebase, Crate, USER};
use crate::print::Draft;
use crate::refusal::Refusal;
use crate::syntax::Words;
use crate::warnings::BuildQueries;
use compile::Compiler;
use editions::Editions;
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub struct Proof {
    /// With whatever edits the judge's editions needed.
    pub draft: Draft,
    pub executables: Vec<(u16, PathBuf)>,
}

pub struct Prover<'a> {
    pub request: &'a Request,
    pub cargo: &'a Cargo,
    pub codebase: &'a Codebase,
    pub folder: &'a Path,
}

impl Prover<'_> {
    /// A mismatch may go away if more is kept. The outer error would not.
    pub fn prove(&self, draft: &Draft) -> Result<Result<Proof, Mismatch>> {
        let (codebase, mut draft) = (self.codebase, draft.clone());
        let (provided, provided_flags) = (self.provided(&draft), OnceCell::new());
        let checker = |edition| {
            let flags = match provided_flags.get() {
                Some(flags) => flags,
                None => {
                    let built = self.cargo.build_provided(&self.cargo.rustc_path(), &provided)?;
                    provided_flags.get_or_init(|| built.flags(&provided))
                }
            };
            let mut compiler = self.cargo_compiler(edition, "check", flags.clone());
            compiler.flags.push("--emit=metadata".to_string());
            Ok(compiler)
        };
        Editions { codebase, editions: &self.request.editions, checker: &checker }
            .adapt(&mut draft)?;

        let is_transformed = !draft.crates.is_empty()
            || codebase.expansions.values().any(|made| codebase.is_written_out(made.call))
            || codebase.files.iter().any(|file| !file.original_lines.is_empty());
        let (mismatch, proof) = std::thread::scope(|scope| {
            let comparing = is_transformed.then(|| scope.spawn(|| self.compare_with_cargo(&draft)));
            let proof = self.compile_for_judge(&draft);
            let compared = comparing.map_or(Ok(Ok(None)), |thread| thread.join());
            (compared.unwrap_or_else(|panic| std::panic::resume_unwind(panic)), proof)
        });
        if let Some(mut mismatch) = mismatch? {
            if mismatch.advice.as_ref().is_some_and(|advice| advice.is_specific) {
                mismatch.blame_edition();
            }
            return Ok(Err(mismatch));
        }
        // The draft lacks nothing, so an error from the judge's compiler is final.
        let (edition, mut mismatch) = match proof? {
            Ok(proof) => return Ok(Ok(proof)),
            Err(failure) => failure,
        };
        let compiles_in = |edition| -> Result<bool> {
            Ok(checker(edition)?.compile(&mut draft.clone())?.is_ok())
        };
        let is_valid = is_transformed || compiles_in(codebase.crates[USER].edition)?;
        // Otherwise the cause is a mistake in the code, or the age of the judge's compiler.
        if is_valid && !compiles_in(edition)? {
            mismatch.blame_edition();
        }
        Err(mismatch.error)
    }

    fn provided(&self, draft: &Draft) -> Vec<&Crate> {
        draft.provided.iter().map(|&id| &self.codebase.crates[id]).collect()
    }

    /// The inner error has the edition in which the draft does not compile.
    fn compile_for_judge(&self, draft: &Draft) -> Result<Result<Proof, (u16, Mismatch)>> {
        let (provided, request) = (self.provided(draft), self.request);
        let mut flags = self.cargo.build_provided(&request.rustc, &provided)?.flags(&provided);
        flags.push("-O".to_string());
        // The judge has none of the variables that happen to be set here.
        let names = BuildQueries::of(self.codebase).variables.into_keys();
        let variables = Vec::from_iter(names.map(|name| (name, None)));
        let (mut draft, mut built) = (draft.clone(), BTreeMap::new());
        // A library needs the most fixes in the newest edition, so that one goes first.
        while let Some(&edition) =
            request.editions.iter().filter(|one| !built.contains_key(*one)).max()
        {
            let folder = self.folder.join(edition.to_string());
            let compiler = Compiler {
                rustc: request.rustc.clone(),
                flags: flags.clone(),
                variables: variables.clone(),
                working_folder: folder.clone(),
                edition,
                folder,
                codebase: self.codebase,
            };
            let before = draft.file.text.clone();
            let executable = match compiler.compile(&mut draft)? {
                Ok(executable) => executable,
                Err(mismatch) => return Ok(Err((edition, mismatch))),
            };
            if draft.file.text != before {
                // The text has changed, so the other editions have to be proven again.
                built.clear();
            }
            built.insert(edition, executable);
        }
        let executables = request.editions.iter().map(|one| (*one, built[one].clone())).collect();
        Ok(Ok(Proof { draft, executables }))
    }

    pub fn needed_impls(&self) -> Result<Vec<Words>> {
        Ok(symbols::impls(self.codebase, self.cargo.build().executable()?))
    }

    /// Only looks for errors, which is quick. It does so for a debug build, which nothing else tries.
    pub fn check(&self, draft: &Draft) -> Result<Option<Mismatch>> {
        let mut compiler = self.unoptimised_compiler(draft, self.codebase.crates[USER].edition);
        compiler.flags.extend(["--emit=metadata", "-Cdebug-assertions=on"].map(String::from));
        Ok(compiler.compile(&mut draft.clone())?.err())
    }

    /// The compiler that Cargo uses, with the variables that Cargo gives it.
    fn cargo_compiler(&self, edition: u16, folder: &str, mut flags: Vec<String>) -> Compiler<'_> {
        flags.extend(UNOPTIMISED_FLAGS.map(String::from));
        flags.push(format!("--crate-name={}", symbols::CRATE_NAME));
        let variables = self.codebase.crates[USER].variables.clone().into_iter();
        Compiler {
            rustc: self.cargo.rustc_path(),
            flags,
            variables: variables.map(|(name, value)| (name, Some(value))).collect(),
            working_folder: self.cargo.folder().to_path_buf(),
            edition,
            folder: self.folder.join(folder),
            codebase: self.codebase,
        }
    }

    fn unoptimised_compiler(&self, draft: &Draft, edition: u16) -> Compiler<'_> {
        let flags = self.cargo.build().artifacts.flags(&self.provided(draft));
        self.cargo_compiler(edition, "unoptimised", flags)
    }

    /// Both are built alike, by Cargo's compiler and in the solution's own edition.
    fn compare_with_cargo(&self, draft: &Draft) -> Result<Option<Mismatch>> {
        let (original, codebase) = (self.cargo.build().executable()?, self.codebase);
        let compile =
            |edition| self.unoptimised_compiler(draft, edition).compile(&mut draft.clone());
        let own_edition = codebase.crates[USER].edition;
        let mut compiled = compile(own_edition)?;
        // A library may suit the judge's edition and not the solution's.
        if compiled.is_err()
            && !self.request.editions.contains(&own_edition)
            && let Some(&edition) = self.request.editions.first()
            && let Ok(executable) = compile(edition)?
        {
            compiled = Ok(executable);
        }
        let executable = match compiled {
            Ok(executable) => std::fs::read(&executable).map_err(at(&executable))?,
            Err(mismatch) => return Ok(Some(mismatch)),
        };
        Ok(symbols::compare(codebase, draft, original, &executable)?.map(|difference| Mismatch {
            error: difference.culprit.refuse(&Refusal::BehavesDifferently(difference.summary), &[]),
            names: difference.names,
            subjects: difference.subjects,
            advice: None,
        }))
    }
}
