//! # The Morning after Halloween
//!
//! Three ghosts have millions of joint positions, but nearly all of them are reached only by
//! dawdling. If there is a solution, there is a shortest one that keeps to two rules:
//!
//! 1. **No needless waiting.** A ghost that has stopped sets off again only into a cell that
//!    another ghost is just leaving. Were the cell empty, it could have gone a step earlier.
//! 2. **No needless turning.** A ghost steps straight back only into a cell that another ghost is
//!    just leaving. Were the cell empty, it could have stayed there.
//!
//! Whichever ghost is being followed must move too, and in a plain corridor it could do so only
//! by following the third, which has nobody left to follow. So a ghost that stops more than two
//! cells from a fork never moves again, and may stop there only on its goal. Ghosts run down
//! corridors with no choice at all, and the search branches only around forks.
//!
//! [`search`] is A* over those moves, guided by each ghost's own distance to its goal. If that is
//! slow to finish, ghosts are in each other's way, and it starts again with the exact distances of
//! each pair of ghosts.

use itertools::izip;
use proconio::input;
use proconio::source::once::OnceSource;
use proconio::source::{Readable, Source};
use std::array;
use std::cmp::Reverse;
use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};
use std::hash::{BuildHasherDefault, Hasher};
use std::io::{self, BufRead, Read, Write};
use std::mem::replace;
use std::process::ExitCode;

/// The number of an open cell.
type Cell = u8;
/// The one number that no cell has.
const NOWHERE: Cell = Cell::MAX;
/// A cell for each of three ghosts.
type Position = [Cell; 3];

type Steps = u16;
const UNREACHABLE: Steps = Steps::MAX;

struct House {
    /// For each cell, where a ghost can be a step later: the cell itself and its neighbours.
    moves: Vec<Moves>,
    starts: Vec<Cell>,
    goals: Vec<Cell>,
}

/// A list of up to five cells that needs no allocation.
#[derive(Clone, Copy, Default)]
struct Moves {
    cells: [Cell; 5],
    count: u8,
}

impl Moves {
    fn new(cells: impl Iterator<Item = Cell>) -> Self {
        let mut moves = Moves::default();
        for cell in cells {
            moves.cells[usize::from(moves.count)] = cell;
            moves.count += 1;
        }
        moves
    }

    fn iter(&self) -> impl Iterator<Item = Cell> + '_ {
        self.cells[..usize::from(self.count)].iter().copied()
    }
}

impl House {
    fn cells(&self) -> impl Iterator<Item = Cell> {
        0..self.moves.len() as Cell
    }

    fn moves(&self, cell: Cell) -> impl Iterator<Item = Cell> + '_ {
        self.moves[usize::from(cell)].iter()
    }

    /// Whether a fork lies one or two steps away, so that a ghost that stops here can go on later.
    fn is_near_fork(&self, cell: Cell) -> bool {
        let mut nearby = self.moves(cell).flat_map(|next| self.moves(next));
        nearby.any(|near| near != cell && self.moves(near).count() > 3)
    }
}

/// Whether two ghosts that move at once end on one cell or swap.
fn collide(from: [Cell; 2], to: [Cell; 2]) -> bool {
    to[0] == to[1] || (to[0] == from[1] && to[1] == from[0])
}

fn fewest_steps(house: &House) -> Option<Steps> {
    let steps = match house.starts[..] {
        [a] => distances(house, 0)[usize::from(a)],
        [a, b] => PairDistances::new(house, [0, 1]).get(a, b),
        // Finding this many positions costs about as much as the pair distances do.
        _ => three_ghosts(house, house.moves.len().pow(2) / 8),
    };
    (steps != UNREACHABLE).then_some(steps)
}

