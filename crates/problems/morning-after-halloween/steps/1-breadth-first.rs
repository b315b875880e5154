//! # Step 1: breadth-first search
//!
//! The classic solution. The open cells are numbered and joined into a graph, so that no time goes
//! on walls. A state is the cells of all three ghosts, and a move is a step of all three at once.
//! Every step costs the same, so breadth-first search finds the fewest.
//!
//! Three cells pack into one number, so an array can say which positions have been seen. But 150
//! cells make over three million positions, and the search visits nearly all of them.

#[path = "../src/house.rs"]
pub mod house;

use self::house::{Ghost, House};
use itertools::Itertools;
use kit::compact::Cell;
use kit::search::{self, Found};
use std::process::ExitCode;

/// The cells of the three ghosts, packed as the three digits of one number.
pub type Position = usize;

pub struct Graph {
    /// For each cell, where a ghost can be a step later: there still, or on a neighbour.
    moves: Vec<Vec<Cell>>,
    pub start: Position,
    pub goal: Position,
}

impl Graph {
    pub fn new(House { floor, ghosts }: &House) -> Graph {
        let mut moves = (0..floor.area()).map(|cell| floor[cell].moves.clone()).collect_vec();
        // A missing ghost gets a cell of its own, where it is in nobody's way.
        let mut ghosts = ghosts.clone();
        while ghosts.len() < 3 {
            let cell = moves.len();
            moves.push(vec![cell]);
            ghosts.push(Ghost { start: cell, goal: cell });
        }
        let start = pack(moves.len(), [0, 1, 2].map(|ghost| ghosts[ghost].start));
        let goal = pack(moves.len(), [0, 1, 2].map(|ghost| ghosts[ghost].goal));
        Graph { moves, start, goal }
    }

    /// Every position is a number below this.
    pub fn positions(&self) -> usize {
        self.moves.len().pow(3)
    }

    pub fn unpack(&self, position: Position) -> [Cell; 3] {
        let base = self.moves.len();
        [position / base / base, position / base % base, position % base]
    }

    /// The positions a step after this one.
    pub fn steps(&self, position: Position) -> Vec<Position> {
        let [a, b, c] = self.unpack(position);
        let mut steps = Vec::with_capacity(5 * 5 * 5);
        for &next_a in &self.moves[a] {
            for &next_b in &self.moves[b] {
                if collide((a, next_a), (b, next_b)) {
                    continue;
                }
                for &next_c in &self.moves[c] {
                    if !collide((a, next_a), (c, next_c)) && !collide((b, next_b), (c, next_c)) {
                        steps.push(pack(self.moves.len(), [next_a, next_b, next_c]));
                    }
                }
            }
        }
        steps
    }
}

fn pack(base: usize, [a, b, c]: [Cell; 3]) -> Position {
    (a * base + b) * base + c
}

/// Whether two ghosts' moves, each from a cell to a cell, end on the same one or swap.
fn collide((from, to): (Cell, Cell), (other_from, other_to): (Cell, Cell)) -> bool {
    to == other_to || (to == other_from && other_to == from)
}

pub fn solve(house: &House) -> Option<Found<Position, usize>> {
    let graph = Graph::new(house);
    let search = search::numbered(graph.positions(), |&position| position);
    search.breadth_first([graph.start], |&now| graph.steps(now), |&now| now == graph.goal)
}

fn main() -> ExitCode {
    kit::run(|input, output| {
        house::answer_each(input, output, |house| Some(solve(house)?.distance))
    })
}
