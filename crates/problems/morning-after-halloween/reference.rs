//! The Morning after Halloween by the book: breadth-first search over every joint position. It
//! shares no code with the solution, so each checks the other. With `--route` it draws the steps.

mod route;

use itertools::{iproduct, Itertools};
use std::collections::VecDeque;
use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

/// Row and column.
pub type Place = (usize, usize);

pub struct House {
    pub rows: Vec<Vec<char>>,
    pub starts: Vec<Place>,
    pub goals: Vec<Place>,
}

/// Where the ghosts are after each step of a shortest solution, from the starts to the goals.
fn shortest_route(house: &House) -> Option<Vec<Vec<Place>>> {
    let all = iproduct!(0..house.rows.len(), 0..house.rows[0].len());
    let open = all.filter(|&(row, column)| house.rows[row][column] != '#').collect_vec();
    let within_a_step = |a: Place, b: Place| a.0.abs_diff(b.0) + a.1.abs_diff(b.1) <= 1;
    let moves_from = |&from| open.iter().positions(|&to| within_a_step(from, to)).collect_vec();
    let mut moves = open.iter().map(moves_from).collect_vec();

    // A missing ghost gets a cell of its own, where it is in nobody's way.
    let (mut start, mut goal) = ([0; 3], [0; 3]);
    for ghost in 0..3 {
        if ghost < house.starts.len() {
            start[ghost] = open.binary_search(&house.starts[ghost]).ok()?;
            goal[ghost] = open.binary_search(&house.goals[ghost]).ok()?;
        } else {
            (start[ghost], goal[ghost]) = (moves.len(), moves.len());
            moves.push(vec![moves.len()]);
        }
    }

    let count = moves.len();
    let index = |[a, b, c]: [usize; 3]| (a * count + b) * count + c;
    let mut came_from: Vec<Option<[u16; 3]>> = vec![None; count.pow(3)];
    let mut queue = VecDeque::from([start]);
    while let Some(now) = queue.pop_front() {
        if now == goal {
            let earlier = |&cells: &_| Some(came_from[index(cells)]?.map(usize::from));
            let places = |cells: [usize; 3]| {
                cells[..house.starts.len()].iter().map(|&cell| open[cell]).collect()
            };
            let mut route = std::iter::successors(Some(now), earlier).map(places).collect_vec();
            route.reverse();
            return Some(route);
        }
        for &a in &moves[now[0]] {
            for &b in &moves[now[1]] {
                for &c in &moves[now[2]] {
                    let next = [a, b, c];
                    let clash = |x: usize, y: usize| {
                        next[x] == next[y] || (next[x] == now[y] && next[y] == now[x])
                    };
                    let is_new = came_from[index(next)].is_none() && next != start;
                    if is_new && !clash(0, 1) && !clash(0, 2) && !clash(1, 2) {
                        came_from[index(next)] = Some(now.map(|cell| cell as u16));
                        queue.push_back(next);
                    }
                }
            }
        }
    }
    None
}

pub fn parse(text: &str) -> Result<Vec<House>, String> {
    let text = text.trim_start_matches('\u{feff}').replace('\u{a0}', " ");
    let mut lines = text.lines().zip(1..);
    let mut houses = Vec::new();
    while let Some((header, first)) = lines.find(|(line, _)| !line.trim().is_empty()) {
        let numbers: Result<Vec<usize>, _> = header.split_whitespace().map(str::parse).collect();
        let (width, height, ghosts) = match numbers.as_deref() {
            Ok([0, 0, 0, ..]) => break,
            Ok(&[width @ 1..=32, height @ 1..=32, ghosts @ 1..=3]) => (width, height, ghosts),
            _ => {
                return Err(format!("line {first}: expected two sides up to 32 and 1 to 3 ghosts"))
            }
        };
        let read_row = |_| {
            let (line, number) = lines.next().ok_or(format!("line {first}: rows are missing"))?;
            let known = |symbol| "# aAbBcC"[..2 + 2 * ghosts].contains(symbol);
            let row = line
                .get(..width)
                .filter(|row| row.chars().all(known) && line.trim_end().len() <= width);
            let row =
                row.ok_or(format!("line {number}: expected {width} walls, spaces or letters"))?;
            Ok::<_, String>(row.chars().collect())
        };
        let rows: Vec<Vec<char>> = (0..height).map(read_row).try_collect()?;
        if rows.iter().flatten().filter(|&&symbol| symbol != '#').count() > 255 {
            return Err(format!("line {first}: more than 255 open cells"));
        }
        let find = |letter| {
            let places =
                iproduct!(0..height, 0..width).filter(|&(row, column)| rows[row][column] == letter);
            places.exactly_one().map_err(|_| format!("line {first}: expected exactly one {letter}"))
        };
        let starts = "abc"[..ghosts].chars().map(find).try_collect()?;
        let goals = "ABC"[..ghosts].chars().map(find).try_collect()?;
        houses.push(House { rows, starts, goals });
    }
    Ok(houses)
}

pub fn solve(text: &str, draw: bool) -> Result<String, String> {
    let answer = |house: &House| match shortest_route(house) {
        Some(route) if draw => format!("{}\n\n{}", route.len() - 1, route::draw(house, &route)),
        Some(route) => format!("{}\n", route.len() - 1),
        None => "-1\n".to_string(),
    };
    Ok(parse(text)?.iter().map(answer).collect())
}

fn run() -> Result<(), Box<dyn Error>> {
    let draw = match std::env::args().skip(1).join(" ").as_str() {
        "" => false,
        "--route" => true,
        _ => return Err("the only option is --route; the houses go on standard input".into()),
    };
    let output = solve(&io::read_to_string(io::stdin())?, draw)?;
    Ok(io::stdout().write_all(output.as_bytes())?)
}

fn main() -> ExitCode {
    run()
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