/// Ghosts can only hinder each other, so three need at least as long as any one or any two of them.
/// The first bound is tried for `patience` positions, since the second takes time to work out.
fn three_ghosts(house: &House, patience: usize) -> Steps {
    let alone = [0, 1, 2].map(|ghost| distances(house, ghost));
    let options = alone.each_ref().map(|distances| options(house, distances));
    let own = |ghost: usize, cell: Cell| alone[ghost][usize::from(cell)];
    let slowest_ghost = |[a, b, c]: Position| own(0, a).max(own(1, b)).max(own(2, c));

    search(house, &options, slowest_ghost, patience).unwrap_or_else(|| {
        let [ab, ac, bc] = [[0, 1], [0, 2], [1, 2]].map(|pair| PairDistances::new(house, pair));
        let slowest_pair = |[a, b, c]: Position| ab.get(a, b).max(ac.get(a, c)).max(bc.get(b, c));
        search(house, &options, slowest_pair, usize::MAX).expect("its patience has no end")
    })
}

/// For each cell, the steps to one ghost's goal.
type Distances = [Steps; 256];

/// Breadth-first search back from the ghost's goal, with the house to itself.
fn distances(house: &House, ghost: usize) -> Distances {
    let mut steps = [UNREACHABLE; 256];
    let mut queue = VecDeque::from([house.goals[ghost]]);
    steps[usize::from(queue[0])] = 0;
    while let Some(cell) = queue.pop_front() {
        for next in house.moves(cell) {
            if steps[usize::from(next)] == UNREACHABLE {
                steps[usize::from(next)] = steps[usize::from(cell)] + 1;
                queue.push_back(next);
            }
        }
    }
    steps
}

/// For each two cells, the steps that two ghosts need from there with the house to themselves.
struct PairDistances(Vec<Distances>);

impl PairDistances {
    /// Breadth-first search back from the goals. For each cell of the first ghost, the cells of the
    /// second are one set, and move as one.
    fn new(house: &House, ghosts: [usize; 2]) -> Self {
        let around = |cell| house.moves(cell).map(Set::of).fold(Set::EMPTY, Set::with);
        let around: Vec<Set> = house.cells().map(around).collect();
        // With both ghosts on one cell taken as done, no route goes through such a position.
        let mut done: Vec<Set> = house.cells().map(Set::of).collect();
        let mut reached = done.clone();
        let [goal_a, goal_b] = ghosts.map(|ghost| house.goals[ghost]);
        reached[usize::from(goal_a)] = Set::of(goal_a).with(Set::of(goal_b));

        let (mut steps, mut so_far) = (vec![[UNREACHABLE; 256]; done.len()], 0);
        while reached != done {
            let earlier = replace(&mut done, reached.clone());
            for (a, done, earlier, row) in izip!(house.cells(), &done, earlier, &mut steps) {
                let frontier = done.without(earlier);
                if frontier == Set::EMPTY {
                    continue;
                }
                // Where the second ghost can be a step later.
                let mut onward = Set::EMPTY;
                frontier.for_each(|b| {
                    row[b] = so_far;
                    onward = onward.with(around[b]);
                });
                // If the second ghost's only way into `a` is from `next_a`, that move is a swap.
                let beside = frontier.within(around[usize::from(a)]);
                for next_a in house.moves(a) {
                    let swap = if beside == Set::of(next_a) { Set::of(a) } else { Set::EMPTY };
                    let reached = &mut reached[usize::from(next_a)];
                    *reached = reached.with(onward.without(swap));
                }
            }
            so_far += 1;
        }
        PairDistances(steps)
    }

    fn get(&self, first: Cell, second: Cell) -> Steps {
        self.0[usize::from(first)][usize::from(second)]
    }
}

/// Some cells, as one bit for each.
#[derive(Clone, Copy, PartialEq)]
struct Set([u64; 4]);

impl Set {
    const EMPTY: Set = Set([0; 4]);

    fn of(cell: Cell) -> Set {
        Set(array::from_fn(|word| u64::from(word == usize::from(cell / 64)) << (cell % 64)))
    }

