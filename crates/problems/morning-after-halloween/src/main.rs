//! # The Morning after Halloween
//!
//! Three ghosts have millions of joint positions. One A* [`Search`] avoids nearly all of them:
//!
//! - **Two ghosts are a pair, and the third is a set.** Every cell where the third may be by now
//!   goes along with the pair as one bit set, and they all take their step at once.
//! - **The pair does not dawdle.** Some shortest solution has no needless waiting and no needless
//!   turning, which leaves a ghost between two forks with no choice at all: see [`Search::allow`].
//!
//! Most houses fall to a [`first_try`], guided by each ghost's own distance. For the rest, it pays
//! to find each pair's exact distances, to choose the pair well, and to search [`from_either_end`].

use itertools::{izip, Itertools};
use kit::{Agenda, Cell, Floor, Input, Output, Result, Set, Steps, Table, UNREACHABLE};
use proconio::input;
use std::mem::replace;
use std::process::ExitCode;

struct Ghost {
    start: Cell,
    goal: Cell,
    /// For each cell, the steps that it needs from there with the house to itself.
    distances: Vec<Steps>,
    /// Its goal, and the cells one or two from a fork. Elsewhere no ghost could come by for it to
    /// follow, so it has nothing to wait for.
    stops: Set,
}

impl Ghost {
    fn new(floor: &Floor, start: Cell, goal: Cell) -> Self {
        let mut stops = floor[goal].only;
        for fork in (0..floor.area()).filter(|&cell| floor[cell].is_fork()) {
            stops |= floor.spread(floor[fork].around) - floor[fork].only;
        }
        Ghost { start, goal, distances: floor.distances(goal), stops }
    }

    fn alone(&self) -> Steps {
        self.distances[self.start]
    }
}

/// For each ghost, the other two as the pair, and then itself as the third.
const CASTS: [[usize; 3]; 3] = [[1, 2, 0], [0, 2, 1], [0, 1, 2]];

fn fewest_steps(floor: &Floor, ghosts: &[Ghost]) -> Steps {
    match ghosts {
        _ if ghosts.iter().any(|ghost| ghost.alone() == UNREACHABLE) => UNREACHABLE,
        [a] => a.alone(),
        [a, b] => pair_distances(floor, a, b)[a.start * floor.area() + b.start],
        _ => first_try(floor, ghosts, PATIENCE).unwrap_or_else(|| from_either_end(floor, ghosts)),
    }
}

/// The work that the first try may do: about as much as finding the pairs' distances is.
const PATIENCE: usize = 15_000;

/// The pair is the two with the farthest to go, and takes at least as long as either does alone.
fn first_try(floor: &Floor, ghosts: &[Ghost], patience: usize) -> Option<Steps> {
    let third = ghosts.iter().map(Ghost::alone).position_min()?;
    let [a, b, c] = CASTS[third].map(|ghost| &ghosts[ghost]);
    let mut bounds = Vec::with_capacity(floor.area() * floor.area());
    for &first in &a.distances {
        bounds.extend(b.distances.iter().map(|&second| first.max(second)));
    }
    Search::new(floor, [a, b, c], &bounds, Ties::Dive).advance(patience)
}

/// Moves can be run backward, and a search that meets the hold-up early has far less to explore than
/// one that meets it late. So one from the starts races one from the goals.
fn from_either_end(floor: &Floor, ghosts: &[Ghost]) -> Steps {
    let turned =
        ghosts.iter().map(|ghost| Ghost::new(floor, ghost.goal, ghost.start)).collect_vec();
    let (ends, mut tables, mut least) = ([ghosts, &turned], Vec::new(), 0);
    for [a, b, _] in CASTS {
        let [there, back] = ends.map(|ghosts| pair_distances(floor, &ghosts[a], &ghosts[b]));
        least = least.max(there[ghosts[a].start * floor.area() + ghosts[b].start]);
        tables.push([there, back]);
    }
    if least == UNREACHABLE {
        return UNREACHABLE;
    }
    // Were the answer ten more than any pair needs, which pair would have the least time to spare?
    let spare = |there, back| usize::from((least + 10).saturating_sub(there).saturating_sub(back));
    let leeway = |[there, back]: &[Vec<_>; 2]| izip!(there, back).map(|(&a, &b)| spare(a, b)).sum();
    let third = tables.iter().map::<usize, _>(leeway).position_min().unwrap_or(0);
    race([0, 1].map(|end| {
        let cast = CASTS[third].map(|ghost| &ends[end][ghost]);
        Search::new(floor, cast, &tables[third][end], Ties::Earliest)
    }))
}

