//! # Dungeon Master
//!
//! In an open dungeon, count detours, not steps. Call the three directions that lead from the start
//! to the exit *forward*. Every move backward has to be made good, so a route's length is
//!
//! ```text
//! the distance with no rock in the way + 2 × its moves backward
//! ```
//!
//! With each row held as a bit mask, one pass over the rows finds every cell that one more such
//! detour reaches, and one subtraction runs along all the corridors of a row. That takes a pass or
//! two where breadth-first search would visit every cell: see [`sweep`].
//!
//! A cramped dungeon needs many detours, but there breadth-first search is cheap, because its
//! frontier is narrow. It is narrower still when grown from both ends: see [`meet`].

use itertools::{chain, izip, Itertools};
use proconio::input;
use proconio::source::once::OnceSource;
use proconio::source::{Readable, Source};
use std::array;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::mem::swap;
use std::process::ExitCode;

/// A set of cells in one row: bit `c` stands for column `c`.
type Mask = u64;

/// Some cells of the row at `index` in [`Dungeon::open`].
#[derive(Clone, Copy, Default)]
struct Cells {
    index: usize,
    mask: Mask,
}

#[derive(Default)]
struct Dungeon {
    levels: usize,
    rows: usize,
    /// The open cells of each row. A level of rock lies above and below the dungeon, and a row of
    /// rock on either side of each level, so that no move needs a test for the edge.
    open: Vec<Mask>,
    start: Cells,
    exits: Vec<Cells>,
}

impl Dungeon {
    /// How far apart in `open` a row and the one below it are.
    fn stride(&self) -> usize {
        self.rows + 2
    }
}

/// Past this many detours, breadth-first search is the cheaper way.
const MAX_DETOURS: usize = 3;

/// The fewest minutes to an exit. `queue` is only memory, kept from one dungeon to the next.
fn escape(dungeon: &Dungeon, queue: &mut Vec<Visit>) -> Option<usize> {
    // With several exits, no direction is forward.
    let swept = match dungeon.exits[..] {
        [exit] => sweep(dungeon, exit, MAX_DETOURS),
        _ => None,
    };
    swept.or_else(|| meet(dungeon, queue))
}

/// The shortest route to `exit`, if it makes at most `max_detours` moves backward.
fn sweep(dungeon: &Dungeon, exit: Cells, max_detours: usize) -> Option<usize> {
    // A route is as long one way as the other, so let it run towards the high bits, as borrows do.
    let (mut from, mut to) = (dungeon.start, exit);
    if from.mask > to.mask {
        swap(&mut from, &mut to);
    }
    let stride = dungeon.stride();
    let levels = Axis::new(from.index / stride, to.index / stride, dungeon.levels);
    let rows = Axis::new(from.index % stride, to.index % stride, dungeon.rows);
    let straight = levels.distance + rows.distance + (to.mask / from.mask).ilog2() as usize;

    let mut reached = vec![0; dungeon.open.len()];
    reached[from.index] = from.mask;
    for detours in 0..=max_detours {
        let mut entered = false;
        for level in levels.forward() {
            let (mut row_behind, mut any) = (0, 0);
            for row in rows.forward() {
                let index = level * stride + row;
                // Rows behind are already of this pass, and moving on from them is free.
                let mut seeds = reached[index] | reached[levels.behind(level) * stride + row];
                // Rows ahead are still of the last pass: moving back from them is one more detour.
                if detours > 0 {
                    seeds |= reached[index] >> 1
                        | reached[level * stride + rows.ahead(row)]
                        | reached[levels.ahead(level) * stride + row];
                }
                row_behind = run_forward(seeds | row_behind, dungeon.open[index]);
                reached[index] = row_behind;
                any |= row_behind;
            }
            // No route skips a level.
            if entered && any == 0 {
                break;
            }
            entered = any != 0;
        }
        if reached[to.index] & to.mask != 0 {
            return Some(straight + 2 * detours);
        }
    }
    None
}

/// The open `seeds` and the cells after them, up to the next rock. Subtracting a seed from the rock
/// borrows from that next rock, which sets every bit in between.
fn run_forward(seeds: Mask, open: Mask) -> Mask {
    ((!open).wrapping_sub(seeds & open) | seeds) & open
}

/// The levels or the rows, numbered from 1, and which way along them is forward.
#[derive(Clone, Copy)]
struct Axis {
    length: usize,
    distance: usize,
    step: isize,
}

impl Axis {
    fn new(from: usize, to: usize, length: usize) -> Self {
        Axis { length, distance: from.abs_diff(to), step: if from <= to { 1 } else { -1 } }
    }

    fn forward(self) -> impl Iterator<Item = usize> {
        let first = if self.step > 0 { 1 } else { self.length };
        (0..self.length as isize).map(move |count| first.wrapping_add_signed(count * self.step))
    }

    fn ahead(self, position: usize) -> usize {
        position.wrapping_add_signed(self.step)
    }

