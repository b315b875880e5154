//! Draws the house after each step of a route, in frames side by side.

use super::{House, Place};
use itertools::{chain, Itertools};

const SCREEN_WIDTH: usize = 80;
const GAP: usize = 2;

pub fn draw(house: &House, route: &[Vec<Place>]) -> String {
    let frames = route.iter().enumerate().map(|(step, ghosts)| frame(house, step, ghosts));
    let width = house.rows[0].len().max("step 100".len()) + GAP;
    let mut drawing = String::new();
    for band in frames.collect_vec().chunks((SCREEN_WIDTH + GAP) / width) {
        for line in 0..band[0].len() {
            let pieces = band.iter().map(|frame| format!("{:width$}", frame[line]));
            drawing += pieces.collect::<String>().trim_end();
            drawing += "\n";
        }
        drawing += "\n";
    }
    drawing
}

/// A caption and the house's rows. A ghost hides a goal that it stands on.
fn frame(house: &House, step: usize, ghosts: &[Place]) -> Vec<String> {
    let mut rows = house.rows.clone();
    for &(row, column) in &house.starts {
        rows[row][column] = ' ';
    }
    for (&(row, column), letter) in ghosts.iter().zip('a'..) {
        rows[row][column] = letter;
    }
    chain!([format!("step {step}")], rows.iter().map(String::from_iter)).collect()
}
