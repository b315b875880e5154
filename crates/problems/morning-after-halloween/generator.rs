//! Seeded houses: `generator SEED SIZE [FAMILY [COUNT]]`, with SIZE from 1 (tiny) to 100 (16 cells a
//! side). `generator --families` lists each family with a COUNT that is worth timing.

use fastrand::Rng;
use itertools::{chain, iproduct, Itertools};
use std::collections::BTreeSet;
use std::process::ExitCode;

type Place = (i32, i32);
type Floor = BTreeSet<Place>;
type Family = fn(&mut Rng, i32) -> House;

/// Each family's name, its count for benchmarks, and how to make one with a given side.
pub const FAMILIES: [(&str, usize, Family); 10] = [
    ("tree", 10, |rng, side| anywhere(tree(rng, side.max(6)), rng, 3)),
    ("loops", 10, |rng, side| anywhere(loops(rng, side.max(6)), rng, 3)),
    ("lattice", 10, |rng, side| anywhere(lattice(side.max(5)), rng, 3)),
    ("hall", 2, |rng, side| anywhere(inside(side.max(5)).collect(), rng, 3)),
    ("corridor", 10, |rng, side| reversal(rng, side, true, true)),
    ("ring", 10, |rng, side| reversal(rng, side, false, true)),
    ("jam", 10, |rng, side| reversal(rng, side, false, false)),
    ("forks", 10, forks),
    ("funnel", 2, funnel),
    // Not for benchmarks: it breaks promises of the judges that other solutions rely on.
    ("scatter", 0, scatter),
];

pub struct House {
    floor: Floor,
    /// The places of `a`, `A`, `b`, `B`, `c` and `C`, as far as there are ghosts.
    marks: Vec<Place>,
    border: i32,
}

impl House {
    pub fn text(&self) -> String {
        let span = |along: fn(&Place) -> i32| {
            1 - self.border..=self.floor.iter().map(along).max().unwrap_or(0) + self.border
        };
        let (rows, columns) = (span(|place| place.0), span(|place| place.1));
        let symbol = |place| match self.marks.iter().position(|&mark| mark == place) {
            Some(mark) => char::from(b"aAbBcC"[mark]),
            None if self.floor.contains(&place) => ' ',
            None => '#',
        };
        let line = |row| columns.clone().map(|column| symbol((row, column))).collect::<String>();
        let (width, height) = (columns.clone().count(), rows.clone().count());
        format!("{width} {height} {}\n{}\n", self.marks.len() / 2, rows.map(line).join("\n"))
    }
}

fn inside(side: i32) -> impl Iterator<Item = Place> {
    iproduct!(1..side - 1, 1..side - 1)
}

fn around((row, column): Place) -> [Place; 4] {
    [(row - 1, column), (row, column + 1), (row + 1, column), (row, column - 1)]
}

fn touching(floor: &Floor, place: Place) -> usize {
    around(place).iter().filter(|next| floor.contains(next)).count()
}

/// The walls that `fits` allows to be knocked out.
fn openings(floor: &Floor, side: i32, fits: impl Fn(&Floor, Place) -> bool) -> Vec<Place> {
    inside(side).filter(|place| !floor.contains(place) && fits(floor, *place)).collect()
}

fn is_dead_end(floor: &Floor, place: Place) -> bool {
    touching(floor, place) == 1
}

fn dig(mut floor: Floor, rng: &mut Rng, side: i32, fits: fn(&Floor, Place) -> bool) -> Floor {
    while let Some(place) = rng.choice(openings(&floor, side, fits)) {
        floor.insert(place);
    }
    floor
}

fn anywhere(floor: Floor, rng: &mut Rng, ghosts: usize) -> House {
    let mut marks = floor.iter().copied().collect_vec();
    rng.shuffle(&mut marks);
    marks.truncate(2 * ghosts.min(floor.len() / 2));
    House { floor, marks, border: 1 }
}

fn tree(rng: &mut Rng, side: i32) -> Floor {
    dig(Floor::from([(rng.i32(1..side - 1), rng.i32(1..side - 1))]), rng, side, is_dead_end)
}

/// A tree with every further wall gone that leaves one in each 2x2 block.
fn loops(rng: &mut Rng, side: i32) -> Floor {
    dig(tree(rng, side), rng, side, |floor, (row, column)| {
        let clears_block = |(other_row, other_column)| {
            let block = [(other_row, column), (row, other_column), (other_row, other_column)];
            block.iter().all(|place| floor.contains(place))
        };
        touching(floor, (row, column)) > 0
            && !iproduct!([row - 1, row + 1], [column - 1, column + 1]).any(clears_block)
    })
}

fn lattice(side: i32) -> Floor {
    inside(side).filter(|(row, column)| row % 2 == 1 || column % 2 == 1).collect()
}

/// Breaks the judges' promises: no border, open blocks, perhaps no solution.
fn scatter(rng: &mut Rng, side: i32) -> House {
    let (height, width, walls) = (rng.i32(1..side), rng.i32(2..side), rng.f64() * 0.45);
    let open = iproduct!(1..=height, 1..=width).filter(|_| rng.f64() >= walls);
    let floor = chain!(open, [(1, 1), (1, 2)]).collect();
    let ghosts = rng.usize(1..=5).min(3);
    House { border: 0, ..anywhere(floor, rng, ghosts) }
}

