//! Makes programs of sources, and never hands out a stale one.
//!
//! A build is reused only if every file that the compiler read has the same contents, and the
//! compiler and its arguments are the same. Dates play no part.

mod cargo;
mod java;
pub mod languages;
mod libraries;
mod loose_rust;
mod planner;
mod recipe;
mod slot;
mod toolchain;

use crate::source::{Kind, Target};
use crate::{Inputs, Notice, Source};
use anyhow::{Result, anyhow};
use judge_harness::{Limits, Program};
use planner::Planner;
use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// What came of building one source.
pub struct Build {
    /// `None` if it does not compile.
    program: Option<Program>,
    pub diagnostics: String,
    pub inputs: Inputs,
}

impl Build {
    fn ready(program: Program, inputs: Inputs) -> Self {
        Build { program: Some(program), diagnostics: String::new(), inputs }
    }

    /// `name` says what it is, for the error.
    pub fn compiled(&self, name: &str) -> Result<Compiled> {
        self.program.clone().map(Compiled).ok_or_else(|| anyhow!("{name} does not compile"))
    }
}

pub struct Compiled(Program);

impl Compiled {
    /// The program, set up to run within `limits`.
    pub fn within(self, limits: Limits) -> Program {
        java::within(self.0, limits)
    }
}

/// Lives for one command, or one round of `--watch`.
pub struct Builder<'a> {
    notify: &'a (dyn Fn(Notice) + Sync),
    told: Mutex<HashSet<Notice>>,
    planner: Planner,
    helpers: Mutex<HashMap<String, (Program, Inputs)>>,
    /// What the helpers asked for since the last `take_helper_inputs` were built from.
    helper_inputs: Mutex<Inputs>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Builder<'a> {
    pub fn new(notify: &'a (dyn Fn(Notice) + Sync)) -> Self {
        let (told, planner, helpers, helper_inputs) = Default::default();
        Builder { notify, told, planner, helpers, helper_inputs }
    }

    /// Passes a notice on, unless it has been before.
    pub fn tell(&self, notice: Notice) {
        if locked(&self.told).insert(notice.clone()) {
            (self.notify)(notice);
        }
    }

    pub fn warn(&self, warning: String) {
        self.tell(Notice::Warning(warning));
    }

    /// Says what will be built, so that Cargo is asked about many at once.
    pub fn expect(&self, source: &Source, debug: bool) {
        source.target().into_iter().for_each(|target| self.planner.expect(target, debug));
    }

    /// Builds what these sources depend on, and not the sources themselves.
    pub fn build_dependencies(&self, sources: &[Source]) -> Result<()> {
        self.planner.plan_all(sources.iter().filter_map(Source::target))
    }

    /// The Cargo target of a Rust source. A loose file is given a package in the cache.
    pub fn target(&self, source: &Source) -> Result<Target> {
        source
            .target()
            .map_or_else(|| loose_rust::target(&source.path()), |target| Ok(target.clone()))
    }

    /// An error means that the compiler could not be asked.
    pub fn build(&self, source: &Source, debug: bool) -> Result<Build> {
        let built = match &source.kind {
            Kind::Ready(name) => {
                // The PATH is searched once, and not for each case.
                let found = toolchain::locate(name)
                    .filter(|path| !name.contains('/') && path.is_absolute());
                Ok(Build::ready(Program::new(found.unwrap_or(name.into())), Inputs::default()))
            }
            Kind::Target(target) => self.planner.build(target, debug),
            Kind::Files(_) if loose_rust::needs_cargo(&source.path()) => {
                self.planner.build(&self.target(source)?, debug)
            }
            Kind::Files(files) => languages::build(files, debug),
        };
        judge_runner::signals::yield_to_signal();
        let mut build = built?;
        build.program = build.program.map(|mut program| {
            if !matches!(source.kind, Kind::Ready(_)) {
                program = program.with_variable("RUST_BACKTRACE", if debug { "1" } else { "0" });
            }
            let program = program.with_arguments(&source.arguments);
            source.folder.iter().fold(program, |program, folder| program.in_folder(folder))
        });
        Ok(build)
    }

    /// Builds it and shows what the compiler said.
    pub fn program(
        &self,
        name: &str,
        source: &Source,
        debug: bool,
        limits: Limits,
    ) -> Result<Program> {
        let build = self.build(source, debug)?;
        self.tell(Notice::Diagnostics(build.diagnostics.clone()));
        Ok(build.compiled(name)?.within(limits))
    }

    /// A program that serves the judging. It is built once, and its warnings are not shown.
    pub(crate) fn helper(&self, source: &Source) -> Result<Program> {
        let key = format!("{:?}", (source.path(), &source.arguments, &source.folder));
        let known = locked(&self.helpers).get(&key).cloned();
        let (program, inputs) = match known {
            Some(known) => known,
            None => {
                let build = self.build(source, false)?;
                if build.program.is_none() {
                    self.tell(Notice::Diagnostics(build.diagnostics.clone()));
                }
                let built = (
                    build.compiled(&source.name())?.within(Limits::default().relaxed()),
                    build.inputs,
                );
                locked(&self.helpers).insert(key, built.clone());
                built
            }
        };
        // A package is watched as a whole, and its unpacked files do not last.
        if !matches!(&source.kind, Kind::Files(files) if files.is_packaged) {
            locked(&self.helper_inputs).merge(&inputs);
        }
        Ok(program)
    }

    pub fn take_helper_inputs(&self) -> Inputs {
        std::mem::take(&mut locked(&self.helper_inputs))
    }
}