/// The two take turns. A turn rules out a whole delay, so that only one of them pays for the last,
/// which is the dearest. The farther one has fallen behind, the smaller is its share of the work.
fn race(mut racers: [Search; 2]) -> Steps {
    let mut work = [1, 1];
    loop {
        let delays = [racers[0].delay, racers[1].delay];
        let cost = |side: usize| work[side] * (2 + delays[1 - side].saturating_sub(delays[side]));
        let side = usize::from(cost(1) < cost(0));
        while racers[side].delay == delays[side] {
            work[side] += 1;
            if let Some(steps) = racers[side].advance(200) {
                return steps;
            }
        }
    }
}

/// Where a ghost that is on one of `cells` cannot go while another moves `from`, `to`: onto `to`,
/// and onto `from` if its only way there is a swap.
#[inline]
fn barred(floor: &Floor, cells: Set, from: Cell, to: Cell) -> Set {
    let is_swap = cells & floor[from].around == floor[to].only;
    floor[to].only | if is_swap { floor[from].only } else { Set::EMPTY }
}

/// For each two cells, the steps that two ghosts need from there. It is breadth-first search in
/// which, for each cell of the first, all the cells of the second step together.
fn pair_distances(floor: &Floor, first: &Ghost, second: &Ghost) -> Vec<Steps> {
    let area = floor.area();
    let mut distances = vec![UNREACHABLE; area * area];
    let (mut seen, mut reached, mut steps) = (vec![Set::EMPTY; area], vec![Set::EMPTY; area], 0);
    reached[first.goal] = floor[second.goal].only;
    while reached != seen {
        let earlier = replace(&mut seen, reached.clone());
        for a in 0..area {
            let front = seen[a] - earlier[a];
            if !front.is_empty() {
                floor.for_each(front, |b| distances[a * area + b] = steps);
                let onward = floor.spread(front);
                for &next_a in &floor[a].moves {
                    reached[next_a] |= onward - barred(floor, front, a, next_a);
                }
            }
        }
        steps += 1;
    }
    distances
}

#[derive(Clone, Copy)]
struct State {
    /// Where the pair is, and where it was a step before.
    now: [u8; 2],
    before: [u8; 2],
    /// The cells where the third may be.
    thirds: Set,
    steps: u32,
    /// How far the steps plus the bound have risen above the bound at the start.
    delay: u32,
}

/// How to rank states of equal delay, and how many ranks that takes. Any order is right. But the
/// first state to reach a position takes it, and a ghost that has stopped has the fewest moves.
#[derive(Clone, Copy)]
enum Ties {
    /// A pair at rest, and then the latest that does not stray. It runs straight through an easy house.
    Dive = 3,
    /// A pair at rest, and then the fewest steps and movers. It seldom has to come back to a pair.
    Earliest = 256,
}

struct Search<'a> {
    floor: &'a Floor,
    ghosts: [&'a Ghost; 3],
    /// For each two cells of the pair, the steps that it needs at the least.
    bounds: &'a [Steps],
    /// For each two cells of the pair, the third's cells that have come off the agenda.
    seen: Table<Set>,
    agenda: Agenda<State>,
    ties: Ties,
    /// That of the latest state, below which there is no solution.
    delay: u32,
}