    fn behind(self, position: usize) -> usize {
        position.wrapping_add_signed(-self.step)
    }
}

/// Cells that one side of [`meet`] has reached, as (slot, turn, mask).
///
/// The slot is twice the row's index, plus 1 on the exits' side. The sides move in turn, and the
/// turn in which these cells move on is also the number of steps that both sides have then taken.
/// It is a tuple because a zeroed list of those costs nothing until it is used.
type Visit = (u32, u32, Mask);

/// Breadth-first search from the start and from all the exits, until the two sides meet.
fn meet(dungeon: &Dungeon, queue: &mut Vec<Visit>) -> Option<usize> {
    // Slot by slot, the open cells that a side has yet to reach.
    let mut unseen = dungeon.open.iter().flat_map(|&open| [open; 2]).collect_vec();
    let most_visits = unseen.len() * Mask::BITS as usize;
    if queue.len() < most_visits {
        *queue = vec![(0, 0, 0); most_visits];
    }
    let (queue, mut head, mut tail) = (&mut queue[..], 0, 0);
    for &Cells { index, mask } in chain!([&dungeon.start], &dungeon.exits) {
        let side = usize::from(tail > 0);
        unseen[2 * index + side] ^= mask;
        queue[tail] = ((2 * index + side) as u32, side as u32, mask);
        tail += 1;
    }

    let (stride, mut last_turn) = (2 * dungeon.stride(), 0);
    while head < tail {
        let (slot, turn, mask) = queue[head];
        let slot = slot as usize;
        if mask & !unseen[slot ^ 1] != 0 {
            return Some(turn as usize);
        }
        // A side that has missed its turn is walled in.
        if turn > last_turn + 1 {
            break;
        }
        let mut enter = |slot: usize, mask: Mask| {
            let mask = mask & unseen[slot];
            if mask != 0 {
                unseen[slot] ^= mask;
                queue[tail] = (slot as u32, turn + 2, mask);
                tail += 1;
            }
        };
        enter(slot, mask << 1 | mask >> 1);
        enter(slot - 2, mask);
        enter(slot + 2, mask);
        enter(slot - stride, mask);
        enter(slot + stride, mask);
        (head, last_turn) = (head + 1, turn);
    }
    None
}

/// The most levels, rows and columns accepted. The judges stop at 30.
const MAX_SIDES: [usize; 3] = [256, 256, Mask::BITS as usize];
/// The longest line accepted, in bytes, and the size of the input buffer.
const MAX_LINE: usize = 1 << 16;
/// How many bytes the fast path looks at: a row of the judges' size and its line end.
const WINDOW: usize = 32;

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
    input: BufReader<R>,
    line: String,
    line_number: usize,
}

impl<R: Read> Reader<R> {
    fn new(input: R) -> Self {
        let input = BufReader::with_capacity(MAX_LINE, input);
        Reader { input, line: String::new(), line_number: 0 }
    }

    fn read_dungeon(&mut self) -> Result<Option<Dungeon>, String> {
        let Some([levels, rows, columns]) = self.read_header()? else { return Ok(None) };
        let header_line = self.line_number;
        let mut dungeon = Dungeon { levels, rows, ..Dungeon::default() };
        dungeon.open = vec![0; (levels + 2) * dungeon.stride()];
        for level in 1..=levels {
            self.skip_empty_line();
            let first = level * dungeon.stride() + 1;
            let (mut index, end) = (first, first + rows);
            loop {
                index += self.read_plain_rows(&mut dungeon.open[index..end], columns);
                if index == end {
                    break;
                }
                if !self.next_line(index == first)? {
                    return self.fail("the input ends inside a dungeon");
                }
                self.parse_row(&mut dungeon, index, columns)?;
                index += 1;
            }
        }
        self.skip_empty_line();
        if dungeon.start.mask == 0 {
            return Err(format!("line {header_line}: this dungeon has no S"));
        }
        Ok(Some(dungeon))
    }

    fn read_header(&mut self) -> Result<Option<[usize; 3]>, String> {
        if !self.next_line(true)? {
            return Ok(None);
        }
        let mut source = OnceSource::new(self.line.as_bytes());
        input! { from &mut source, levels: Number, rows: Number, columns: Number }
        let sides = match (levels, rows, columns, source.is_empty()) {
            (Some(0), Some(0), Some(0), _) => return Ok(None),
            (Some(levels), Some(rows), Some(columns), true) => [levels, rows, columns],
            _ if self.line.trim().contains('\r') => {
                return self.fail("lines must end in LF or CRLF")
            }
            _ => return self.fail("expected three numbers: levels, rows and columns"),
        };
        for (side, limit, name) in izip!(sides, MAX_SIDES, ["levels", "rows", "columns"]) {
            if side == 0 || side > limit {
                return self
                    .fail(&format!("the {name} must number from 1 to the limit of {limit}"));
            }
        }
        Ok(Some(sides))
    }

