//! The line of numbers that opens a case, checked so that proconio has no cause to panic.

use super::{is_space, Input};
use crate::Result;
use proconio::source::Source;
use std::io::Empty;

/// Stands for every larger number. It fits a 32-bit `usize`, and is over any limit.
const HUGE: &str = "999999999";

/// Numbers for `input! { from header, width: usize, height: usize }`.
pub struct Header<const N: usize> {
    numbers: [String; N],
    taken: usize,
}

impl<const N: usize> Source<Empty> for Header<N> {
    fn next_token(&mut self) -> Option<&str> {
        self.taken += 1;
        self.numbers.get(self.taken - 1).map(String::as_str)
    }

    fn is_empty(&mut self) -> bool {
        self.taken >= N
    }
}

impl Input<'_> {
    /// Moves to the next line that is not blank, which must be `N` whole numbers, or else the error
    /// is "expected `what`". There is none at the end of the input, or at a line of zeros.
    pub fn header<const N: usize>(&mut self, what: &str) -> Result<Option<Header<N>>> {
        loop {
            if !self.advance()? {
                return Ok(None);
            }
            if !self.is_blank() {
                break;
            }
        }
        let mut symbols = self.symbols();
        let numbers = [(); N].map(|()| number(&mut symbols));
        if numbers.iter().all(|number| number == "0") {
            Ok(None)
        } else if numbers.iter().all(|number| !number.is_empty()) && symbols.all(is_space) {
            Ok(Some(Header { numbers, taken: 0 }))
        } else if self.has_inner_return() {
            self.fail("lines must end in LF or CRLF")
        } else {
            self.fail(&format!("expected {what}"))
        }
    }

    fn has_inner_return(&self) -> bool {
        let text = self.symbols().skip_while(|symbol| is_space(symbol));
        !text.skip_while(|symbol| *symbol != b"\r").all(is_space)
    }
}

/// The next word without its leading zeros, or nothing if it is not a whole number.
fn number<'a>(symbols: &mut impl Iterator<Item = &'a [u8]>) -> String {
    let mut digits = String::new();
    for symbol in symbols {
        match *symbol {
            [digit @ b'0'..=b'9'] => {
                if digits == "0" {
                    digits.clear();
                }
                digits.push(char::from(digit));
            }
            _ if !is_space(symbol) => return String::new(),
            _ if !digits.is_empty() => break,
            _ => {}
        }
    }
    if digits.len() > HUGE.len() {
        digits = HUGE.to_string();
    }
    digits
}
