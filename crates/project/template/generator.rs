//! Prints one valid input. It is run as `generator SEED SIZE`.
//!
//! Give `random` the statement's own bounds. It keeps lengths small for `judge stress`, which then
//! shrinks a failing input, and makes them full for `judge stress --slow`. It also draws `distinct`
//! values, a `permutation`, a `string`, a `tree` and a `graph`.

use kit::generator::{spaced, Random};

fn main() {
    let mut random = Random::from_arguments();
    let count = random.length(1..=200_000);
    let largest: i64 = random.bound(1_000_000_000);
    println!("{count}");
    println!("{}", spaced(random.array(count, 0..=largest)));
}