    fn with(self, other: Set) -> Set {
        Set(array::from_fn(|word| self.0[word] | other.0[word]))
    }

    fn without(self, other: Set) -> Set {
        Set(array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    fn within(self, other: Set) -> Set {
        Set(array::from_fn(|word| self.0[word] & other.0[word]))
    }

    fn for_each(self, mut visit: impl FnMut(usize)) {
        for (word, mut bits) in izip!(0.., self.0) {
            while bits != 0 {
                visit(64 * word + bits.trailing_zeros() as usize);
                bits &= bits - 1;
            }
        }
    }
}

/// The quickest way found to a position.
#[derive(Clone, Copy, PartialEq)]
struct Arrival {
    steps: Steps,
    /// Where each ghost was a step before, for the two rules. `NOWHERE` leaves a ghost free.
    before: Position,
}

impl Arrival {
    /// What is known after one more way to `position`. Equally quick ways pool their freedoms.
    fn merge(mut self, other: Arrival, position: Position) -> Arrival {
        if self.steps != other.steps {
            return if self.steps < other.steps { self } else { other };
        }
        for (ours, theirs, here) in izip!(&mut self.before, other.before, position) {
            if *ours == here {
                *ours = theirs;
            } else if theirs != here && theirs != *ours {
                *ours = NOWHERE;
            }
        }
        self
    }
}

/// A* over the moves that the rules allow, where `bound` never overestimates the steps that remain.
/// It gives up once it has found `patience` positions.
fn search(
    house: &House,
    options: &[Vec<Moves>; 3],
    bound: impl Fn(Position) -> Steps,
    patience: usize,
) -> Option<Steps> {
    let start = array::from_fn(|ghost| house.starts[ghost]);
    let mut agenda = Agenda::default();
    agenda.offer(start, Arrival { steps: 0, before: [NOWHERE; 3] }, bound(start));

    while let Some((now, Arrival { steps, before })) = agenda.next() {
        if now == house.goals[..] {
            return Some(steps);
        }
        if agenda.best.len() > patience {
            return None;
        }

        let allowed = |ghost: usize| {
            let (here, before) = (now[ghost], before[ghost]);
            // The two rules: stay or follow at any time, and otherwise only keep going.
            options[ghost][usize::from(here)]
                .iter()
                .filter(move |&next| now.contains(&next) || (before != here && before != next))
        };
        let arrival = Arrival { steps: steps + 1, before: now };
        for a in allowed(0) {
            for b in allowed(1).filter(|&b| !collide([now[0], now[1]], [a, b])) {
                for c in allowed(2) {
                    if !collide([now[0], now[2]], [a, c]) && !collide([now[1], now[2]], [b, c]) {
                        agenda.offer([a, b, c], arrival, bound([a, b, c]));
                    }
                }
            }
        }
    }
    Some(UNREACHABLE)
}

/// One ghost's moves from each cell, less the stops that would strand it. The move towards its goal
/// comes last, which makes it the first to be tried.
fn options(house: &House, distances: &Distances) -> Vec<Moves> {
    let distance = |cell: Cell| distances[usize::from(cell)];
    let from = |cell: Cell| {
        let may_stop = distance(cell) == 0 || house.is_near_fork(cell);
        let mut moves = Moves::new(house.moves(cell).filter(|&next| next != cell || may_stop));
        moves.cells[..usize::from(moves.count)].sort_by_key(|&next| Reverse(distance(next)));
        moves
    };
    house.cells().map(from).collect()
}

/// The positions to expand, by steps taken plus the bound on those to come. Among equals the latest
/// is first, so that the search dives for the goal.
#[derive(Default)]
struct Agenda {
    best: HashMap<u32, Arrival, BuildHasherDefault<Multiply>>,
    buckets: Vec<Vec<(Position, Arrival)>>,
    lowest: usize,
}

impl Agenda {
    fn offer(&mut self, position: Position, mut arrival: Arrival, bound: Steps) {
        if bound == UNREACHABLE {
            return;
        }
        match self.best.entry(key(position)) {
            Entry::Vacant(entry) => {
                entry.insert(arrival);
            }
            Entry::Occupied(mut entry) => {
                arrival = entry.get().merge(arrival, position);
                if entry.insert(arrival) == arrival {
                    return;
                }
            }
        }
        let total = usize::from(arrival.steps + bound);
        if self.buckets.len() <= total {
            self.buckets.resize(total + 1, Vec::new());
        }
        self.buckets[total].push((position, arrival));
    }

    fn next(&mut self) -> Option<(Position, Arrival)> {
        loop {
            match self.buckets.get_mut(self.lowest)?.pop() {
                None => self.lowest += 1,
                Some((position, arrival)) if self.best[&key(position)] == arrival => {
                    return Some((position, arrival))
                }
                Some(_outdone) => {}
            }
        }
    }
}

/// A position as one word, which hashes faster than three bytes.
fn key([a, b, c]: Position) -> u32 {
    u32::from_le_bytes([a, b, c, 0])
}

/// Hashes a key with one product. The standard hasher would take longer than the search.
#[derive(Default)]
struct Multiply(u64);

impl Hasher for Multiply {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |word, &byte| word << 8 | u64::from(byte));
    }

