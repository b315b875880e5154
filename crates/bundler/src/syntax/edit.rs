//! Changes to a source text.

use super::{Source, Span};
use crate::error::Result;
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

    /// Takes the blanks after it too, so that what follows moves into its place.
    pub fn delete_with_blanks(source: &Source, span: Span) -> Self {
        let bytes = source.bytes(span);
        let end = source.text.len() - source.text[bytes.end..].trim_start().len();
        Edit { bytes: bytes.start..end, text: String::new() }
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

/// The source after `edits`, whose lines still know their numbers in the file.
pub fn edited(source: &Source, edits: &mut [Edit]) -> Result<Source> {
    let (mut text, mut lines, mut line) = (String::new(), Vec::new(), 1);
    for piece in apply(0..source.text.len(), edits) {
        let (part, mut byte) = match piece {
            Piece::Original(bytes) => (&source.text[bytes.clone()], Some(bytes.start)),
            Piece::New(text) => (text, None),
        };
        for part in part.split_inclusive('\n') {
            line = byte.map_or(line, |byte| source.line_of(byte));
            byte = byte.map(|byte| byte + part.len());
            lines.extend(part.ends_with('\n').then_some(line));
            text += part;
        }
    }
    let mut edited = Source::new(&source.path, text)?;
    edited.original_lines = lines;
    edited.original_lines.push(line);
    Ok(edited)
}
