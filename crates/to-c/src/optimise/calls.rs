//! What calls what, and the parameters, results and functions that turn out not to be needed.

use super::Liveness;
use crate::ir::{Block, Exit, Expr, Function, Module, Operation};
use crate::ir::{Signature, Statement};
use fixedbitset::FixedBitSet;
use std::collections::HashMap;

/// The functions and data that the entry can reach.
#[derive(Default)]
pub struct Reachable {
    /// Those that have bodies, callees before their callers unless they form a cycle.
    pub functions: Vec<usize>,
    pub imports: Vec<usize>,
    /// The functions whose address is taken, even if nothing could call them through it.
    pub pointers: FixedBitSet,
    pub segments: FixedBitSet,
    /// What is called through a pointer.
    pub signatures: Vec<Signature>,
    seen: FixedBitSet,
}

impl Reachable {
    pub fn of(module: &Module) -> Self {
        let mut reachable = Reachable::default();
        reachable.seen.grow(module.functions.len());
        reachable.pointers.grow(module.functions.len());
        reachable.segments.grow(module.segments.len());
        reachable.add_function(module, module.entry);
        loop {
            let is_new = |&index: &usize| {
                !reachable.seen.contains(index)
                    && reachable.signatures.contains(&module.functions[index].signature)
            };
            let Some(index) = reachable.pointers.ones().find(is_new) else { return reachable };
            reachable.add_function(module, index);
        }
    }

    fn add_function(&mut self, module: &Module, index: usize) {
        let function = &module.functions[index];
        if !self.seen.put(index) {
            function.visit(&mut |part| self.add(module, part));
            if function.blocks.is_empty() { &mut self.imports } else { &mut self.functions }
                .push(index);
        }
    }

    fn add<'a>(&mut self, module: &'a Module, part: &'a Expr) {
        let mut waiting = vec![part];
        while let Some(part) = waiting.pop() {
            match part {
                Expr::Apply(Operation::Call(callee), _) => self.add_function(module, *callee),
                Expr::Apply(Operation::CallIndirect(signature), _)
                    if !self.signatures.contains(signature) =>
                {
                    self.signatures.push(signature.clone());
                }
                Expr::Pointer(function) => {
                    self.pointers.insert(*function);
                }
                Expr::Address(segment, _) if !self.segments.put(*segment) => {
                    waiting.extend(module.segments[*segment].pointers.iter().map(|(_, to)| to));
                }
                _ => {}
            }
        }
    }
}

/// Removes unused parameters and results, and calls that do nothing. Returns what it changed.
pub fn trim(module: &mut Module) -> Vec<usize> {
    let reachable = Reachable::of(module);
    let mut is_read = vec![false; module.functions.len()];
    for block in reachable.functions.iter().flat_map(|&index| &module.functions[index].blocks) {
        for statement in &block.statements {
            if let Statement::Set(_, Expr::Apply(Operation::Call(callee), _)) = statement {
                is_read[*callee] = true;
            }
        }
    }

    let mut changed = FixedBitSet::with_capacity(module.functions.len());
    let mut kept_parameters = HashMap::new();
    for &index in reachable.functions.iter().filter(|&&index| !reachable.pointers[index]) {
        let function = &mut module.functions[index];
        if !is_read[index] && function.signature.result.take().is_some() {
            let exits = function.blocks.iter_mut().map(|block| &mut block.exit);
            exits.filter(|exit| matches!(exit, Exit::Return(_))).for_each(|exit| {
                *exit = Exit::Return(None);
            });
            changed.insert(index);
        }
        let live = Liveness::of(function).at_start.swap_remove(0);
        let (kept, unused): (Vec<_>, Vec<_>) =
            (0..function.signature.parameters.len()).partition(|&parameter| live[parameter]);
        if !unused.is_empty() {
            let order = [&kept[..], &unused].concat();
            let kinds: Vec<_> = order.iter().map(|&old| function.variables[old]).collect();
            let name = |old| order.iter().position(|&moved| moved == old).unwrap_or(old);
            function.blocks.iter_mut().for_each(|block| block.rename(&name));
            function.variables[..kinds.len()].copy_from_slice(&kinds);
            function.signature.parameters = kinds[..kept.len()].to_vec();
            kept_parameters.insert(index, kept);
        }
    }

    let nothing = [Block { statements: Vec::new(), exit: Exit::Return(None) }];
    let is_empty: Vec<_> =
        module.functions.iter().map(|function| function.blocks == nothing).collect();
    for &index in &reachable.functions {
        for block in &mut module.functions[index].blocks {
            block.statements.retain_mut(|statement| {
                let Expr::Apply(Operation::Call(callee), arguments) = statement.value_mut() else {
                    return true;
                };
                if let Some(kept) = kept_parameters.get(callee) {
                    *arguments = kept.iter().map(|&position| arguments[position].clone()).collect();
                }
                if is_empty[*callee] || kept_parameters.contains_key(callee) {
                    changed.insert(index);
                }
                !is_empty[*callee]
            });
        }
    }
    changed.ones().collect()
}

/// Removes a frame whose address nothing reads: many held only a panic's arguments. This must run
/// before recursion is removed, because that gives a function several frames.
pub fn remove_unused_frame(function: &mut Function) {
    let mut statements = function.blocks.iter().flat_map(|block| &block.statements);
    let is_unused = statements
        .any(|statement| matches!(statement, Statement::Do(Expr::Apply(Operation::Enter(_), _))));
    if is_unused {
        for block in &mut function.blocks {
            block.statements.retain(|statement| {
                let value = statement.value();
                !matches!(value, Expr::Apply(Operation::Enter(_) | Operation::Leave(_), _))
            });
        }
    }
}

/// Sends the calls of identical functions to one of them.
pub fn merge_duplicates(module: &mut Module) {
    loop {
        let functions = Reachable::of(module).functions;
        let mut firsts = HashMap::new();
        let mut twins = HashMap::new();
        for &index in &functions {
            let Function { signature, variables, blocks, .. } = &module.functions[index];
            twins.insert(index, *firsts.entry((signature, variables, blocks)).or_insert(index));
        }
        let mut changed = false;
        for &index in &functions {
            module.functions[index].rewrite(&mut |part| {
                if let Expr::Apply(Operation::Call(callee), _) = part
                    && let Some(&twin) = twins.get(callee)
                {
                    changed |= std::mem::replace(callee, twin) != twin;
                }
            });
        }
        if !changed {
            return;
        }
    }
}
