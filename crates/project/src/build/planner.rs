//! Builds a Cargo target, asking Cargo only when something other than its own sources has changed.
//!
//! Cargo's answer is kept as a plan, and while the plan holds, a build is one run of rustc or none.

use super::cargo::{Plan, ask_cargo};
use super::slot::Slot;
use super::{Build, locked, toolchain};
use crate::store::{self, hash, name_for};
use crate::{Inputs, Target, shown};
use anyhow::{Result, anyhow, ensure};
use judge_harness::Program;
use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::sync::Mutex;

/// Cargo is first asked about this many targets, and then about as many as have been planned.
const FIRST_BATCH: usize = 16;

/// A plan, none if a library does not compile, or why Cargo could not start.
type Answer = Result<Option<Plan>, String>;

#[derive(Default)]
pub struct Planner {
    toolchains: Mutex<HashMap<PathBuf, u64>>,
    waiting: Mutex<Vec<(Target, bool)>>,
    /// By the targets' folders. It is held while Cargo runs.
    answers: Mutex<HashMap<PathBuf, Answer>>,
}

fn folder(target: &Target, debug: bool) -> PathBuf {
    let identity = name_for((&target.manifest, target.is_example, debug));
    target.store.join("programs").join(format!("{}-{identity}", target.name))
}

impl Planner {
    pub fn expect(&self, target: &Target, debug: bool) {
        locked(&self.waiting).push((target.clone(), debug));
    }

    pub fn plan_all<'a>(&self, targets: impl Iterator<Item = &'a Target>) -> Result<()> {
        let targets = Vec::from_iter(targets);
        for batch in targets.chunk_by(|a, b| a.dependencies == b.dependencies) {
            self.make_plans(batch, false)?;
        }
        Ok(())
    }

    pub fn build(&self, target: &Target, debug: bool) -> Result<Build> {
        let fix = "add that file, or move the folder out or delete it";
        ensure!(target.path.exists(), "{} is missing; {fix}", shown(&target.path));
        let Some(plan) = self.plan(target, debug)? else {
            return Ok(Build {
                program: None,
                diagnostics: String::new(),
                inputs: Inputs::default(),
            });
        };
        let key = hash((&plan.recipe, plan.toolchain, &plan.tools));
        let known = vec![target.path.clone()];
        let slot = Slot { folder: folder(target, debug), key, base: &plan.recipe.folder, known };
        let mut product = slot.fill(|products| Ok(plan.recipe.command(products)))?;
        product.inputs.merge(&plan.sources);
        let executable = product.folder.map(|folder| folder.join(plan.recipe.product()));
        // Whoever runs it from Cargo's usual place must not get an older one.
        if let Some((executable, place)) = executable.as_ref().zip(plan.usual_place)
            && fs::read(&place).ok() != fs::read(executable).ok()
        {
            let _ = fs::remove_file(&place);
            let _ = fs::copy(executable, place);
        }
        Ok(Build {
            program: executable.map(Program::new),
            diagnostics: product.diagnostics,
            inputs: product.inputs,
        })
    }

    fn toolchain(&self, target: &Target) -> u64 {
        let root = &target.workspace.root;
        *locked(&self.toolchains).entry(root.clone()).or_insert_with(|| toolchain::rust(root))
    }

    fn make_plans(&self, targets: &[&Target], debug: bool) -> Result<Vec<Option<Plan>>> {
        let plans = ask_cargo(targets, debug, self.toolchain(targets[0]))?;
        for (target, plan) in targets.iter().zip(&plans).filter(|(_, plan)| plan.is_some()) {
            let _ = store::write(&folder(target, debug).join("plan.json"), plan);
        }
        Ok(plans)
    }

    fn stored_plan(&self, target: &Target, debug: bool) -> Option<Plan> {
        store::read(&folder(target, debug).join("plan.json")).filter(|plan: &Plan| {
            !plan.has_build_script
                && plan.toolchain == self.toolchain(target)
                && [&plan.sources, &plan.tools, &plan.circumstances]
                    .iter()
                    .all(|inputs| inputs.is_current())
        })
    }

    fn plan(&self, target: &Target, debug: bool) -> Result<Option<Plan>> {
        if let Some(plan) = self.stored_plan(target, debug) {
            return Ok(Some(plan));
        }
        let mut answers = locked(&self.answers);
        if !answers.contains_key(&folder(target, debug)) {
            // Targets with other dependencies would lend each other features.
            let is_companion = |(other, is_debug): &mut (Target, bool)| {
                (*is_debug, other.dependencies, other.is_example)
                    == (debug, target.dependencies, false)
                    && !target.is_example
                    && folder(other, debug) != folder(target, debug)
                    && !answers.contains_key(&folder(other, debug))
            };
            let mut waiting = locked(&self.waiting);
            let companions = waiting.extract_if(.., is_companion).map(|(other, _)| other);
            let companions = companions
                .filter(|other| other.path.exists() && self.stored_plan(other, debug).is_none());
            let companions = Vec::from_iter(companions.take(answers.len().max(FIRST_BATCH)));
            let batch = Vec::from_iter([target].into_iter().chain(&companions));
            let plans = self.make_plans(&batch, debug).map_err(|cause| format!("{cause:#}"));
            for (index, target) in batch.iter().enumerate() {
                let answer =
                    plans.as_ref().map(|plans| plans[index].clone()).map_err(String::clone);
                answers.insert(folder(target, debug), answer);
            }
        }
        answers[&folder(target, debug)].clone().map_err(|cause| anyhow!(cause))
    }
}
