//! Prints one valid input. It is run as `generator SEED SIZE`, with SIZE from 1 (tiny) to 100 (as
//! large as the reference can bear), and the same two numbers must give the same input.

use itertools::Itertools;

fn main() {
    let numbers = std::env::args().skip(1).map(|word| word.parse::<u64>().expect("a number"));
    let (seed, size) = numbers.collect_tuple().expect("usage: generator SEED SIZE");
    let mut rng = fastrand::Rng::with_seed(seed);

    let count = rng.u64(1..=size);
    println!("{count}");
    println!("{}", (0..count).map(|_| rng.u64(0..=size)).join(" "));
}
