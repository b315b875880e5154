//! # The Morning after Halloween
//!
//! Three ghosts have millions of joint positions. Two searches avoid nearly all of them, and each
//! is strong where the other is weak.
//!
//! **In corridors, ghosts need not dawdle.** Some shortest solution has no needless waiting and no
//! needless turning, which leaves a ghost between two forks with no choice at all. [`hurry`] is A*
//! over the moves that are left. It also walks straight through any house where the ghosts hardly
//! meet, so it goes first, and gives up if it finds too much choice.
//!
//! **Where there is room, the slowest pair sets the pace.** The third ghost can step aside, and
//! costs them a few steps at most. [`escort`] is A* over that pair alone, guided by its exact
//! distances. Every cell where the third may be by then goes along as one bit set.

use itertools::izip;
use kit::{Agenda, Input, Output, Result, Set, Table};
use proconio::input;
use std::cmp::Ordering::{Equal, Greater, Less};
use std::mem::{replace, take};
use std::process::ExitCode;

/// The number of an open cell.
type Cell = usize;
/// A cell for each of three ghosts.
type Position = [Cell; 3];
type Steps = u16;
const UNREACHABLE: Steps = Steps::MAX;

struct House {
    /// For each cell, where a ghost can be a step later: the cell itself and its neighbours.
    moves: Vec<Vec<Cell>>,
    /// The same, as sets.
    around: Vec<Set>,
    starts: Vec<Cell>,
    goals: Vec<Cell>,
}

fn fewest_steps(house: &House) -> Steps {
    match house.starts[..] {
        [a] => distances(house, 0)[a],
        [a, b] => pair_distances(house, [0, 1])[a][b],
        _ => hurry(house, patience).unwrap_or_else(|| escort(house)),
    }
}

/// Whether two ghosts that move at once end on one cell or swap.
fn collide(from: [Cell; 2], to: [Cell; 2]) -> bool {
    to[0] == to[1] || (to[0] == from[1] && to[1] == from[0])
}

/// Where a ghost that is on one of `cells` can be a step later. Each is shown to `visit`.
fn spread(house: &House, cells: Set, mut visit: impl FnMut(Cell)) -> Set {
    let mut onward = Set::EMPTY;
    cells.for_each(|cell| {
        visit(cell);
        onward |= house.around[cell];
    });
    onward
}

/// Where that ghost cannot go while another moves `from`, `to`: onto `to`, and onto `from` if its
/// only way there is a swap.
fn barred(house: &House, cells: Set, from: Cell, to: Cell) -> Set {
    if cells.contains(to) && cells & house.around[from] == Set::of(to) {
        Set::of(to) | Set::of(from)
    } else {
        Set::of(to)
    }
}

/// For each cell, the steps that a ghost needs from there with the house to itself.
fn distances(house: &House, ghost: usize) -> Vec<Steps> {
    let mut distances = vec![UNREACHABLE; house.moves.len()];
    let (mut front, mut seen, mut steps) = (Set::of(house.goals[ghost]), Set::EMPTY, 0);
    while !front.is_empty() {
        seen |= front;
        front = spread(house, front, |cell| distances[cell] = steps) - seen;
        steps += 1;
    }
    distances
}

/// The same for two ghosts. For each cell of the first, all the cells of the second step together.
fn pair_distances(house: &House, [first, second]: [usize; 2]) -> Vec<Vec<Steps>> {
    let count = house.moves.len();
    let mut distances = vec![vec![UNREACHABLE; count]; count];
    let (mut seen, mut reached, mut steps) = (vec![Set::EMPTY; count], vec![Set::EMPTY; count], 0);
    reached[house.goals[first]] = Set::of(house.goals[second]);
    while reached != seen {
        let earlier = replace(&mut seen, reached.clone());
        for (a, row) in distances.iter_mut().enumerate() {
            let front = seen[a] - earlier[a];
            if !front.is_empty() {
                let onward = spread(house, front, |b| row[b] = steps);
                for &next_a in &house.moves[a] {
                    reached[next_a] |= onward - barred(house, front, a, next_a);
                }
            }
        }
        steps += 1;
    }
    distances
}

/// How many moves [`hurry`] may try, once the answer is known to be at least `steps`. Long answers
/// mean long corridors, where it gains the most over [`escort`].
fn patience(steps: usize) -> usize {
    1500 + steps * steps / 4
}

