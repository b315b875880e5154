//! # Step 2: from both ends
//!
//! The states and moves are those of step 1. What is new is that a step can be run backward: the
//! ghosts end on different cells and do not swap, whichever way time runs. So one search can set out
//! from the goals to meet one from the starts, and each need go only half the way.
//!
//! That saves the most in an open house, where half the way reaches a small part of the positions.
//! Where the ghosts must queue, the way is so long that half of it still reaches most of them.

#[allow(dead_code)] // Its `solve` and `main`, which these replace.
#[path = "1-breadth-first.rs"]
pub mod classic;

use self::classic::house::{self, House};
use self::classic::{Graph, Position};
use kit::search::{self, Found};
use std::process::ExitCode;

pub fn solve(house: &House) -> Option<Found<Position, usize>> {
    let graph = Graph::new(house);
    let steps = |&now: &Position| graph.steps(now);
    let search = search::numbered(graph.positions(), |&position| position);
    search.both_ends(graph.start, graph.goal, steps, steps)
}

fn main() -> ExitCode {
    kit::run(|input, output| {
        house::answer_each(input, output, |house| Some(solve(house)?.distance))
    })
}
