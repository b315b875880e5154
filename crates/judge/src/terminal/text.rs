//! Makes any bytes safe to print, and shows what would be invisible.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// How each character, or each byte that is not UTF-8, is drawn.
pub fn glyphs(bytes: &[u8]) -> Vec<String> {
    let glyph = |symbol: char| match symbol {
        ' ' => " ".to_string(),
        '\t' | '\r' | '\n' => symbol.escape_default().to_string(),
        _ if symbol.is_ascii_control() => format!("\\x{:02x}", u32::from(symbol)),
        _ if symbol.is_whitespace() || is_invisible(symbol) => symbol.escape_unicode().to_string(),
        _ => symbol.to_string(),
    };
    let chunks = bytes.utf8_chunks().flat_map(|chunk| {
        let strays = chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}"));
        chunk.valid().chars().map(glyph).chain(strays)
    });
    chunks.collect()
}

/// Controls, and characters of no width other than accents, which belong to their letter.
fn is_invisible(symbol: char) -> bool {
    let is_accent = symbol.is_alphabetic() || ('\u{300}'..='\u{36f}').contains(&symbol);
    symbol.width().is_none_or(|width| width == 0 && !is_accent)
}

/// One line of text with nothing in it that a terminal would obey.
pub fn visible(bytes: impl AsRef<[u8]>) -> String {
    match str::from_utf8(bytes.as_ref()) {
        Ok(text) if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) => text.into(),
        _ => glyphs(bytes.as_ref()).concat(),
    }
}

/// The same, but line breaks stay.
pub fn visible_lines(text: &str) -> String {
    text.lines().map(visible).collect::<Vec<_>>().join("\n")
}

/// The same again, but tabs and the codes for colours stay too.
pub fn coloured_lines(text: &str) -> String {
    let plain = |text: &str| {
        let lines =
            text.split('\n').map(|line| Vec::from_iter(line.split('\t').map(visible)).join("\t"));
        Vec::from_iter(lines).join("\n")
    };
    let mut parts = text.trim_end().split('\x1b');
    let first = plain(parts.next().unwrap_or_default());
    let rest = parts.map(|part| {
        let after = part
            .strip_prefix('[')
            .map(|code| code.trim_start_matches(|symbol| matches!(symbol, '0'..='9' | ';')));
        let escape =
            if after.is_some_and(|after| after.starts_with('m')) { "\x1b" } else { "\\x1b" };
        escape.to_string() + &plain(part)
    });
    [first].into_iter().chain(rest).collect()
}

pub fn padded(text: &str, columns: usize) -> String {
    text.to_string() + &" ".repeat(columns.saturating_sub(text.width()))
}

/// How many of `glyphs` fit in `columns`.
pub fn fitting<'a>(glyphs: impl Iterator<Item = &'a String>, columns: usize) -> usize {
    let mut used = 0;
    let fits = |glyph: &&String| {
        used += glyph.width().max(1);
        used <= columns
    };
    glyphs.take_while(fits).count()
}

/// The start of a line, with `…` if there is more than fits in `columns`.
pub fn clipped(glyphs: &[String], columns: usize) -> String {
    let count = fitting(glyphs.iter(), columns);
    glyphs[..count].concat() + if count < glyphs.len() { "…" } else { "" }
}
