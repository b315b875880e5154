//! Talks to the solution through stdin and stdout. Return `Err` if the solution is wrong: a panic is
//! the interactor's own failure. It is run as `interactor INPUT LOG [ANSWER]`.

use std::{env, fs, io, process};

/// Make this true once `interact` plays your problem. Until then every case is `JE`.
const IS_WRITTEN: bool = false;

/// An example: the solution has 30 guesses at the number in the input. `println!` flushes by itself.
fn interact(input: &str) -> Result<(), String> {
    let secret: i64 = input.trim().parse().expect("a number in the input");
    for _ in 0..30 {
        let guess: i64 = hear()?.parse().map_err(|_| "a guess is not a number")?;
        println!("{}", secret.cmp(&guess) as i8);
        if guess == secret {
            return Ok(());
        }
    }
    Err("too many guesses".into())
}

/// The solution's next line that is not blank.
fn hear() -> Result<String, String> {
    let mut lines = io::stdin().lines().map_while(Result::ok).map(|line| line.trim().to_string());
    lines.find(|line| !line.is_empty()).ok_or("the solution stopped talking".into())
}

fn main() {
    if !IS_WRITTEN {
        panic!("fill in {}", file!());
    }
    let paths: Vec<String> = env::args().skip(1).collect();
    let input = fs::read_to_string(&paths[0]).expect("the input");
    if let Err(reason) = interact(&input) {
        eprintln!("wrong answer {reason}");
        process::exit(1);
    }
}