    fn finish(&self) -> u64 {
        self.0.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(26)
    }
}

/// The longest side accepted. The judges stop at 16.
const MAX_SIDE: usize = 32;
/// The longest line accepted, in bytes.
const MAX_LINE: usize = 1 << 16;

/// A header's number: `None` where proconio's own `usize` would panic.
struct Number;

impl Readable for Number {
    type Output = Option<usize>;

    fn read<R: BufRead, S: Source<R>>(source: &mut S) -> Option<usize> {
        let token = source.next_token()?;
        token.bytes().all(|byte| byte.is_ascii_digit()).then(|| token.parse().unwrap_or(usize::MAX))
    }
}

struct Reader<R> {
    input: R,
    line_number: usize,
}

impl<R: BufRead> Reader<R> {
    fn read_house(&mut self) -> Result<Option<House>, String> {
        let Some([width, height, ghosts]) = self.read_header()? else { return Ok(None) };
        let header_line = self.line_number;
        // A border of `NOWHERE` makes the outside a wall.
        let mut numbers = [[NOWHERE; MAX_SIDE + 2]; MAX_SIDE + 2];
        let mut places = Vec::new();
        let mut letters = HashMap::new();
        for (row, numbered) in izip!(1..=height, &mut numbers[1..]) {
            for (symbol, column) in self.read_row(width, row == 1)?.into_iter().zip(1..) {
                let cell = places.len() as Cell;
                match symbol {
                    '#' => continue,
                    ' ' | '\u{a0}' => {}
                    _ if !"aAbBcC".contains(symbol) => {
                        return self.fail(&format!("unknown character {symbol:?}"))
                    }
                    _ if !"aAbBcC"[..2 * ghosts].contains(symbol) => {
                        return self
                            .fail(&format!("{symbol:?} is beyond the header's {ghosts} ghost(s)"))
                    }
                    _ if letters.insert(symbol, cell).is_some() => {
                        return self.fail(&format!("a second {symbol:?}"))
                    }
                    _ => {}
                }
                if cell == NOWHERE {
                    return self
                        .fail(&format!("this house is over the limit of {NOWHERE} open cells"));
                }
                numbered[column] = cell;
                places.push((row, column));
            }
        }

        let find = |wanted: &str, role: &str| -> Result<Vec<Cell>, String> {
            let missing =
                |letter| format!("line {header_line}: this house has no {role} {letter:?}");
            let cell = |letter| letters.get(&letter).copied().ok_or_else(|| missing(letter));
            wanted[..ghosts].chars().map(cell).collect()
        };
        let moves_from = |&(row, column): &(usize, usize)| {
            let around = [
                (row, column),
                (row - 1, column),
                (row + 1, column),
                (row, column - 1),
                (row, column + 1),
            ];
            Moves::new(
                around
                    .iter()
                    .map(|&(row, column)| numbers[row][column])
                    .filter(|&cell| cell != NOWHERE),
            )
        };
        let moves = places.iter().map(moves_from).collect();
        Ok(Some(House { moves, starts: find("abc", "ghost")?, goals: find("ABC", "goal")? }))
    }

