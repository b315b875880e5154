//! Rules on one output. Return `Err` for a wrong one: a panic is the checker's own failure.
//! It is run as `checker INPUT ANSWER FEEDBACK_DIR/`, with the output on stdin.

use std::{env, fs, process};

/// Until you change it, this compares token by token.
fn check(_input: &str, output: &str, answer: &str) -> Result<(), String> {
    let mut found = output.split_whitespace();
    for expected in answer.split_whitespace() {
        let token = found.next().ok_or("the output ends too soon")?;
        if token != expected {
            return Err(format!("expected {expected}, found {token}"));
        }
    }
    found.next().map_or(Ok(()), |token| Err(format!("the output goes on with {token}")))
}

fn main() {
    let read = |path: &str| String::from_utf8_lossy(&fs::read(path).expect(path)).into_owned();
    let paths: Vec<String> = env::args().skip(1).collect();
    if let Err(reason) = check(&read(&paths[0]), &read("/dev/stdin"), &read(&paths[1])) {
        fs::write(format!("{}judgemessage.txt", paths[2]), reason).expect("the feedback folder");
        process::exit(43);
    }
    process::exit(42);
}
