//! Keeps values in `usize` that 32 bits cannot hold.

use std::collections::BTreeSet;

const INFINITY: usize = 1 << 40;

fn cycle_length(mut number: usize) -> usize {
    let mut length = 1;
    while number != 1 {
        number = if number % 2 == 0 { number / 2 } else { 3 * number + 1 };
        length += 1;
    }
    length
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let ends: Vec<usize> = text.split(' ').map(|word| word.parse().unwrap()).collect();
    let (first, last) = (ends[0], ends[1]);
    println!("{}", (first..=last).map(cycle_length).max().unwrap());
    println!("{} {}", first * (first + 1) / 2 + 1, first * last % 1_000_000_007);
    println!("{} {}", INFINITY - first, -(first as isize) * last as isize >> 3);
    println!("{} {} {}", usize::MAX / first, first.leading_zeros(), first.wrapping_sub(last));
    let masks: BTreeSet<usize> = (0..64).step_by(9).map(|bit| first.rotate_left(bit)).collect();
    println!("{masks:?} {:?}", "9000000000".parse::<usize>().ok());
}