/// A* over the moves that do not dawdle, guided by the slowest ghost's own distance.
/// It gives no answer if it runs out of patience.
fn hurry(house: &House, patience: fn(usize) -> usize) -> Option<Steps> {
    let alone = [0, 1, 2].map(|ghost| distances(house, ghost));
    let options = alone.each_ref().map(|distances| options(house, distances));
    let bound = |[a, b, c]: Position| alone[0][a].max(alone[1][b]).max(alone[2][c]);
    let start = [0, 1, 2].map(|ghost| house.starts[ghost]);
    if bound(start) == UNREACHABLE {
        return Some(UNREACHABLE);
    }

    // A search state is where the ghosts are, and where they were a step before.
    let mut agenda = Agenda::starting_with(bound(start).into(), (start, [Cell::MAX; 3]));
    // For each position, the fewest steps to it, and a bit for each option allowed from it.
    let mut visits: Table<(Steps, [u8; 3])> = Table::default();
    let mut tried = 0;
    // A total is the steps taken plus the bound on those to come.
    while let Some((total, (now, before))) = agenda.pop() {
        let steps = total as Steps - bound(now);
        if now == house.goals[..] {
            return Some(steps);
        }
        let key = (now[0] << 16 | now[1] << 8 | now[2]) as u32;
        let (fewest, allowed) = visits.get_or_insert(key, (steps, [0; 3]));
        if steps > *fewest {
            continue;
        }
        // Equally quick ways to a position pool their moves, which are all legal in any case.
        let known = *allowed;
        for (ghost, here, before) in izip!(0.., now, before) {
            for (nth, &next) in options[ghost][here].iter().enumerate() {
                // A ghost may stay, follow or keep going. But were it to set off into an empty
                // cell, it could have gone earlier; were it to step back, it could have stayed.
                let is_brisk = now.contains(&next) || (before != here && before != next);
                allowed[ghost] |= u8::from(is_brisk) << nth;
            }
        }
        if *allowed == known {
            continue;
        }

        let moves = |ghost: usize| {
            let (all, bits) = (options[ghost][now[ghost]].iter().enumerate(), allowed[ghost]);
            all.filter_map(move |(nth, &next)| (bits >> nth & 1 != 0).then_some(next))
        };
        for a in moves(0) {
            for b in moves(1).filter(|&b| !collide([now[0], now[1]], [a, b])) {
                for c in moves(2) {
                    if !collide([now[0], now[2]], [a, c]) && !collide([now[1], now[2]], [b, c]) {
                        agenda.push((steps + 1 + bound([a, b, c])).into(), ([a, b, c], now));
                        tried += 1;
                    }
                }
            }
        }
        if tried > patience(total) {
            return None;
        }
    }
    Some(UNREACHABLE)
}

/// One ghost's moves from each cell. Far from a fork no ghost could come by for it to follow, so it
/// stops there only on its goal. The moves towards the goal come last, to be tried first.
fn options(house: &House, distances: &[Steps]) -> Vec<Vec<Cell>> {
    let from = |(here, moves): (Cell, &Vec<Cell>)| {
        let mut nearby = moves.iter().flat_map(|&next| &house.moves[next]);
        let is_near_fork = nearby.any(|&near| near != here && house.moves[near].len() > 3);
        let mut options = Vec::with_capacity(moves.len());
        for order in [Greater, Equal, Less] {
            let leads = |&&next: &&Cell| distances[next].cmp(&distances[here]) == order;
            if order != Equal || is_near_fork || distances[here] == 0 {
                options.extend(moves.iter().filter(leads));
            }
        }
        options
    };
    house.moves.iter().enumerate().map(from).collect()
}

/// What [`escort`] knows of the third ghost while the pair is on two given cells.
#[derive(Default)]
struct Third {
    seen: Set,
    /// The cells that are on the agenda, by their total modulo 3. A step adds 0, 1 or 2 to a total.
    waiting: [Set; 3],
}