impl<'a> Search<'a> {
    fn new(floor: &'a Floor, ghosts: [&'a Ghost; 3], bounds: &'a [Steps], ties: Ties) -> Self {
        let [a, b, c] = ghosts.map(|ghost| ghost.start);
        let (now, thirds) = ([a as u8, b as u8], floor[c].only);
        let start = State { now, before: [u8::MAX; 2], thirds, steps: 0, delay: 0 };
        let (seen, agenda) = (Table::new(bounds.len()), Agenda::starting_with(start));
        Search { floor, ghosts, bounds, seen, agenda, ties, delay: 0 }
    }

    /// The answer, if so much more work settles it. Each state and each move counts as one.
    fn advance(&mut self, patience: usize) -> Option<Steps> {
        let (floor, [first, second, third], mut work) = (self.floor, self.ghosts, 0);
        while work < patience {
            let Some(&state) = self.agenda.pop() else { return Some(UNREACHABLE) };
            (self.delay, work) = (state.delay, work + 1);
            let (a, b) = (state.now[0] as Cell, state.now[1] as Cell);
            let seen = self.seen.get_mut(a * floor.area() + b);
            let (new, known) = (state.thirds - *seen, state.thirds | *seen);
            if new.is_empty() {
                continue;
            }
            *seen = known;
            if a == first.goal && b == second.goal && new.meets(floor[third.goal].only) {
                return Some(state.steps as Steps);
            }
            if state.now != state.before || new.meets(floor[a].around | floor[b].around) {
                // Were only the new cells to go along, the sets would crumble into ever more pieces.
                work += self.expand(&State { thirds: known, ..state }, new);
                continue;
            }
            // A shortcut for the commonest case: the pair rests on, as it has nobody to follow.
            let thirds = floor.spread(new) - known;
            if !thirds.is_empty() {
                let (steps, delay) = (state.steps + 1, state.delay + 1);
                self.schedule(State { thirds, steps, delay, ..state }, 0);
            }
        }
        None
    }

    /// Schedules the pair's moves, and counts them. `new` is what this state has added to `seen`.
    #[inline]
    fn expand(&mut self, state: &State, new: Set) -> usize {
        let (floor, [first, second, _], mut count) = (self.floor, self.ghosts, 0);
        let (a, b, steps) = (state.now[0] as Cell, state.now[1] as Cell, state.steps + 1);
        let bound = u32::from(self.bounds[a * floor.area() + b]);
        let onward = floor.spread(state.thirds);
        for &next_a in &floor[a].moves {
            let Some(past_a) = self.allow(state, new, onward, 0, next_a) else { continue };
            for &next_b in &floor[b].moves {
                let Some(past_b) = self.allow(state, new, onward, 1, next_b) else { continue };
                count += 1;
                let index = next_a * floor.area() + next_b;
                let thirds = (past_a & past_b) - self.seen.get(index);
                if thirds.is_empty() || next_a == next_b || (next_a == b && next_b == a) {
                    continue;
                }
                let strays = |ghost: &Ghost, from, to| ghost.distances[to] > ghost.distances[from];
                let rank = match (self.ties, u32::from(next_a != a) + u32::from(next_b != b)) {
                    (_, 0) => 0,
                    (Ties::Dive, _) if strays(first, a, next_a) || strays(second, b, next_b) => 2,
                    (Ties::Dive, _) => 1,
                    (Ties::Earliest, movers) => 2 * (steps % 127) + movers,
                };
                let now = [next_a as u8, next_b as u8];
                let delay = state.delay + 1 + u32::from(self.bounds[index]) - bound;
                self.schedule(State { now, before: state.now, thirds, steps, delay }, rank);
            }
        }
        count
    }

    /// Where the third can go while one of the pair goes to `next`, unless that would be dawdling.
    #[inline(always)]
    fn allow(&self, state: &State, new: Set, onward: Set, ghost: usize, next: Cell) -> Option<Set> {
        let (floor, before) = (self.floor, state.before[ghost] as Cell);
        let (here, partner) = (state.now[ghost] as Cell, state.now[1 - ghost] as Cell);
        if next == here {
            let may_stop = self.ghosts[ghost].stops.meets(floor[here].only);
            return may_stop.then(|| onward - floor[here].only);
        }
        if next == partner || (before != here && before != next) {
            return Some(onward - barred(floor, state.thirds, here, next));
        }
        // Were it to set off into an empty cell, it could have gone earlier; were it to step back, it
        // could have stayed. So it must follow the third, which in a corridor must be following too.
        let follows = new.meets(floor[next].only)
            && (floor[next].is_fork() || floor[next].around.meets(floor[partner].only));
        follows.then(|| floor[next].around - floor[next].only - floor[here].only)
    }

    #[inline(always)]
    fn schedule(&mut self, state: State, rank: u32) {
        self.agenda.push((state.delay * self.ties as u32 + rank) as usize, state);
    }
}

