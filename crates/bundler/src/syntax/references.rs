//! The names that a stretch of code refers to.

use super::attributes::{Options, disabled_until};
use super::imports::{self, Import, Path};
use super::items::Shape;
use super::{Kind, Source, Span};

pub enum Reference {
    Path {
        path: Path,
        span: Span,
        usage: Usage,
    },
    /// A method or an associated item, of which only the name is known.
    Member(String),
    /// From a `use` inside a block.
    Import(Import),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Usage {
    /// A type, a trait or a value.
    Plain,
    /// Called with `!`, or used as an attribute.
    Macro,
    /// Among a macro's arguments, where it may be either.
    Argument,
}

/// After these comes the name of something new.
pub const DECLARERS: [&str; 9] =
    ["fn", "struct", "enum", "union", "trait", "type", "const", "static", "mod"];

/// Words that are never a segment of a path, so that a `::` after one begins a global path.
fn is_keyword(word: &str) -> bool {
    let keywords = "as break const dyn else for if impl in let match move mut ref return unsafe use where while";
    keywords.split(' ').any(|keyword| keyword == word)
}

pub fn find(source: &Source, span: Span, options: &Options) -> Vec<Reference> {
    let (mut references, mut position, mut arguments_end) = (Vec::new(), span.start, 0);
    while position < span.end {
        let (start, text, before) = (position, source.at(position), source.before(position));
        position += 1;
        match source.kind(start) {
            _ if text == "#" => {
                position = disabled_until(source, start, options).unwrap_or(position)
            }
            _ if text == "use" && source.at(position) != "<" => {
                references
                    .extend(imports::parse(source, position).into_iter().map(Reference::Import));
                position = Shape::at(source, start).span.end;
            }
            Kind::Literal if start < arguments_end => {
                let plain =
                    |name: &str| Path { is_global: false, segments: vec![name.to_string()] };
                let paths = captured_names(text).map(plain);
                references.extend(paths.map(|path| Reference::Path {
                    path,
                    span: start..start,
                    usage: Usage::Plain,
                }));
            }
            Kind::Word if before == "." && source.before(start - 1) != "." => {
                let is_called =
                    source.at(position).starts_with(['(', '$']) || source.at(position) == "::";
                references.extend(is_called.then(|| Reference::Member(text.to_string())));
            }
            // A method of an `impl` that is kept whole, which its trait must still have.
            Kind::Word if before == "fn" => references.push(Reference::Member(text.to_string())),
            Kind::Word if is_keyword(text) => {}
            Kind::Word
                if DECLARERS.contains(&before)
                    && source.before(start - 1) != "*"
                    && source.at(position) != "!" => {}
            Kind::Word | Kind::Variable if !text.starts_with('$') || text == "$crate" => {
                let mut segments = vec![text.to_string()];
                while source.at(position) == "::" && source.kind(position + 1) == Kind::Word {
                    segments.push(source.at(position + 1).to_string());
                    position += 2;
                }
                let is_global = before == "::";
                if is_global && continues_type(source, start - 1, &segments) {
                    references.extend(segments.into_iter().map(Reference::Member));
                    continue;
                }
                let is_call = source.is_macro_call(position - 1);
                let usage = if is_call || (before == "[" && source.before(start - 1) == "#") {
                    Usage::Macro
                } else if start < arguments_end {
                    Usage::Argument
                } else {
                    Usage::Plain
                };
                if is_call {
                    arguments_end = arguments_end.max(source.after(position + 1));
                }
                let span = start - usize::from(is_global)..position;
                references.push(Reference::Path {
                    path: Path { is_global, segments },
                    span,
                    usage,
                });
            }
            _ => {}
        }
    }
    references
}

/// Whether the `::` at `position` goes on from `<T>` or `$name`, and does not begin a global path
/// as in `impl<T> ::std::ops::Add`.
fn continues_type(source: &Source, position: usize, segments: &[String]) -> bool {
    let begins_with_crate =
        segments.len() > 1 && segments[0].starts_with(|first: char| first.is_lowercase());
    source.kind(position.wrapping_sub(1)) == Kind::Variable
        || (source.before(position) == ">" && !begins_with_crate)
}

/// The names that a format string may capture, as in `"{LIMIT:WIDTH$}"`.
fn captured_names(literal: &str) -> impl Iterator<Item = &str> {
    let placeholders = literal.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    let words = placeholders
        .flat_map(|inside| inside.split(|symbol: char| !symbol.is_alphanumeric() && symbol != '_'));
    words.map(|word| word.trim_start_matches('0')).filter(|word| !word.is_empty())
}
