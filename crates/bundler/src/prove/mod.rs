//! Shows that a draft is the program: the `witness` compares it with Cargo's build, and then it
//! must `compile` as a judge would compile it, after its libraries are given what they need to `mend`.

mod compile;
mod fixes;
mod symbols;

use crate::Request;
use crate::cargo::{Cargo, UNOPTIMISED_FLAGS};
use crate::error::{Error, Result, at};
use crate::model::{Codebase, Crate, USER};
use crate::print::Draft;
use crate::refusal::Refusal;
use crate::syntax::Words;
use compile::Compiler;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Proof {
    /// Mended if need be.
    pub draft: Draft,
    pub executables: Vec<(u16, PathBuf)>,
}

/// What is wrong with a draft, which may be only that it keeps too little.
pub struct Mismatch {
    pub error: Error,
    /// The names that it is about.
    pub names: Words,
    /// The traits and types that each part of it is about.
    pub subjects: Vec<Words>,
}

pub struct Prover<'a> {
    pub request: &'a Request,
    pub cargo: &'a Cargo,
    pub codebase: &'a Codebase,
    pub folder: &'a Path,
}

impl Prover<'_> {
    /// The outer error is one that no other draft would mend.
    pub fn prove(&self, draft: &Draft) -> Result<Result<Proof, Mismatch>> {
        let is_transformed = !draft.crates.is_empty()
            || self
                .codebase
                .expansions
                .values()
                .any(|made| self.codebase.is_written_out(made.call))
            || self.codebase.files.iter().any(|file| !file.original_lines.is_empty());
        if !is_transformed {
            return self.compile_for_judge(draft).map(Ok);
        }
        let (mismatch, proof) = std::thread::scope(|scope| {
            let mismatch = scope.spawn(|| self.compare_with_cargo(draft));
            let proof = self.compile_for_judge(draft);
            (mismatch.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), proof)
        });
        // Once the draft is known to be the program, what the judge's compiler says is true.
        match mismatch? {
            Some(mismatch) => Ok(Err(mismatch)),
            None => proof.map(Ok),
        }
    }

    fn provided(&self, draft: &Draft) -> Vec<&Crate> {
        draft.provided.iter().map(|&id| &self.codebase.crates[id]).collect()
    }

    fn compile_for_judge(&self, draft: &Draft) -> Result<Proof> {
        let (provided, request) = (self.provided(draft), self.request);
        let mut flags = self.cargo.build_provided(&request.rustc, &provided)?.flags(&provided);
        flags.push("-O".to_string());
        let (mut draft, mut executables) = (draft.clone(), Vec::new());
        while let Some(&edition) = request.editions.get(executables.len()) {
            let folder = self.folder.join(edition.to_string());
            let command = || {
                let mut command = Command::new(&request.rustc);
                command.current_dir(&folder).args(&flags);
                command
            };
            let compiler =
                Compiler { command: &command, edition, folder: &folder, codebase: self.codebase };
            let before = draft.file.text.clone();
            let executable = compiler.compile(&mut draft)?.map_err(|mismatch| mismatch.error)?;
            if draft.file.text != before && !executables.is_empty() {
                // The text has changed, so every edition has to be proven again.
                executables.clear();
            } else {
                executables.push((edition, executable));
            }
        }
        Ok(Proof { draft, executables })
    }

    pub fn needed_impls(&self) -> Result<Vec<Words>> {
        Ok(symbols::impls(self.codebase, self.cargo.build().executable()?))
    }

    /// Only looks for errors, which is quick. It does so for a debug build, which nothing else tries.
    pub fn check(&self, draft: &Draft) -> Result<Option<Mismatch>> {
        let flags = ["--emit=metadata", "-Cdebug-assertions=on"];
        Ok(self.compile_as_cargo(draft, &flags, self.codebase.crates[USER].edition)?.err())
    }

    fn compile_as_cargo(
        &self,
        draft: &Draft,
        more: &[&str],
        edition: u16,
    ) -> Result<Result<PathBuf, Mismatch>> {
        let flags = self.cargo.build().artifacts.flags(&self.provided(draft));
        let command = || {
            let mut command = self.cargo.rustc();
            command
                .args(UNOPTIMISED_FLAGS)
                .args(&flags)
                .args(more)
                .args(["--crate-name", symbols::CRATE_NAME]);
            command
        };
        let folder = &self.folder.join("witness");
        Compiler { command: &command, edition, folder, codebase: self.codebase }
            .compile(&mut draft.clone())
    }

    /// Both are built alike, by Cargo's compiler and in the solution's own edition.
    fn compare_with_cargo(&self, draft: &Draft) -> Result<Option<Mismatch>> {
        let (original, codebase) = (self.cargo.build().executable()?, self.codebase);
        let compile = |edition| self.compile_as_cargo(draft, &[], edition);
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
        }))
    }
}