    fn read_header(&mut self) -> Result<Option<[usize; 3]>, String> {
        let Some(line) = self.next_line(|line| line.trim().is_empty())? else { return Ok(None) };
        let mut source = OnceSource::new(line.as_bytes());
        input! { from &mut source, width: Number, height: Number, ghosts: Number }
        match (width, height, ghosts, source.is_empty()) {
            (Some(0), Some(0), Some(0), _) => Ok(None),
            (Some(width @ 1..=MAX_SIDE), Some(height @ 1..=MAX_SIDE), Some(ghosts), true) => {
                match ghosts {
                    1..=3 => Ok(Some([width, height, ghosts])),
                    _ => self.fail("the ghosts must number from 1 to the limit of 3"),
                }
            }
            (Some(_), Some(_), Some(_), true) => {
                self.fail(&format!("a side must be from 1 to the limit of {MAX_SIDE} cells"))
            }
            _ if line.trim().contains('\r') => self.fail("lines must end in LF or CRLF"),
            _ => self.fail("expected three numbers: width, height and ghosts"),
        }
    }

    /// Spaces are cells up to the width, and padding after it.
    fn read_row(&mut self, width: usize, first: bool) -> Result<Vec<char>, String> {
        let Some(line) = self.next_line(|line| first && line.is_empty())? else {
            return self.fail("the input ends inside a house");
        };
        let found = line.chars().count().min(width).max(line.trim_end().chars().count());
        if found != width {
            return self.fail(&format!("expected {width} cells in this row, found {found}"));
        }
        Ok(line.chars().take(width).collect())
    }

    /// The next line that is not to be skipped, without its line end.
    fn next_line(&mut self, skip: impl Fn(&str) -> bool) -> Result<Option<String>, String> {
        loop {
            let mut bytes = Vec::new();
            self.line_number += 1;
            match self.input.by_ref().take(MAX_LINE as u64).read_until(b'\n', &mut bytes) {
                Ok(0) => return Ok(None),
                Ok(MAX_LINE) => return self.fail("this line is over the limit of 64 KiB"),
                Ok(_) if bytes.contains(&0) => {
                    return self.fail("not UTF-8 text (UTF-16, perhaps); save it as UTF-8")
                }
                Ok(_) => {}
                Err(error) => return self.fail(&error.to_string()),
            }
            // Windows may save a no-break space as its one Latin-1 byte.
            let text = String::from_utf8(bytes).unwrap_or_else(|error| {
                error.as_bytes().iter().map(|&byte| char::from(byte)).collect()
            });
            let line = text.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']);
            if !skip(line) {
                return Ok(Some(line.to_string()));
            }
        }
    }

    fn fail<T>(&self, cause: &str) -> Result<T, String> {
        Err(format!("line {}: {cause}", self.line_number))
    }
}

fn solve(input: impl BufRead, output: &mut impl Write) -> Result<(), String> {
    let mut reader = Reader { input, line_number: 0 };
    while let Some(house) = reader.read_house()? {
        let answer = fewest_steps(&house).map_or(-1, i32::from);
        writeln!(output, "{answer}").map_err(|error| error.to_string())?;
    }
    Ok(())
}

fn main() -> ExitCode {
    match solve(io::stdin().lock(), &mut io::stdout().lock()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("{message}");
            ExitCode::FAILURE
        }
    }
}

#[cfg(test)]
mod tests;
