//! What calls what, and the parameters, results and functions that turn out not to be needed.

use super::Liveness;
use crate::ir::{Block, ENTER, Exit, Expr, Function, LEAVE, Operation, Program};
use crate::ir::{Signature, Statement};
use fixedbitset::FixedBitSet;
use std::collections::HashMap;

/// What running the program may need.
#[derive(Default)]
pub struct Reach {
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

impl Reach {
    pub fn of(program: &Program) -> Self {
        let mut reach = Reach::default();
        reach.seen.grow(program.functions.len());
        reach.pointers.grow(program.functions.len());
        reach.segments.grow(program.segments.len());
        reach.add_function(program, program.entry);
        loop {
            let is_new = |&index: &usize| {
                !reach.seen.contains(index)
                    && reach.signatures.contains(&program.functions[index].signature)
            };
            let Some(index) = reach.pointers.ones().find(is_new) else { return reach };
            reach.add_function(program, index);
        }
    }

    fn add_function(&mut self, program: &Program, index: usize) {
        let function = &program.functions[index];
        if !self.seen.put(index) {
            function.visit(&mut |part| self.add(program, part));
            if function.blocks.is_empty() { &mut self.imports } else { &mut self.functions }
                .push(index);
        }
    }

    fn add<'a>(&mut self, program: &'a Program, part: &'a Expr) {
        let mut waiting = vec![part];
        while let Some(part) = waiting.pop() {
            match part {
                Expr::Apply(Operation::Call(callee), _) => self.add_function(program, *callee),
                Expr::Apply(Operation::CallIndirect(signature), _)
                    if !self.signatures.contains(signature) =>
                {
                    self.signatures.push(signature.clone());
                }
                Expr::Pointer(function) => {
                    self.pointers.insert(*function);
                }
                Expr::Address(segment, _) if !self.segments.put(*segment) => {
                    waiting.extend(program.segments[*segment].pointers.iter().map(|(_, to)| to));
                }
                _ => {}
            }
        }
    }
}

/// Removes unused parameters and results, and calls that do nothing. Returns what it changed.
pub fn trim(program: &mut Program) -> Vec<usize> {
    let reach = Reach::of(program);
    let mut is_read = vec![false; program.functions.len()];
    for block in reach.functions.iter().flat_map(|&index| &program.functions[index].blocks) {
        for statement in &block.statements {
            if let Statement::Set(_, Expr::Apply(Operation::Call(callee), _)) = statement {
                is_read[*callee] = true;
            }
        }
    }

    let mut changed = FixedBitSet::with_capacity(program.functions.len());
    let mut kept_parameters = HashMap::new();
    for &index in reach.functions.iter().filter(|&&index| !reach.pointers[index]) {
        let function = &mut program.functions[index];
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
        program.functions.iter().map(|function| function.blocks == nothing).collect();
    for &index in &reach.functions {
        for block in &mut program.functions[index].blocks {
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

/// Many a frame was there only to hold a panic's arguments. The function must have no other frame,
/// as it may once recursion is removed.
pub fn remove_unused_frame(function: &mut Function) {
    let does = |statement: &Statement, wanted: Operation| matches!(statement, Statement::Do(Expr::Apply(operation, _)) if *operation == wanted);
    let mut statements = function.blocks.iter().flat_map(|block| &block.statements);
    if statements.any(|statement| does(statement, ENTER)) {
        for block in &mut function.blocks {
            block.statements.retain(|statement| !does(statement, ENTER) && !does(statement, LEAVE));
        }
    }
}

/// Sends the calls of identical functions to one of them.
pub fn merge_twins(program: &mut Program) {
    loop {
        let functions = Reach::of(program).functions;
        let mut firsts = HashMap::new();
        let mut twins = HashMap::new();
        for &index in &functions {
            let Function { signature, variables, blocks, .. } = &program.functions[index];
            twins.insert(index, *firsts.entry((signature, variables, blocks)).or_insert(index));
        }
        let mut changed = false;
        for &index in &functions {
            program.functions[index].rewrite(&mut |part| {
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
