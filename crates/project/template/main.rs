use itertools::Itertools;
use proconio::input;

fn main() {
    input! {
        count: usize,
        values: [i64; count],
    }
    println!("{}", values.iter().join(" "));
}
