//! Shorter ways to write an expression.

use crate::ir::Operation::{Binary, IsZero, Logical, Select, Signed};
use crate::ir::{Exit, Expr, Function, Operation, Statement, Type};
use std::mem::replace;

pub fn simplify(function: &mut Function) {
    function.rewrite(&mut |value| {
        while let Some(shorter) = shorten(value) {
            *value = shorter;
        }
    });
    for block in &mut function.blocks {
        for statement in &mut block.statements {
            if let Statement::Check(condition) = statement {
                *condition = truth(replace(condition, Expr::number(0)));
            }
        }
        if let Exit::Branch(condition, _) = &mut block.exit {
            *condition = truth(replace(condition, Expr::number(0)));
        }
    }
}

fn shorten(value: &Expr) -> Option<Expr> {
    use Expr::{Address, Apply, Constant};
    let Apply(operation, operands) = value else { return None };
    Some(match (operation, &operands[..]) {
        (&Binary(_, kind), _) if !kind.is_integer() => return None,
        (Binary("+", _), [value, Constant(_, 0)] | [Constant(_, 0), value]) => value.clone(),
        (&Binary("-", kind), [Constant(_, 0), value]) => {
            Operation::Negate(kind).of([value.clone()])
        }
        (&Binary("-", kind), [value, Constant(_, bits)]) => {
            Binary("+", kind).of([value.clone(), Constant(kind, bits.wrapping_neg() & kind.mask())])
        }
        (&Binary("+", kind), [Constant(_, first), Constant(_, second)]) => {
            Constant(kind, first.wrapping_add(*second) & kind.mask())
        }
        (Binary("+", _), [Address(segment, offset), Constant(_, more)])
        | (Binary("+", _), [Constant(_, more), Address(segment, offset)]) => {
            Address(*segment, offset.wrapping_add(*more))
        }
        (&Binary("+", kind), [Apply(Binary("+", _), inner), last @ Constant(..)])
            if matches!(inner[1], Constant(..) | Address(..)) =>
        {
            let sum = shorten(&Binary("+", kind).of([inner[1].clone(), last.clone()]))?;
            Binary("+", kind).of([inner[0].clone(), sum])
        }
        (Binary("==", _), [value, Constant(_, 0)]) => IsZero.of([value.clone()]),
        (IsZero, [value]) => match negate(value.clone()) {
            // Only the truth of a value would be left, and not a 0 or a 1.
            _ if matches!(value, Apply(IsZero, _)) => return None,
            Apply(IsZero, same) if same[0] == *value => return None,
            opposite if is_boolean(&opposite) => opposite,
            _ => return None,
        },
        (Select(kind), [Apply(IsZero, tested), first, second]) => {
            Select(*kind).of([tested[0].clone(), second.clone(), first.clone()])
        }
        (Select(kind), [Apply(Binary("!=", Type::I32 | Type::I64), tested), first, second])
            if matches!(tested[1], Constant(_, 0)) =>
        {
            Select(*kind).of([tested[0].clone(), first.clone(), second.clone()])
        }
        _ => return None,
    })
}

fn opposite(symbol: &str) -> Option<&'static str> {
    let pairs = [("==", "!="), ("<", ">="), (">", "<=")];
    let mut both_ways = pairs.into_iter().flat_map(|(one, other)| [(one, other), (other, one)]);
    both_ways.find(|(one, _)| *one == symbol).map(|(_, other)| other)
}

fn is_boolean(value: &Expr) -> bool {
    match value {
        Expr::Apply(Binary(symbol, _) | Signed(symbol, _), _) => opposite(symbol).is_some(),
        _ => matches!(value, Expr::Apply(IsZero | Logical(_), _)),
    }
}

/// Something that is zero just when `condition` is.
fn truth(condition: Expr) -> Expr {
    match condition {
        Expr::Apply(Binary("!=", Type::I32 | Type::I64), mut operands)
            if matches!(operands[1], Expr::Constant(_, 0)) =>
        {
            truth(operands.swap_remove(0))
        }
        Expr::Apply(IsZero, mut operands) if matches!(operands[0], Expr::Apply(IsZero, _)) => {
            negate(operands.swap_remove(0))
        }
        _ => condition,
    }
}

/// Something that is zero just when `condition` is not.
pub fn negate(condition: Expr) -> Expr {
    let Expr::Apply(operation, mut operands) = condition else { return IsZero.of([condition]) };
    match operation {
        IsZero => operands.swap_remove(0),
        Logical(symbol) => {
            let symbol = if symbol == "&&" { "||" } else { "&&" };
            Expr::Apply(Logical(symbol), operands.into_iter().map(negate).collect())
        }
        // With a NaN, a comparison and its opposite are both false.
        Binary(symbol, kind @ (Type::I32 | Type::I64)) if let Some(other) = opposite(symbol) => {
            Expr::Apply(Binary(other, kind), operands)
        }
        Signed(symbol, kind) if let Some(other) = opposite(symbol) => {
            Expr::Apply(Signed(other, kind), operands)
        }
        _ => IsZero.of([Expr::Apply(operation, operands)]),
    }
}