    /// The fast path: fills `rows` while they hold nothing but `.` and `#`, and says how many did.
    fn read_plain_rows(&mut self, rows: &mut [Mask], columns: usize) -> usize {
        if columns > WINDOW - 2 {
            return 0;
        }
        let in_row = array::from_fn(|column| if column < columns { 0xff } else { 0 });
        let (text, mut used, mut count) = (self.input.buffer(), 0, 0);
        for row in rows {
            let Some(window) = text[used..].first_chunk() else { break };
            let Some(open) = plain_row(window, &in_row) else { break };
            used += match window[columns..] {
                [b'\n', ..] => columns + 1,
                [b'\r', b'\n', ..] => columns + 2,
                _ => break,
            };
            *row = open;
            count += 1;
        }
        self.input.consume(used);
        self.line_number += count;
        count
    }

    /// The careful path: the current line as a row, with its marks, its spaces and its mistakes.
    fn parse_row(&self, dungeon: &mut Dungeon, index: usize, columns: usize) -> Result<(), String> {
        let mut found = 0;
        for symbol in self.line.chars().filter(|symbol| !symbol.is_whitespace()) {
            let mask = if found < columns { 1 << found } else { 0 };
            found += 1;
            match symbol {
                '#' => continue,
                '.' => {}
                'E' => dungeon.exits.push(Cells { index, mask }),
                'S' if dungeon.start.mask != 0 => return self.fail("a second S"),
                'S' => dungeon.start = Cells { index, mask },
                _ => return self.fail(&format!("unknown character {symbol:?}")),
            }
            dungeon.open[index] |= mask;
        }
        if found != columns {
            return self.fail(&format!("expected {columns} cells in this row, found {found}"));
        }
        Ok(())
    }

    /// Keeps the usual line between levels off the careful path.
    fn skip_empty_line(&mut self) {
        if self.input.buffer().starts_with(b"\n") {
            self.input.consume(1);
            self.line_number += 1;
        }
    }

    /// Loads the next line, or returns false at the end of the input.
    fn next_line(&mut self, skip_blank: bool) -> Result<bool, String> {
        loop {
            self.line.clear();
            self.line_number += 1;
            match self.input.by_ref().take(MAX_LINE as u64).read_line(&mut self.line) {
                Ok(0) => return Ok(false),
                Ok(MAX_LINE) => return self.fail("this line is over the limit of 64 KiB"),
                Ok(_) if !self.line.contains('\0') => {}
                Err(error) if error.kind() != io::ErrorKind::InvalidData => {
                    return self.fail(&error.to_string())
                }
                _ => return self.fail("not UTF-8 text (UTF-16, perhaps); save it as UTF-8"),
            }
            if self.line.starts_with('\u{feff}') {
                self.line.remove(0);
            }
            if !(skip_blank && self.line.trim().is_empty()) {
                return Ok(true);
            }
        }
    }

    fn fail<T>(&self, cause: &str) -> Result<T, String> {
        Err(format!("line {}: {cause}", self.line_number))
    }
}

/// The open cells among the bytes that `in_row` picks, unless one is neither `.` nor `#`.
fn plain_row(window: &[u8; WINDOW], in_row: &[u8; WINDOW]) -> Option<Mask> {
    // With a fixed length and no early exit, this compiles to a few vector instructions.
    let strange = izip!(window, in_row).fold(false, |strange, (&byte, &used)| {
        strange | (byte != b'.') & (byte != b'#') & (used != 0)
    });
    let word = |bytes: &[u8; WINDOW], at: usize| {
        u64::from_le_bytes(array::from_fn(|byte| bytes[at + byte]))
    };
    // Bit 2 tells `.` from `#`, and one product gathers that bit of eight bytes in its top byte.
    let gather = |at| {
        let dots = word(window, at) & word(in_row, at) & 0x0404_0404_0404_0404;
        dots.wrapping_mul(0x0040_8102_0408_1020) >> 56 << at
    };
    (!strange).then(|| gather(0) | gather(8) | gather(16) | gather(24))
}

fn solve(input: impl Read, output: &mut impl Write) -> Result<(), String> {
    let (mut reader, mut queue) = (Reader::new(input), Vec::new());
    while let Some(dungeon) = reader.read_dungeon()? {
        match escape(&dungeon, &mut queue) {
            Some(minutes) => writeln!(output, "Escaped in {minutes} minute(s)."),
            None => writeln!(output, "Trapped!"),
        }
        .map_err(|error| error.to_string())?;
    }
    Ok(())
}

fn main() -> ExitCode {
    let mut output = BufWriter::new(io::stdout().lock());
    let solved = solve(io::stdin().lock(), &mut output);
    match output.flush().map_err(|error| error.to_string()).and(solved) {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("{message}");
            ExitCode::FAILURE
        }
    }
}

#[cfg(test)]
mod tests;
