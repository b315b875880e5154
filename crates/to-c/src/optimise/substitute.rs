//! Replaces a variable that is used once or twice by its value. Variables must have been split.

use super::{Liveness, algebra, liveness, variables};
use crate::ir::{Block, DEEPEST_EXPRESSION, Effect, Expr, Function, Operation, Statement};
use fixedbitset::FixedBitSet;

/// How many statements ahead to look for the use.
const LOOK_AHEAD: usize = 40;
/// How much a move to another block may deepen an expression.
const DEEPEST_MOVE: usize = 3;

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

/// Moves values that depend on variables alone to later blocks. That undoes LLVM's hoisting of them
/// out of loops, which the C compiler does again.
pub fn across_blocks(function: &mut Function) {
    let (uses, liveness) = (count_uses(function), Liveness::of(function));
    // For each variable, what it is set to, and which variables are live when it is.
    let mut values = vec![Vec::new(); uses.len()];
    let mut live_when_set = vec![FixedBitSet::with_capacity(uses.len()); uses.len()];
    for block in &function.blocks {
        let mut live = liveness.before_exit(block);
        for statement in block.statements.iter().rev() {
            if let Statement::Set(variable, value) = statement {
                values[*variable].push(value);
                live_when_set[*variable].union_with(&live);
            }
            liveness::step_back(&mut live, statement);
        }
    }

    let (mut moved, mut is_fixed) = (vec![None; uses.len()], liveness.at_start[0].clone());
    for (variable, values) in values.iter().enumerate() {
        let &[value] = &values[..] else { continue };
        let is_short = match value {
            Expr::Variable(_) => true,
            _ => uses[variable] == 1 || uses[variable] == 2 && value.depth() <= 1,
        };
        let mut may_move = is_short && !is_fixed[variable] && value.effect() == Effect::None;
        value.each_variable(|operand| {
            may_move &= !live_when_set[operand][variable] && moved[operand].is_none();
        });
        if may_move && value.depth() <= DEEPEST_MOVE {
            value.each_variable(|operand| is_fixed.insert(operand));
            moved[variable] = Some(value.clone());
        }
    }
    function.rewrite(&mut |part| {
        if let Expr::Variable(variable) = part
            && let Some(value) = &moved[*variable]
        {
            *part = value.clone();
        }
    });
}

fn count_uses(function: &Function) -> Vec<usize> {
    let mut uses = vec![0; function.variables.len()];
    function.visit(&mut |part| {
        if let Expr::Variable(variable) = part {
            uses[*variable] += 1;
        }
    });
    uses
}

fn substitute(function: &mut Function, most: Effect) {
    let uses = count_uses(function);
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
    for (position, user) in block.values().enumerate().skip(index + 1).take(LOOK_AHEAD) {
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
