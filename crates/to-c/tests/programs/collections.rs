use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashMap, VecDeque};
use std::io::{self, BufWriter, Read, Write};

fn main() -> io::Result<()> {
    let mut text = String::new();
    io::stdin().read_to_string(&mut text)?;
    let mut numbers: Vec<i64> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let mut output = BufWriter::new(io::stdout().lock());
    let (mut counts, mut sums) = (HashMap::new(), BTreeMap::new());
    let (mut heap, mut window) = (BinaryHeap::new(), VecDeque::new());
    for &number in &numbers {
        *counts.entry(number % 1000).or_insert(0_u32) += 1;
        *sums.entry(number % 97).or_insert(0) += number;
        heap.push(Reverse(number));
        window.push_back(number);
        if window.len() > 5 {
            let old = window.pop_front().unwrap();
            writeln!(output, "{} {:>12} {:?}", counts[&(old % 1000)], old, heap.pop())?;
        }
    }
    numbers.sort();
    writeln!(output, "{:?}", &numbers[..10])?;
    for (rest, sum) in sums.range(-5..50) {
        writeln!(output, "{rest:03} {sum}")?;
    }
    Ok(())
}
