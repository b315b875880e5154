//! The comments between two tokens.

pub struct Comment<'a> {
    /// The blanks before it.
    pub space: &'a str,
    /// With its markers, and without the line break that ends it.
    pub text: &'a str,
}

impl Comment<'_> {
    /// Whether it documents the next item, as `///` does.
    pub fn is_outer_doc(&self) -> bool {
        let starts = |marker: &str| self.text.starts_with(marker);
        (starts("///") && !starts("////")) || (starts("/**") && !starts("/***") && !starts("/**/"))
    }

    /// Whether it documents the module around it, as `//!` does.
    pub fn is_inner_doc(&self) -> bool {
        self.text.starts_with("//!") || self.text.starts_with("/*!")
    }

    /// Its lines, without their markers.
    pub fn content(&self) -> impl Iterator<Item = &str> {
        let lines = self.text.trim_end_matches("*/").lines();
        lines.map(|line| line.trim().trim_start_matches(['/', '*', '!']).trim())
    }
}

/// The comments in a text that has only comments and blanks, and the blanks after the last one.
pub fn split(mut gap: &str) -> (Vec<Comment<'_>>, &str) {
    let mut comments = Vec::new();
    while let Some(start) = gap.find('/') {
        let (space, rest) = gap.split_at(start);
        let length = if rest.starts_with("/*") {
            block_length(rest.as_bytes())
        } else {
            rest.find('\n').unwrap_or(rest.len())
        };
        comments.push(Comment { space, text: &rest[..length] });
        gap = &rest[length..];
    }
    (comments, gap)
}

/// Block comments nest.
fn block_length(text: &[u8]) -> usize {
    let (mut depth, mut length) = (1, 2);
    while depth > 0 && length < text.len() {
        match text[length..] {
            [b'/', b'*', ..] => (depth, length) = (depth + 1, length + 2),
            [b'*', b'/', ..] => (depth, length) = (depth - 1, length + 2),
            _ => length += 1,
        }
    }
    length
}

pub fn line_breaks(space: &str) -> usize {
    space.matches('\n').count()
}
