//! Writes a value that is used once where it is used. Variables must have been split.

use super::{algebra, liveness, variables};
use crate::ir::{Block, DEEPEST_EXPRESSION, Effect, Expr, Function, Operation, Statement};

/// How many statements ahead to look for the use.
const REACH: usize = 40;

/// Moves the values that write nothing.
pub fn values(function: &mut Function) {
    substitute(function, Effect::Reads);
}

/// Moves calls as well.
pub fn calls(function: &mut Function) {
    liveness::remove_dead_code(function);
    variables::split(function);
    substitute(function, Effect::Outside);
    algebra::simplify(function);
}

fn substitute(function: &mut Function, most: Effect) {
    let mut uses = vec![0; function.variables.len()];
    function.visit(&mut |part| {
        if let Expr::Variable(variable) = part {
            uses[*variable] += 1;
        }
    });
    for block in &mut function.blocks {
        for index in (0..block.statements.len()).rev() {
            if let Statement::Set(variable, value) = &block.statements[index]
                && uses[*variable] == 1
                && value.effect() <= most
                && let Some(user) = find_user(block, index, *variable)
            {
                let (variable, value) = (Expr::Variable(*variable), value.clone());
                user_mut(block, user).rewrite(&mut |part| {
                    if *part == variable {
                        *part = value.clone();
                    }
                });
                block.statements.remove(index);
            }
        }
    }
}

fn user_mut(block: &mut Block, position: usize) -> &mut Expr {
    block.values_mut().nth(position).expect("the position was found in this block")
}

/// The position of the value that uses the variable set at `index`, if nothing forbids the move.
fn find_user(block: &Block, index: usize, variable: usize) -> Option<usize> {
    let value = block.statements[index].value();
    let effect = value.effect();
    for (position, user) in block.values().enumerate().skip(index + 1).take(REACH) {
        if user.mentions(variable) {
            let is_shallow = depth_of(user, variable) + value.depth() <= DEEPEST_EXPRESSION;
            return (is_shallow && comes_first(user, variable, effect)).then_some(position);
        }
        let statement = block.statements.get(position)?;
        let overwrites = |target| target == variable || value.mentions(target);
        let is_check = matches!(statement, Statement::Check(_));
        if clash(effect, user.effect())
            || statement.target().is_some_and(overwrites)
            || is_check && effect >= Effect::Writes
        {
            return None;
        }
    }
    None
}

fn clash(first: Effect, second: Effect) -> bool {
    first.min(second) >= Effect::Reads && first.max(second) >= Effect::Writes
}

fn depth_of(user: &Expr, variable: usize) -> usize {
    let holder = user.operands().iter().find(|operand| operand.mentions(variable));
    holder.map_or(0, |holder| depth_of(holder, variable) + 1)
}

/// C evaluates operands in any order, and only one side of a `?:`. This says whether something with
/// that effect, put in the variable's place, still acts as if it came before all of `user`.
fn comes_first(user: &Expr, variable: usize, effect: Effect) -> bool {
    let Expr::Apply(operation, operands) = user else { return true };
    operands.iter().enumerate().all(|(position, operand)| {
        if !operand.mentions(variable) {
            return !clash(effect, operand.effect());
        }
        let is_optional = position > 0 && matches!(operation, Operation::Select(_));
        !(is_optional && effect >= Effect::Writes) && comes_first(operand, variable, effect)
    })
}
