//! Dungeon Master by the book: breadth-first search, one cell at a time. It shares no code with the
//! solution, so each checks the other. With `--route` it also draws the way out.

mod route;

use itertools::{iproduct, Itertools};
use std::collections::VecDeque;
use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

/// Level, row and column.
pub type Place = [usize; 3];
pub type Dungeon = Vec<Vec<Vec<char>>>;

/// Each move, and the mark that a drawn route uses for it.
pub const MOVES: [([isize; 3], char); 6] = [
    ([-1, 0, 0], 'u'),
    ([1, 0, 0], 'd'),
    ([0, -1, 0], '^'),
    ([0, 1, 0], 'v'),
    ([0, 0, -1], '<'),
    ([0, 0, 1], '>'),
];

pub fn cell(dungeon: &Dungeon, [level, row, column]: Place) -> Option<char> {
    dungeon.get(level)?.get(row)?.get(column).copied()
}

pub fn moved(place: Place, step: [isize; 3]) -> Place {
    [0, 1, 2].map(|axis| place[axis].wrapping_add_signed(step[axis]))
}

pub fn find(dungeon: &Dungeon, symbol: char) -> Option<Place> {
    iproduct!(0..dungeon.len(), 0..dungeon[0].len(), 0..dungeon[0][0].len())
        .map(Place::from)
        .find(|&place| cell(dungeon, place) == Some(symbol))
}

/// The places from the start to the nearest exit, both included.
fn shortest_route(dungeon: &Dungeon) -> Option<Vec<Place>> {
    let (rows, columns) = (dungeon[0].len(), dungeon[0][0].len());
    let index = |[level, row, column]: Place| (level * rows + row) * columns + column;
    let start = find(dungeon, 'S')?;
    let mut came_from = vec![None; dungeon.len() * rows * columns];
    let mut queue = VecDeque::from([start]);
    while let Some(place) = queue.pop_front() {
        if cell(dungeon, place) == Some('E') {
            let mut route =
                std::iter::successors(Some(place), |&place| came_from[index(place)]).collect_vec();
            route.reverse();
            return Some(route);
        }
        for (step, _) in MOVES {
            let next = moved(place, step);
            if matches!(cell(dungeon, next), Some('.' | 'E')) && came_from[index(next)].is_none() {
                came_from[index(next)] = Some(place);
                queue.push_back(next);
            }
        }
    }
    None
}

pub fn parse(text: &str) -> Result<Vec<Dungeon>, String> {
    let numbered = text.trim_start_matches('\u{feff}').lines().zip(1..);
    let mut lines = numbered.filter(|(line, _)| !line.trim().is_empty());
    let mut dungeons = Vec::new();
    while let Some((header, first)) = lines.next() {
        let sides: Result<Vec<usize>, _> = header.split_whitespace().map(str::parse).collect();
        let (levels, rows, columns) = match sides.as_deref() {
            Ok([0, 0, 0, ..]) => break,
            Ok(&[levels @ 1..=256, rows @ 1..=256, columns @ 1..=256]) => (levels, rows, columns),
            _ => return Err(format!("line {first}: expected three numbers from 1 to 256")),
        };
        let mut read_row = |_| {
            let (line, number) = lines.next().ok_or(format!("line {first}: rows are missing"))?;
            let row = line.chars().filter(|symbol| !symbol.is_whitespace()).collect_vec();
            if row.len() != columns || !row.iter().all(|&symbol| "#.SE".contains(symbol)) {
                return Err(format!("line {number}: expected {columns} of # . S E"));
            }
            Ok(row)
        };
        let dungeon: Dungeon =
            (0..levels).map(|_| (0..rows).map(&mut read_row).collect()).try_collect()?;
        if dungeon.iter().flatten().flatten().filter(|&&symbol| symbol == 'S').count() != 1 {
            return Err(format!("line {first}: expected exactly one S"));
        }
        dungeons.push(dungeon);
    }
    Ok(dungeons)
}

pub fn solve(text: &str, draw: bool) -> Result<String, String> {
    let answer = |dungeon: &Dungeon| match shortest_route(dungeon) {
        Some(route) => {
            let drawing = if draw { route::draw(dungeon, &route) } else { String::new() };
            format!("Escaped in {} minute(s).\n{drawing}", route.len() - 1)
        }
        None => "Trapped!\n".to_string(),
    };
    Ok(parse(text)?.iter().map(answer).collect())
}

fn run() -> Result<(), Box<dyn Error>> {
    let draw = match std::env::args().skip(1).join(" ").as_str() {
        "" => false,
        "--route" => true,
        _ => return Err("the only option is --route; the dungeons go on standard input".into()),
    };
    let output = solve(&io::read_to_string(io::stdin())?, draw)?;
    Ok(io::stdout().write_all(output.as_bytes())?)
}

fn main() -> ExitCode {
    run()
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
