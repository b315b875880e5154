//! The plainest correct solution. It may be slow: `judge stress` takes its output as the answer.

use proconio::input;

fn main() {
    input! {
        count: usize,
        values: [i64; count],
    }
    todo!("solve it the slow, sure way: {values:?}");
}