/// The longest side accepted. The judges stop at 16.
const MAX_SIDE: usize = 32;
const MAX_CELLS: usize = 255;
/// Each ghost, and then its goal.
const LETTERS: &[u8; 6] = b"aAbBcC";

fn parse(input: &mut Input) -> Result<Option<(Floor, Vec<Ghost>)>> {
    let Some(header) = input.header::<3>("three numbers: width, height and ghosts")? else {
        return Ok(None);
    };
    input! { from header, width: usize, height: usize, ghosts: usize }
    if width.min(height) == 0 || width.max(height) > MAX_SIDE {
        return input.fail("a side must be from 1 to the limit of 32 cells");
    }
    if !(1..=3).contains(&ghosts) {
        return input.fail("the ghosts must number from 1 to the limit of 3");
    }
    let header_line = input.line_number();
    let (mut places, mut marks) = (Vec::new(), vec![None; 2 * ghosts]);
    for row in 0..height {
        next_row(input, width, row == 0)?;
        for (column, symbol) in izip!(0..width, input.symbols()) {
            match symbol {
                b"#" => continue,
                b" " => {}
                _ => mark(input, &mut marks, symbol, places.len())?,
            }
            if places.len() == MAX_CELLS {
                return input.fail("this house is over the limit of 255 open cells");
            }
            places.push((row, column));
        }
    }

    for (role, first) in [("ghost", 0), ("goal", 1)] {
        if let Some(index) = (first..marks.len()).step_by(2).find(|&index| marks[index].is_none()) {
            let letter = char::from(LETTERS[index]);
            return kit::fail_at(header_line, &format!("this house has no {role} '{letter}'"));
        }
    }
    let floor = Floor::new(&places);
    let ends = marks.into_iter().flatten().tuples();
    let ghosts = ends.map(|(start, goal)| Ghost::new(&floor, start, goal)).collect();
    Ok(Some((floor, ghosts)))
}

/// Moves to the next row. Spaces are cells up to the width, and padding after it.
fn next_row(input: &mut Input, width: usize, is_first: bool) -> Result<()> {
    loop {
        input.next_line("a house")?;
        let cells = izip!(1.., input.symbols())
            .filter(|&(count, symbol)| count <= width || !kit::is_space(symbol));
        match cells.last().map_or(0, |(count, _)| count) {
            found if found == width => return Ok(()),
            _ if is_first && input.is_blank() => {}
            found => {
                return input.fail(&format!("expected {width} cells in this row, found {found}"))
            }
        }
    }
}

/// Notes the cell of one of the [`LETTERS`].
fn mark(input: &Input, marks: &mut [Option<Cell>], symbol: &[u8], cell: Cell) -> Result<()> {
    let Some(index) = LETTERS.iter().position(|&letter| symbol == [letter]) else {
        return input.unknown(symbol);
    };
    let (letter, ghosts) = (char::from(LETTERS[index]), marks.len() / 2);
    match marks.get_mut(index).map(|mark| mark.replace(cell)) {
        None => input.fail(&format!("'{letter}' is beyond the header's {ghosts} ghost(s)")),
        Some(Some(_)) => input.fail(&format!("a second '{letter}'")),
        Some(None) => Ok(()),
    }
}

fn solve(input: &mut Input, output: &mut Output) -> Result<()> {
    while let Some((floor, ghosts)) = parse(input)? {
        match fewest_steps(&floor, &ghosts) {
            UNREACHABLE => writeln!(output, "-1")?,
            steps => writeln!(output, "{steps}")?,
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    kit::run(solve)
}

#[cfg(test)]
mod tests;