/// A closed corridor that never touches itself, grown by cutting stretches out and rejoining the
/// ends at random, whenever that is no shorter.
fn ring(rng: &mut Rng, side: i32) -> Vec<Place> {
    let mut ring = vec![(1, 1), (1, 2), (1, 3), (2, 3), (3, 3), (3, 2), (3, 1), (2, 1)];
    for _ in 0..side.pow(3) {
        let (turn, cut) = (rng.usize(..ring.len()), rng.usize(3..15));
        ring.rotate_left(turn);
        let mut path = ring[..ring.len().saturating_sub(cut).max(3)].to_vec();
        let mut floor: Floor = path.iter().copied().collect();
        loop {
            let is_inside =
                |&(row, column): &Place| row.min(column) > 0 && row.max(column) < side - 1;
            let mut onward = around(path[path.len() - 1]).to_vec();
            onward.retain(|place| is_inside(place) && !floor.contains(place));
            let closes =
                |&&place: &&Place| touching(&floor, place) == 2 && around(place).contains(&path[0]);
            if let Some(&last) = onward.iter().find(closes).filter(|_| path.len() + 1 >= ring.len())
            {
                ring = chain!(path.iter().copied(), [last]).collect();
            }
            onward.retain(|&place| is_dead_end(&floor, place));
            let Some(next) = rng.choice(onward) else { break };
            path.push(next);
            floor.insert(next);
        }
    }
    ring
}

/// A ring that begins beside a wall that could be an alcove, and that wall.
fn ring_with_alcove(rng: &mut Rng, side: i32) -> (Vec<Place>, Place) {
    loop {
        let mut ring = ring(rng, side.max(8));
        let alcoves = openings(&ring.iter().copied().collect(), side.max(8), is_dead_end);
        if let Some(alcove) = rng.choice(alcoves) {
            let door = ring.iter().position(|place| around(alcove).contains(place));
            ring.rotate_left(door.unwrap_or(0));
            return (ring, alcove);
        }
    }
}

/// Three ghosts in the ten cells of `stretch`, with their goals there in the opposite order.
fn reversed_marks(rng: &mut Rng, stretch: &[Place]) -> Vec<Place> {
    let mut spots = (0..stretch.len()).collect_vec();
    rng.shuffle(&mut spots);
    let (starts, goals) = (spots[..3].iter().sorted(), spots[3..6].iter().sorted().rev());
    starts.interleave(goals).map(|&spot| stretch[spot]).collect()
}

/// The ghosts must reverse their order, which only a far alcove allows.
fn reversal(rng: &mut Rng, side: i32, cut_open: bool, has_alcove: bool) -> House {
    let (mut corridor, alcove) = ring_with_alcove(rng, side);
    let mut end = corridor.len() / 2 + 5;
    if cut_open {
        corridor.rotate_right(3);
        corridor.pop();
        end = corridor.len();
    }
    let marks = reversed_marks(rng, &corridor[end - 10..end]);
    House { floor: chain!(corridor, has_alcove.then_some(alcove)).collect(), marks, border: 1 }
}

/// A corridor with, where they fit, alcoves so near its ends that only two ghosts can pass there.
/// Each pair has an easy task, and the three have to cross the house again and again.
fn forks(rng: &mut Rng, side: i32) -> House {
    let (mut corridor, alcove) = ring_with_alcove(rng, side);
    corridor.rotate_right(1);
    corridor.pop();
    let mut floor: Floor = chain!(corridor.iter().copied(), [alcove]).collect();
    while corridor.len() > 12 {
        floor.remove(&corridor[corridor.len() - 1]);
        corridor.pop();
        let beside = around(corridor[corridor.len() - 2]);
        let alcoves = openings(&floor, side.max(8), is_dead_end);
        if let Some(&alcove) = alcoves.iter().find(|place| beside.contains(place)) {
            floor.insert(alcove);
            break;
        }
    }
    let marks = reversed_marks(rng, &corridor[corridor.len() / 2 - 5..][..10]);
    House { floor, marks, border: 1 }
}

/// Three ghosts cross a hall by countless equal routes, and reach the one door together.
fn funnel(rng: &mut Rng, side: i32) -> House {
    let last = side.max(8) - 2;
    let is_open = |&(row, column): &Place| row != last - 1 || column == last;
    let floor: Floor = inside(last + 2).filter(is_open).collect();
    let mut starts = [(1, 3), (2, 2), (3, 1)];
    let mut goals = [(last, 1), (last, 2), (last, 3)];
    rng.shuffle(&mut starts);
    rng.shuffle(&mut goals);
    House { floor, marks: itertools::interleave(starts, goals).collect(), border: 1 }
}

fn generate(arguments: &[String]) -> Option<String> {
    if arguments == ["--families"] {
        let timed = FAMILIES.iter().filter(|(_, count, _)| *count > 0);
        return Some(timed.map(|(name, count, _)| format!("{name} {count}\n")).collect());
    }
    let mut rng = Rng::with_seed(arguments.first()?.parse().ok()?);
    let size: usize = arguments.get(1)?.parse().ok().filter(|size| (1..=100).contains(size))?;
    let (_, _, family) = match arguments.get(2) {
        Some(name) => *FAMILIES.iter().find(|family| family.0 == name)?,
        None if rng.bool() => FAMILIES[rng.usize(..FAMILIES.len())],
        None => *FAMILIES.last()?,
    };
    let count: usize = arguments.get(3).map_or(Ok(1), |count| count.parse()).ok()?;
    let side = 4 + size as i32 * 12 / 100;
    Some((0..count).map(|_| family(&mut rng, side).text()).join("") + "0 0 0\n")
}

fn main() -> ExitCode {
    let Some(text) = generate(&std::env::args().skip(1).collect_vec()) else {
        let names = FAMILIES.map(|family| family.0).join(", ");
        eprintln!("usage: generator SEED SIZE [FAMILY [COUNT]]\nSIZE: 1 to 100\nFAMILY: {names}");
        return ExitCode::from(2);
    };
    print!("{text}");
    ExitCode::SUCCESS
}
