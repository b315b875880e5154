//! Simplifies the jumps between blocks.

use super::negate;
use crate::ir::{Block, DEEPEST_EXPRESSION, Effect, Exit, Expr, Function, Operation};
use crate::ir::{Module, Statement, Type};
use std::mem::{replace, take};

const MOST_TESTS: usize = 3;

/// Wherever a panic is certain to come with no input or output before it, panics at once.
pub fn cut_panics(module: &mut Module) {
    let has_io = functions_with_io(module);
    let mut panics = vec![false; module.functions.len()];
    loop {
        let mut changed = false;
        for (index, function) in module.functions.iter_mut().enumerate() {
            if !panics[index] && !function.blocks.is_empty() {
                cut(function, &has_io, &panics);
                panics[index] = function.blocks[0] == Block::default();
                changed |= panics[index];
            }
        }
        if !changed {
            return;
        }
    }
}

fn does_io(value: &Expr, has_io: &[bool]) -> bool {
    match value {
        Expr::Apply(Operation::Call(callee), _) => has_io[*callee],
        _ => value.effect() == Effect::Outside,
    }
}

/// For each function, whether it may read, print or exit.
fn functions_with_io(module: &Module) -> Vec<bool> {
    let mut has_io: Vec<_> =
        module.functions.iter().map(|function| function.blocks.is_empty()).collect();
    loop {
        let before = has_io.clone();
        for (index, function) in module.functions.iter().enumerate() {
            let mut values = function.blocks.iter().flat_map(Block::values);
            has_io[index] = has_io[index] || values.any(|value| does_io(value, &has_io));
        }
        if has_io == before {
            return has_io;
        }
    }
}

fn cut(function: &mut Function, has_io: &[bool], panics: &[bool]) {
    let is_panic = |statement: &Statement| match statement.value() {
        Expr::Apply(Operation::Call(callee), _) => panics[*callee],
        _ => false,
    };
    let mut changed = true;
    while take(&mut changed) {
        for index in (0..function.blocks.len()).rev() {
            let only_panics = |&target: &usize| function.blocks[target] == Block::default();
            let targets = function.blocks[index].exit.targets();
            let all_panic = !targets.is_empty() && targets.iter().all(only_panics);
            let block = &mut function.blocks[index];
            let call = block.statements.iter().position(is_panic);
            if all_panic || call.is_some() {
                block.statements.truncate(call.unwrap_or(usize::MAX));
                block.exit = Exit::Panic;
                changed = true;
            }
            while block.exit == Exit::Panic
                && block.statements.pop_if(|last| !does_io(last.value(), has_io)).is_some()
            {
                changed = true;
            }
        }
    }
}

pub fn simplify(function: &mut Function) {
    loop {
        let before = function.blocks.len();
        for index in 0..before {
            shorten_exit(function, index);
        }
        remove_unreachable(function);
        merge_chains(function);
        remove_unreachable(function);
        if function.blocks.len() == before {
            return;
        }
    }
}

fn shorten_exit(function: &mut Function, index: usize) {
    let mut exit = function.blocks[index].exit.clone();
    let empty_exit = |block: usize| {
        let block = &function.blocks[block];
        block.statements.is_empty().then_some(&block.exit)
    };
    for target in exit.targets_mut() {
        // Bounded, because empty blocks may form a loop.
        for _ in 0..function.blocks.len() {
            let Some(&Exit::Jump(next)) = empty_exit(*target) else { break };
            *target = next;
        }
    }
    let panics = |block: usize| empty_exit(block) == Some(&Exit::Panic);
    let mut check = None;
    let exit = match exit {
        Exit::Branch(Expr::Constant(_, bits), targets) => {
            Exit::Jump(targets[usize::from(bits == 0)])
        }
        Exit::Branch(condition, [first, second])
            if first == second && condition.effect() < Effect::Writes =>
        {
            Exit::Jump(first)
        }
        Exit::Branch(condition, [first, second]) if panics(first) => {
            check = Some(condition);
            Exit::Jump(second)
        }
        Exit::Branch(condition, [first, second]) if panics(second) => {
            check = Some(negate(condition));
            Exit::Jump(first)
        }
        Exit::Jump(target) => match empty_exit(target) {
            Some(end @ (Exit::Panic | Exit::Return(None))) => end.clone(),
            Some(end @ Exit::Return(Some(value))) if value.depth() == 0 => end.clone(),
            _ => exit,
        },
        // LLVM skips a copy or a fill of length zero. The runtime's own functions test for that.
        Exit::Branch(ref condition, [first, second]) => {
            let guards = |body: usize, after: usize, length: &Expr| {
                let Block { statements, exit } = &function.blocks[body];
                *exit == Exit::Jump(after)
                    && matches!(&statements[..], [only] if copies_or_fills(only, length))
            };
            match condition {
                Expr::Apply(Operation::IsZero, tested) if guards(second, first, &tested[0]) => {
                    Exit::Jump(second)
                }
                _ if guards(first, second, condition) => Exit::Jump(first),
                _ => exit,
            }
        }
        _ => exit,
    };
    function.blocks[index].statements.extend(check.map(Statement::Check));
    function.blocks[index].exit = exit;
}

/// Whether the statement copies or fills `length` bytes, and finds where without reading memory.
fn copies_or_fills(statement: &Statement, length: &Expr) -> bool {
    let Expr::Apply(Operation::Helper("copy_memory" | "fill_memory", ..), operands) =
        statement.value()
    else {
        return false;
    };
    operands[2] == *length && operands.iter().all(|operand| operand.effect() == Effect::None)
}

