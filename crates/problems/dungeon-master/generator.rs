//! Seeded dungeons: `generator SEED SIZE [FAMILY [COUNT]]`, with SIZE from 1 (tiny) to 100 (30 cells
//! a side). `generator --families` lists each family with a COUNT that is worth timing.

use fastrand::Rng;
use itertools::Itertools;
use std::process::ExitCode;

type Family = fn(&mut Rng, usize) -> Dungeon;

/// Each family's name, its count for benchmarks, and how to make one with a given longest side.
pub const FAMILIES: [(&str, usize, Family); 7] = [
    ("empty", 200, |rng, side| far_apart(rng, [side; 3], 0.0)),
    ("rubble", 200, |rng, side| far_apart(rng, [side; 3], 0.3)),
    // Just too much rock to get through in a few detours, and too little to keep the frontier narrow.
    ("thicket", 200, |rng, side| far_apart(rng, [side; 3], 0.5)),
    ("dense", 200, |rng, side| far_apart(rng, [side; 3], 0.6)),
    ("serpentine", 200, serpentine),
    ("tiny", 30_000, |rng, _| far_apart(rng, [3, 4, 5], 0.3)),
    // Not for benchmarks: it breaks promises of the judges that other solutions rely on.
    ("scatter", 0, scatter),
];

pub struct Dungeon {
    sides: [usize; 3],
    cells: Vec<char>,
}

impl Dungeon {
    fn random(rng: &mut Rng, sides: [usize; 3], rock: f64) -> Self {
        let cell = |_| if rng.f64() < rock { '#' } else { '.' };
        Dungeon { sides, cells: (0..sides.iter().product()).map(cell).collect() }
    }

    pub fn text(&self) -> String {
        let [levels, rows, columns] = self.sides;
        let level =
            |level: &[char]| level.chunks(columns).map(String::from_iter).join("\n") + "\n\n";
        format!(
            "{levels} {rows} {columns}\n{}",
            self.cells.chunks(rows * columns).map(level).join("")
        )
    }
}

/// The start is in the top tenth and the exit in the bottom tenth.
fn far_apart(rng: &mut Rng, sides: [usize; 3], rock: f64) -> Dungeon {
    let mut dungeon = Dungeon::random(rng, sides, rock);
    let count = dungeon.cells.len();
    dungeon.cells[rng.usize(..count.div_ceil(10))] = 'S';
    dungeon.cells[count - 1 - rng.usize(..count.div_ceil(10))] = 'E';
    dungeon
}

/// Any shape, any amount of rock, the start anywhere, and up to three exits.
fn scatter(rng: &mut Rng, side: usize) -> Dungeon {
    let (sides, rock) = ([(); 3].map(|()| rng.usize(1..=side)), rng.f64() * 0.7);
    let mut dungeon = Dungeon::random(rng, sides, rock);
    let marks = ["S", "ES", "ES", "ES", "ES", "EES", "EEES"];
    for mark in marks[rng.usize(..marks.len())].chars() {
        let cell = rng.usize(..dungeon.cells.len());
        dungeon.cells[cell] = mark;
    }
    dungeon
}

/// One corridor that winds through the whole cube, along the axes in any order.
fn serpentine(rng: &mut Rng, side: usize) -> Dungeon {
    let side = side.max(3);
    // Lays copies of a corridor two cells apart along a new axis, joined at alternate ends.
    let fold = |mut corridor: Vec<usize>, stride: usize| {
        let mut folded = Vec::new();
        for position in (0..side).step_by(2) {
            if position > 0 {
                folded.push(corridor[0] + (position - 1) * stride);
            }
            folded.extend(corridor.iter().map(|cell| cell + position * stride));
            corridor.reverse();
        }
        folded
    };
    let mut strides = [1, side, side * side];
    rng.shuffle(&mut strides);
    let line = (0..side).map(|position| position * strides[0]).collect();
    let corridor = fold(fold(line, strides[1]), strides[2]);

    let mut dungeon = Dungeon::random(rng, [side; 3], 1.0);
    corridor.iter().for_each(|&cell| dungeon.cells[cell] = '.');
    dungeon.cells[corridor[rng.usize(..side)]] = 'S';
    dungeon.cells[corridor[corridor.len() - 1 - rng.usize(..side)]] = 'E';
    dungeon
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
    let side = 2 + size * 28 / 100;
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
