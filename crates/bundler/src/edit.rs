//! Changes to a source text.

use crate::syntax::{Source, Span};
use std::ops::Range;

pub struct Edit {
    pub bytes: Range<usize>,
    pub text: String,
}

impl Edit {
    pub fn replace(source: &Source, span: Span, text: impl Into<String>) -> Self {
        Edit { bytes: source.bytes(span), text: text.into() }
    }

    pub fn after(source: &Source, position: usize, text: String) -> Self {
        let end = source.bytes(position..position + 1).end;
        Edit { bytes: end..end, text }
    }

    pub fn delete(source: &Source, span: Span) -> Self {
        Edit { bytes: source.extent(span), text: String::new() }
    }
}

/// A piece of an edited text.
pub enum Piece<'a> {
    Original(Range<usize>),
    New(&'a str),
}

/// The pieces that `bytes` of a text consists of after `edits`.
pub fn apply(bytes: Range<usize>, edits: &mut [Edit]) -> Vec<Piece<'_>> {
    edits.sort_by_key(|edit| {
        (edit.bytes.start, !edit.bytes.is_empty(), std::cmp::Reverse(edit.bytes.end))
    });
    let (mut pieces, mut done) = (Vec::new(), bytes.start);
    for edit in edits {
        // A deletion may take in blanks that an earlier one has taken already.
        if edit.bytes.start >= done || (edit.text.is_empty() && edit.bytes.end > done) {
            pieces.extend([
                Piece::Original(done..edit.bytes.start.max(done)),
                Piece::New(&edit.text),
            ]);
            done = edit.bytes.end;
        }
    }
    pieces.push(Piece::Original(done..bytes.end.max(done)));
    pieces
}