/// Writes a `switch` with few cases as tests.
pub fn open_switches(function: &mut Function) {
    let mut order = Vec::new();
    for index in 0..function.blocks.len() {
        order.push(index);
        let Exit::Switch(value, targets) = function.blocks[index].exit.clone() else { continue };
        let runs = targets.chunk_by(|first, second| first == second);
        let starts = runs.scan(0, |next, run| Some((replace(next, *next + run.len()), run)));
        let default = targets[targets.len() - 1];
        let runs: Vec<_> = starts.filter(|(_, run)| run[0] != default).collect();
        let cases: usize = runs.iter().map(|(_, run)| run.len()).sum();
        if runs.len() > MOST_TESTS.max(cases / MOST_TESTS) {
            continue;
        }
        // The value is most often a variable less the first case.
        let (value, first) = match &value {
            Expr::Apply(Operation::Binary("+", _), operands)
                if let Expr::Constant(_, bits) = operands[1] =>
            {
                (operands[0].clone(), (bits as u32).wrapping_neg())
            }
            _ => (value, 0),
        };
        let held = function.add_variable(Type::I32);
        function.blocks[index].statements.push(Statement::Set(held, value));
        let mut current = index;
        for (start, run) in runs {
            let apply = |symbol, left, right| {
                Operation::Binary(symbol, Type::I32).of([left, Expr::number(right)])
            };
            let (held, start) = (Expr::Variable(held), first.wrapping_add(start as u32));
            let test = match run.len() {
                1 => apply("==", held, start),
                length => apply("<", apply("-", held, start), length as u32),
            };
            let next = function.add_block();
            function.blocks[replace(&mut current, next)].exit = Exit::Branch(test, [run[0], next]);
            order.push(next);
        }
        function.blocks[current].exit = Exit::Jump(default);
    }
    function.arrange(&order);
}

fn remove_unreachable(function: &mut Function) {
    let mut reached = vec![false; function.blocks.len()];
    let mut waiting = vec![0];
    while let Some(block) = waiting.pop() {
        if !replace(&mut reached[block], true) {
            waiting.extend(function.blocks[block].exit.targets());
        }
    }
    let order: Vec<_> = (0..reached.len()).filter(|&block| reached[block]).collect();
    function.arrange(&order);
}

fn merge_chains(function: &mut Function) {
    let predecessors = function.predecessor_counts();
    for index in 0..function.blocks.len() {
        while let Exit::Jump(next) = function.blocks[index].exit
            && predecessors[next] == 1
        {
            let next = take(&mut function.blocks[next]);
            function.blocks[index].statements.extend(next.statements);
            function.blocks[index].exit = next.exit;
        }
    }
}

/// Joins tests that lead to the same place with `||`.
pub fn join_conditions(function: &mut Function) {
    let either = |first: &Expr, second: &Expr| {
        let joined = Operation::Logical("||").of([first.clone(), second.clone()]);
        (joined.depth() <= DEEPEST_EXPRESSION).then_some(joined)
    };
    let mut predecessors = function.predecessor_counts();
    for index in (0..function.blocks.len()).rev() {
        while let Exit::Branch(first, outer) = &function.blocks[index].exit {
            let joined = (0..2).find_map(|side| {
                let (next, shared) = (outer[side], outer[1 - side]);
                let Exit::Branch(second, inner) = &function.blocks[next].exit else { return None };
                let way = inner.iter().position(|&target| target == shared)?;
                if predecessors[next] != 1 || !function.blocks[next].statements.is_empty() {
                    return None;
                }
                let towards = |condition: &Expr, way| match way {
                    0 => condition.clone(),
                    _ => negate(condition.clone()),
                };
                let condition = either(&towards(first, 1 - side), &towards(second, way))?;
                Some((Exit::Branch(condition, [shared, inner[1 - way]]), next, shared))
            });
            let Some((exit, next, shared)) = joined else { break };
            function.blocks[index].exit = exit;
            function.blocks[next] = Block::default();
            predecessors[shared] -= 1;
        }
        function.blocks[index].statements.dedup_by(|second, first| {
            let (Statement::Check(first), Statement::Check(second)) = (first, second) else {
                return false;
            };
            either(first, second).map(|joined| *first = joined).is_some()
        });
    }
    remove_unreachable(function);
}

/// Moves a block that only one branch leads to, and that nothing follows on from, up to the branch.
/// It then needs no label.
pub fn lay_out(function: &mut Function) {
    let predecessors = function.predecessor_counts();
    let mut order: Vec<_> = (0..function.blocks.len()).collect();
    let mut position = 0;
    while position + 1 < order.len() {
        if let Exit::Branch(_, targets) = function.blocks[order[position]].exit
            && let Some(near) = targets.iter().position(|&target| target == order[position + 1])
            && predecessors[targets[1 - near]] == 1
            && let Some(from) = order.iter().position(|&block| block == targets[1 - near])
            && from > position + 1
            && let exit = &function.blocks[order[from]].exit
            && !order.get(from + 1).is_some_and(|next| exit.targets().contains(next))
        {
            order[position + 1..=from].rotate_right(1);
            position += 1;
        }
        position += 1;
    }
    function.arrange(&order);
}
