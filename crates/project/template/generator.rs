//! Prints one valid input. It is run as `generator SEED SIZE`, with SIZE from 1 (tiny) to 100 (as
//! large as the reference can bear), and the same two numbers must give the same input.
//!
//! Take every random decision from `choices.draw`, with the simplest outcome lowest. `judge stress`
//! then shrinks a failing input by running this again on fewer and lower choices.

use itertools::Itertools;
use std::ops::RangeInclusive;
use std::{env, fs};

fn main() {
    let numbers = env::args().skip(1).map(|word| word.parse::<u64>().expect("a number"));
    let (seed, size) = numbers.collect_tuple().expect("usage: generator SEED SIZE");
    let (mut choices, size) = (Choices::new(seed), size as i64);

    let count = choices.draw(1..=size);
    println!("{count}");
    println!("{}", (0..count).map(|_| choices.draw(0..=size)).join(" "));
}

/// Random numbers, or those that `judge stress` asks for. There is no need to change it.
struct Choices {
    random: fastrand::Rng,
    replayed: Option<std::vec::IntoIter<u64>>,
    made: Vec<u64>,
}

impl Choices {
    fn new(seed: u64) -> Self {
        let replayed = env::var_os("JUDGE_REPLAY").map(|path| {
            let text = fs::read_to_string(path).expect("a file of choices");
            let choices = text.split_whitespace().map(|word| word.parse().expect("a choice"));
            choices.collect_vec().into_iter()
        });
        Choices { random: fastrand::Rng::with_seed(seed), replayed, made: Vec::new() }
    }

    fn draw(&mut self, range: RangeInclusive<i64>) -> i64 {
        assert!(!range.is_empty(), "nothing to draw from {range:?}");
        let span = range.end().abs_diff(*range.start());
        let choice = match &mut self.replayed {
            Some(replayed) => replayed.next().unwrap_or(0).min(span),
            None => self.random.u64(0..=span),
        };
        self.made.push(choice);
        range.start().wrapping_add_unsigned(choice)
    }
}

impl Drop for Choices {
    fn drop(&mut self) {
        if let Some(path) = env::var_os("JUDGE_RECORD") {
            fs::write(path, self.made.iter().join("\n")).expect("a file for the choices");
        }
    }
}
