//! Text that knows which files it was copied from.

use crate::model::{Codebase, FileId};
use crate::syntax::edit::{self, Edit, Piece};
use std::ops::Range;

/// Says that the text at `start` was copied from `file` at `byte`.
#[derive(Clone, Copy)]
pub struct Origin {
    pub start: usize,
    pub file: FileId,
    pub byte: usize,
}

#[derive(Clone, Default)]
pub struct Text {
    pub text: String,
    pub origins: Vec<Origin>,
}

impl Text {
    pub fn write(&mut self, text: &str) {
        self.text += text;
    }

    pub fn end_line(&mut self) {
        if !self.text.ends_with('\n') {
            self.write("\n");
        }
    }

    pub fn copy(
        &mut self,
        codebase: &Codebase,
        file: FileId,
        bytes: Range<usize>,
        edits: &mut [Edit],
    ) {
        for piece in edit::apply(bytes, edits) {
            match piece {
                Piece::New(text) => self.write(text),
                Piece::Original(bytes) => {
                    let mut byte = bytes.start;
                    for line in codebase.files[file].text[bytes].split_inclusive('\n') {
                        self.origins.push(Origin { start: self.text.len(), file, byte });
                        self.write(line);
                        byte += line.len();
                    }
                }
            }
        }
    }

    pub fn append(&mut self, other: Text) {
        let moved = |origin: Origin| Origin { start: origin.start + self.text.len(), ..origin };
        self.origins.extend(other.origins.into_iter().map(moved));
        self.text += &other.text;
    }

    pub fn replace(&mut self, bytes: Range<usize>, text: &str) {
        for origin in self.origins.iter_mut().filter(|origin| origin.start > bytes.start) {
            origin.start = origin.start.max(bytes.end) - bytes.len() + text.len();
        }
        self.text.replace_range(bytes, text);
    }

    /// The line that a byte was copied with, or else the last one before it.
    pub fn origin(&self, byte: usize) -> Option<Origin> {
        self.origins[..self.origins.partition_point(|origin| origin.start <= byte)].last().copied()
    }
}
