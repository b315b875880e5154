//! What to run, and under which limits.

use crate::{Command, Limits};
use std::path::Path;

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub command: &'a Command,
    pub limits: Limits,
    /// How much of the end of its stderr is kept.
    pub kept_bytes: usize,
    /// A file that it writes, whose size counts as output.
    pub output_file: Option<&'a Path>,
}

impl<'a> Job<'a> {
    pub fn new(command: &'a Command, limits: Limits) -> Self {
        Job { command, limits, kept_bytes: 8 << 10, output_file: None }
    }
}
