//! Uses memory in the way that the input names. Natively each takes under 32 MiB.

use std::hint::black_box;

/// Rows of one size are freed, and rows of another are wanted.
fn grids() -> usize {
    let side = |test: usize, step: usize| 1 + test * step % 1000;
    (0..100).map(|test| black_box(vec![vec![0_i64; side(test, 617)]; side(test, 389)]).len()).sum()
}

/// Tiny blocks give way to one large block, and that to larger ones.
fn phases() -> usize {
    let boxes =
        black_box((0..600_000_u64).map(|each| Box::new([each; 3])).collect::<Vec<_>>()).len();
    boxes + (26..30).map(|size| black_box(vec![1_u8; size << 20]).len()).sum::<usize>()
}

fn growing() -> usize {
    let mut lists = [Vec::new(), Vec::new(), Vec::new()];
    for item in 0..1_200_000_u64 {
        lists.iter_mut().for_each(|list| list.push(item));
    }
    black_box(lists).iter().map(Vec::len).sum()
}

fn sparse() -> usize {
    let mut table = black_box(vec![0_u8; 1 << 30]);
    table[1 << 29] = 7;
    black_box(table)[1 << 29].into()
}

fn main() {
    let result = match std::io::stdin().lines().next().unwrap().unwrap().as_str() {
        "grids" => grids(),
        "phases" => phases(),
        "growing" => growing(),
        _ => sparse(),
    };
    println!("{result}");
}
