//! Draws the dungeon's levels side by side, each cell of a route marked with the move out of it.

use super::{moved, Dungeon, Place, MOVES};
use itertools::Itertools;

const SCREEN_WIDTH: usize = 80;
const GAP: usize = 2;

pub fn draw(dungeon: &Dungeon, route: &[Place]) -> String {
    let mut marked = dungeon.clone();
    for (&place, &next) in route.iter().skip(1).tuple_windows() {
        let [level, row, column] = place;
        for (step, mark) in MOVES {
            if moved(place, step) == next {
                marked[level][row][column] = mark;
            }
        }
    }

    let width = marked[0][0].len().max("level 100".len()) + GAP;
    let mut drawing =
        "Follow < > ^ v from S to E; d goes down a level and u goes up.\n\n".to_string();
    let levels = marked.iter().zip(1..).collect_vec();
    for band in levels.chunks(((SCREEN_WIDTH + GAP) / width).max(1)) {
        let mut line = |text: &dyn Fn(&[Vec<char>], usize) -> String| {
            let texts =
                band.iter().map(|&(level, number)| format!("{:width$}", text(level, number)));
            drawing += texts.collect::<String>().trim_end();
            drawing += "\n";
        };
        line(&|_, number| format!("level {number}"));
        (0..marked[0].len()).for_each(|row| line(&|level, _| level[row].iter().collect()));
        drawing += "\n";
    }
    drawing
}
