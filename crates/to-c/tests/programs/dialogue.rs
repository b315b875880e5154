//! Doubles each number as it comes, and ends as a word tells it to.

use std::io::{stdin, stdout, Write};
use std::process::{exit, ExitCode};

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let table = std::hint::black_box(vec![1, 2, 3]);
    for line in stdin().lines() {
        match line?.trim() {
            "exit" => exit(7),
            "done" => exit(0),
            "code" => return Ok(ExitCode::from(3)),
            "panic" => panic!("as told, with {table:?}"),
            word @ "index" => println!("{}", table[word.len()]),
            word @ "divide" => println!("{}", 1 / (word.len() - table.len() * 2)),
            word => print!("{} ", dbg!(word.parse::<i64>()? * 2)),
        }
        eprintln!("{table:?}");
        stdout().flush()?;
    }
    Ok(ExitCode::SUCCESS)
}
