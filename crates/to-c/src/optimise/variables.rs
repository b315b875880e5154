//! Splits variables into their unrelated uses, and later packs them into as few as will do.

use super::liveness::{self, Liveness};
use crate::ir::{Expr, Function, Operation, Statement, Type, rename};
use crate::order::sort;
use fixedbitset::FixedBitSet;
use std::collections::HashMap;

/// Disjoint sets, each named by its least member.
#[derive(Default)]
struct Sets(Vec<usize>);

impl Sets {
    fn add(&mut self) -> usize {
        self.0.push(self.0.len());
        self.0.len() - 1
    }

    fn find(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    fn join(&mut self, first: usize, second: usize) {
        let (first, second) = (self.find(first), self.find(second));
        self.0[first.max(second)] = first.min(second);
    }
}

/// Afterwards two assignments share a variable only if some use can see both.
/// There must be no dead code.
pub fn split(function: &mut Function) {
    let liveness = Liveness::of(function);
    let (mut sets, mut kinds) = (Sets::default(), Vec::new());
    let mut fresh = |sets: &mut Sets, variable: usize| {
        kinds.push(function.variables[variable]);
        sets.add()
    };
    let parameters = function.signature.parameters.len();
    let mut at_start: Vec<HashMap<_, _>> = Vec::new();
    for live in &liveness.at_start {
        let given = if at_start.is_empty() { parameters } else { 0 };
        let variables = (0..given).chain(live.ones().filter(|&variable| variable >= given));
        at_start.push(variables.map(|variable| (variable, fresh(&mut sets, variable))).collect());
    }
    for (block, start) in function.blocks.iter_mut().zip(&at_start) {
        let mut current = start.clone();
        for statement in &mut block.statements {
            rename(statement.value_mut(), &|variable| current[&variable]);
            if let Statement::Set(variable, _) = statement {
                let new = fresh(&mut sets, *variable);
                current.insert(std::mem::replace(variable, new), new);
            }
        }
        if let Some(value) = block.exit.value_mut() {
            rename(value, &|variable| current[&variable]);
        }
        for (variable, &next) in block.exit.targets().iter().flat_map(|&target| &at_start[target]) {
            sets.join(current[variable], next);
        }
    }

    function.variables.clear();
    let mut names = Vec::new();
    for (member, &kind) in kinds.iter().enumerate() {
        let least = sets.find(member);
        names.push(if least == member { function.add_variable(kind) } else { names[least] });
    }
    function.blocks.iter_mut().for_each(|block| block.rename(&|variable| names[variable]));
}

/// Gives variables that are never live together one name, above all where one is a copy of another.
pub fn share(function: &mut Function) {
    let count = function.variables.len();
    let mut interference = interference(function);
    let mut sets = Sets((0..count).collect());
    for (target, source) in affinities(function) {
        let (target, source) = (sets.find(target), sets.find(source));
        let (kept, merged) = (target.min(source), target.max(source));
        if function.variables[kept] == function.variables[merged] && !interference[kept][merged] {
            sets.join(kept, merged);
            for other in interference[merged].ones().collect::<Vec<_>>() {
                interference[kept].insert(other);
                interference[other].insert(kept);
            }
        }
    }

    // The most used variables get their names first, so that a few names do most of the work.
    let mut weights = vec![0; count];
    function.visit(&mut |part| {
        if let Expr::Variable(variable) = part {
            weights[sets.find(*variable)] += 1;
        }
    });
    let parameters = function.signature.parameters.len();
    let mut order: Vec<_> = (0..count).filter(|&member| sets.find(member) == member).collect();
    sort(&mut order[parameters..], |&variable| -weights[variable]);
    let (mut names, mut kinds) = (vec![usize::MAX; count], Vec::<Type>::new());
    for variable in order {
        let taken: FixedBitSet = interference[variable]
            .ones()
            .filter_map(|other| Some(names[other]).filter(|&name| name != usize::MAX))
            .collect();
        let kind = function.variables[variable];
        let free = (0..kinds.len()).find(|&name| kinds[name] == kind && !taken.contains(name));
        names[variable] = free.unwrap_or(kinds.len());
        kinds.extend(free.is_none().then_some(kind));
    }
    let names: Vec<_> = (0..count).map(|variable| names[sets.find(variable)]).collect();
    function.variables = kinds;
    for block in &mut function.blocks {
        block.rename(&|variable| names[variable]);
        block.statements.retain(|statement| {
            statement.target().is_none_or(|target| *statement.value() != Expr::Variable(target))
        });
    }
}

/// For each variable, those that cannot share its name.
fn interference(function: &Function) -> Vec<FixedBitSet> {
    let count = function.variables.len();
    let liveness = Liveness::of(function);
    let mut interference = vec![FixedBitSet::with_capacity(count); count];
    let mut separate = |first: usize, second: usize| {
        if first != second {
            interference[first].insert(second);
            interference[second].insert(first);
        }
    };
    let mut given = liveness.at_start[0].clone();
    given.insert_range(..function.signature.parameters.len());
    given.ones().for_each(|first| given.ones().for_each(|second| separate(first, second)));
    for block in &function.blocks {
        let mut live = liveness.before_exit(block);
        for statement in block.statements.iter().rev() {
            if let Statement::Set(target, value) = statement {
                let others = live.ones().filter(|&other| *value != Expr::Variable(other));
                others.for_each(|other| separate(*target, other));
            }
            liveness::step_back(&mut live, statement);
        }
    }
    interference
}

/// The pairs that would gain from one name: first `a = b`, which vanishes, then `a = b + c`.
fn affinities(function: &Function) -> Vec<(usize, usize)> {
    let (mut copies, mut updates) = (Vec::new(), Vec::new());
    for statement in function.blocks.iter().flat_map(|block| &block.statements) {
        match statement {
            Statement::Set(target, Expr::Variable(source)) => copies.push((*target, *source)),
            Statement::Set(target, Expr::Apply(Operation::Binary(..), operands)) => {
                if let Expr::Variable(source) = operands[0] {
                    updates.push((*target, source));
                }
            }
            _ => {}
        }
    }
    [copies, updates].concat()
}
