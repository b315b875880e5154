//! A line's characters, each as the bytes that it was written with.

use std::str;

pub struct Symbols<'a>(pub &'a [u8]);

impl<'a> Iterator for Symbols<'a> {
    type Item = &'a [u8];

    #[inline]
    fn next(&mut self) -> Option<&'a [u8]> {
        let mut length = 1;
        if *self.0.first()? >= 0xc0 {
            // The first byte's leading ones count the bytes of its character.
            let most = self.0[0].leading_ones() as usize;
            while length < most && matches!(self.0.get(length), Some(0x80..=0xbf)) {
                length += 1;
            }
        }
        let (symbol, rest) = self.0.split_at(length);
        self.0 = rest;
        // Text copied from a statement's web page has these for spaces.
        Some(if matches!(symbol, [0xc2, 0xa0] | [0xa0]) { b" " } else { symbol })
    }
}

/// Whether a symbol is white space, by Unicode's list.
#[inline]
pub fn is_space(symbol: &[u8]) -> bool {
    matches!(
        symbol,
        [b' ' | b'\t'..=b'\r' | 0x85]
            | [0xc2, 0x85]
            | [0xe1, 0x9a, 0x80]
            | [0xe2, 0x80, 0x80..=0x8a | 0xa8 | 0xa9 | 0xaf]
            | [0xe2, 0x81, 0x9f]
            | [0xe3, 0x80, 0x80]
    )
}

pub fn is_utf8(symbol: &[u8]) -> bool {
    str::from_utf8(symbol).is_ok()
}

/// A symbol for a message, escaped if a terminal would hide it or obey it. `{:?}` does much the
/// same, but its Unicode tables would fill a quarter of a small judge's limit on the source.
pub fn legible(symbol: &[u8]) -> String {
    let Some(character) = str::from_utf8(symbol).ok().and_then(|text| text.chars().next()) else {
        return format!("\\x{:x}", symbol[0]);
    };
    match u32::from(character) {
        0x09 => "\\t".to_string(),
        0x0d => "\\r".to_string(),
        0x27 | 0x5c => format!("\\{character}"),
        code @ (0..=0x1f | 0x7f..=0xa0 | 0xad | 0x300..=0x36f | 0x61c | 0x1680 | 0x180e)
        | code @ (0x2000..=0x200f | 0x2028..=0x202f | 0x205f..=0x206f | 0x3000)
        | code @ (0xe000..=0xfeff | 0xe0000..) => format!("\\u{{{code:x}}}"),
        _ => character.to_string(),
    }
}