/// A* over the slowest pair's cells, guided by its distances, with the third ghost's cells as a set.
fn escort(house: &House) -> Steps {
    let (mut ghosts, mut pair, mut least) = ([0; 3], Vec::new(), 0);
    for [a, b, c] in [[0, 1, 2], [0, 2, 1], [1, 2, 0]] {
        let distances = pair_distances(house, [a, b]);
        match distances[house.starts[a]][house.starts[b]] {
            UNREACHABLE => return UNREACHABLE,
            steps if steps >= least => (ghosts, pair, least) = ([a, b, c], distances, steps),
            _ => {}
        }
    }
    let [a, b, c] = ghosts.map(|ghost| house.starts[ghost]);
    let [goal_a, goal_b, goal_c] = ghosts.map(|ghost| house.goals[ghost]);

    // Few pairs of cells are ever reached, so each gets its memory only then.
    let count = pair.len();
    let mut thirds: Vec<Option<Box<Third>>> = Vec::new();
    thirds.resize_with(count * count, || None);
    let first = thirds[a * count + b].get_or_insert_with(Box::default);
    first.waiting[usize::from(least % 3)] = Set::of(c);
    let mut agenda = Agenda::starting_with(least.into(), [a, b]);
    while let Some((total, [a, b])) = agenda.pop() {
        let third = thirds[a * count + b].get_or_insert_with(Box::default);
        let front = take(&mut third.waiting[total % 3]) - third.seen;
        third.seen |= front;
        if [a, b] == [goal_a, goal_b] && front.contains(goal_c) {
            return total as Steps;
        } else if front.is_empty() {
            continue;
        }
        let (steps, onward) = (total - usize::from(pair[a][b]), spread(house, front, |_| {}));
        // Where the third can go, for each move of `b`.
        let mut past_b = [Set::EMPTY; 5];
        for (cells, &next_b) in izip!(&mut past_b, &house.moves[b]) {
            *cells = onward - barred(house, front, b, next_b);
        }
        for &next_a in &house.moves[a] {
            let barred = barred(house, front, a, next_a);
            let (thirds, pair) = (&mut thirds[next_a * count..], &pair[next_a][..]);
            for (&cells, &next_b) in izip!(&past_b, &house.moves[b]) {
                let third = thirds[next_b].get_or_insert_with(Box::default);
                let new = cells - barred - third.seen;
                if !new.is_empty() && !collide([a, b], [next_a, next_b]) {
                    let total = steps + 1 + usize::from(pair[next_b]);
                    if third.waiting[total % 3].is_empty() {
                        agenda.push(total, [next_a, next_b]);
                    }
                    third.waiting[total % 3] |= new;
                }
            }
        }
    }
    UNREACHABLE
}

/// The longest side accepted. The judges stop at 16.
const MAX_SIDE: usize = 32;
const MAX_CELLS: usize = 255;
/// Each ghost, and then its goal.
const LETTERS: &[u8; 6] = b"aAbBcC";

fn parse(input: &mut Input) -> Result<Option<House>> {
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
    let mut moves: Vec<Vec<Cell>> = Vec::new();
    let mut marks = vec![None; 2 * ghosts];
    // The latest cell of each column, after a column of wall.
    let mut latest = [None; MAX_SIDE + 1];
    for row in 0..height {
        next_row(input, width, row == 0)?;
        for (column, symbol) in izip!(1..=width, input.symbols()) {
            let cell = moves.len();
            match symbol {
                b"#" => {
                    latest[column] = None;
                    continue;
                }
                b" " => {}
                _ => mark(input, &mut marks, symbol, cell)?,
            }
            if cell == MAX_CELLS {
                return input.fail("this house is over the limit of 255 open cells");
            }
            moves.push(vec![cell]);
            let (left, above) = (latest[column - 1], latest[column].replace(cell));
            for &neighbour in [left, above].iter().flatten() {
                moves[cell].push(neighbour);
                moves[neighbour].push(cell);
            }
        }
    }

    let find = |role: &str, first: usize| {
        let mut cells = Vec::new();
        for index in (0..ghosts).map(|ghost| first + 2 * ghost) {
            let letter = char::from(LETTERS[index]);
            let missing =
                || kit::fail_at(header_line, &format!("this house has no {role} '{letter}'"));
            cells.push(marks[index].map_or_else(missing, Ok)?);
        }
        Result::Ok(cells)
    };
    let (starts, goals) = (find("ghost", 0)?, find("goal", 1)?);
    let as_set =
        |cells: &Vec<Cell>| cells.iter().fold(Set::EMPTY, |set, &cell| set | Set::of(cell));
    Ok(Some(House { around: moves.iter().map(as_set).collect(), moves, starts, goals }))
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
    while let Some(house) = parse(input)? {
        match fewest_steps(&house) {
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
