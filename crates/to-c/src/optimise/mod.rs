//! Removes what a judge never sees, and what C can say more briefly than WebAssembly.
//!
//! Until [`substitute::calls`], whatever writes is a statement's outermost operation.

mod algebra;
mod calls;
mod flow;
mod liveness;
mod recursion;
mod substitute;
mod variables;

pub use algebra::negate;
pub use calls::Reach;
pub use liveness::Liveness;

use crate::ir::{Function, Program};

pub fn optimise(program: &mut Program) {
    // Panics go first and everywhere, because most of the module is there only for them.
    flow::cut_panics(program);
    let mut changed = Reach::of(program).functions;
    while !changed.is_empty() {
        for index in changed {
            tidy(&mut program.functions[index]);
            calls::remove_unused_frame(&mut program.functions[index]);
        }
        changed = calls::trim(program);
    }
    recursion::remove(program);
    for index in Reach::of(program).functions {
        let function = &mut program.functions[index];
        flow::open_switches(function);
        tidy(function);
        for _ in 0..2 {
            substitute::across_blocks(function);
            tidy(function);
        }
        substitute::calls(function);
        variables::share(function);
        flow::simplify(function);
        flow::join_conditions(function);
        flow::lay_out(function);
    }
    calls::merge_twins(program);
}

fn tidy(function: &mut Function) {
    for _ in 0..2 {
        flow::simplify(function);
        liveness::remove_dead_code(function);
        variables::split(function);
        substitute::values(function);
        algebra::simplify(function);
    }
    flow::simplify(function);
}
