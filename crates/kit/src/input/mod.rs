//! Reads bytes a line at a time, and counts the lines so that an error can name its place.

mod bit_row;
mod header;
mod symbols;

pub use header::Header;
pub use symbols::is_space;

use crate::Result;
use std::io::{BufRead, BufReader, Read};

/// The limit on a line, in bytes, and the size of the buffer.
const MAX_LINE: usize = 1 << 16;
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// A cursor over the lines of the input. Its memory does not grow with the input.
pub struct Input<'a> {
    source: BufReader<&'a mut dyn Read>,
    line: Vec<u8>,
    line_number: usize,
}

impl<'a> Input<'a> {
    pub fn new(source: &'a mut dyn Read) -> Self {
        let source = BufReader::with_capacity(MAX_LINE, source);
        Input { source, line: Vec::new(), line_number: 0 }
    }

    /// Moves to the next line, or fails with "the input ends inside `what`".
    pub fn next_line(&mut self, what: &str) -> Result<()> {
        if self.advance()? {
            Ok(())
        } else {
            self.fail(&format!("the input ends inside {what}"))
        }
    }

    /// Moves to the next line, if there is one.
    fn advance(&mut self) -> Result<bool> {
        self.line.clear();
        self.line_number += 1;
        let cause = match (&mut self.source).take(MAX_LINE as u64).read_until(b'\n', &mut self.line)
        {
            Ok(MAX_LINE) => "this line is over the limit of 64 KiB",
            Ok(_) if self.line.contains(&0) => "not UTF-8 text (UTF-16, perhaps); save it as UTF-8",
            Ok(length) => return Ok(length > 0),
            Err(error) => &error.to_string(),
        };
        fail_at(self.line_number, cause)
    }

    /// The current line, without its line end or a byte-order mark.
    fn line(&self) -> &[u8] {
        let mut line = &self.line[..];
        while let Some(rest) = line.strip_prefix(BYTE_ORDER_MARK) {
            line = rest;
        }
        while let [rest @ .., b'\r' | b'\n'] = line {
            line = rest;
        }
        line
    }

    /// The characters of the current line, each as its bytes. A no-break space comes as `b" "`.
    pub fn symbols(&self) -> impl Iterator<Item = &[u8]> {
        symbols::Symbols(self.line())
    }

    /// Whether the current line has nothing but spaces.
    pub fn is_blank(&self) -> bool {
        self.symbols().all(is_space)
    }

    /// The number of the current line, from 1.
    pub fn line_number(&self) -> usize {
        self.line_number
    }

    /// The error `line N: cause`, for the current line.
    pub fn fail<T>(&self, cause: &str) -> Result<T> {
        Err(self.message(cause))
    }

    /// The error for one of [`Self::symbols`] that has no meaning here.
    pub fn unknown<T>(&self, symbol: &[u8]) -> Result<T> {
        self.fail(&format!("unknown character '{}'", symbols::legible(symbol)))
    }

    fn message(&self, cause: &str) -> String {
        let is_text = self.symbols().all(|symbol| is_space(symbol) || symbols::is_utf8(symbol));
        let hint = if is_text { "" } else { "; this line is not UTF-8 text" };
        format!("line {}: {cause}{hint}", self.line_number)
    }
}

/// The error `line N: cause`, for a fault that shows only after its line has been left.
pub fn fail_at<T>(line_number: usize, cause: &str) -> Result<T> {
    Err(format!("line {line_number}: {cause}"))
}
