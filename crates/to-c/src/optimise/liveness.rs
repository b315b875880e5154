//! Which variables hold a value that may still be read.

use crate::ir::{Block, Effect, Expr, Function, Statement};
use fixedbitset::FixedBitSet;

pub struct Liveness {
    /// For each block, the variables that are live as it starts.
    pub at_start: Vec<FixedBitSet>,
}

impl Liveness {
    /// A value that feeds only dead assignments is dead too.
    pub fn of(function: &Function) -> Self {
        let none = FixedBitSet::with_capacity(function.variables.len());
        let mut liveness = Liveness { at_start: vec![none; function.blocks.len()] };
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (index, block) in function.blocks.iter().enumerate().rev() {
                let mut live = liveness.before_exit(block);
                block.statements.iter().rev().for_each(|statement| step_back(&mut live, statement));
                changed |= live != liveness.at_start[index];
                liveness.at_start[index] = live;
            }
        }
        liveness
    }

    pub fn before_exit(&self, block: &Block) -> FixedBitSet {
        let mut live = FixedBitSet::with_capacity(self.at_start[0].len());
        block.exit.targets().iter().for_each(|&target| live.union_with(&self.at_start[target]));
        if let Some(value) = block.exit.value() {
            value.each_variable(|variable| live.insert(variable));
        }
        live
    }
}

fn is_needed(statement: &Statement, live: &FixedBitSet) -> bool {
    match statement {
        Statement::Set(variable, _) if live.contains(*variable) => true,
        Statement::Check(condition) => !matches!(condition, Expr::Constant(_, 0)),
        _ => statement.value().effect() >= Effect::Writes,
    }
}

/// Turns what is live after a statement into what is live before it.
pub fn step_back(live: &mut FixedBitSet, statement: &Statement) {
    if is_needed(statement, live) {
        statement.target().into_iter().for_each(|variable| live.remove(variable));
        statement.value().each_variable(|variable| live.insert(variable));
    }
}

pub fn remove_dead_code(function: &mut Function) {
    let liveness = Liveness::of(function);
    for block in &mut function.blocks {
        let mut live = liveness.before_exit(block);
        for statement in std::mem::take(&mut block.statements).into_iter().rev() {
            if is_needed(&statement, &live) {
                let statement = match statement {
                    Statement::Set(variable, value) if !live.contains(variable) => {
                        Statement::Do(value)
                    }
                    _ => statement,
                };
                step_back(&mut live, &statement);
                block.statements.push(statement);
            }
        }
        block.statements.reverse();
    }
}
