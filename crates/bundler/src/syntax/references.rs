//! The names that a stretch of code refers to.

use super::attributes::{Condition, Options};
use super::imports::{self, Import, Path};
use super::items::{Shape, disabled_until};
use super::{Kind, Source, Span, is_keyword};

pub enum Reference {
    Path {
        path: Path,
        span: Span,
        usage: Usage,
    },
    /// A method or an associated item, of which only the name is known.
    Member(String),
    /// The name of a function or a constant that is defined, and its position.
    Defined(String, usize),
    /// From a `use` or an `extern crate` inside a block.
    Import(Import),
}

impl Reference {
    /// Says which crate a `$crate` at its start stands for.
    pub fn set_crate(&mut self, number: usize) {
        if let Reference::Path { path, .. } | Reference::Import(Import { path, .. }) = self
            && path.head() == "$crate"
        {
            path.segments[0] = format!("$crate_{number}");
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Usage {
    /// A type, a trait or a value.
    Plain,
    /// Called with `!`.
    Macro,
    Attribute,
    Derive,
    /// Among a macro's arguments, where it may be either.
    Argument,
}

/// After these comes the name of something new.
pub const DECLARERS: [&str; 9] =
    ["fn", "struct", "enum", "union", "trait", "type", "const", "static", "mod"];

pub fn find(source: &Source, span: Span, options: &Options) -> Vec<Reference> {
    let (mut references, mut position, mut arguments_end) = (Vec::new(), span.start, 0);
    let mut derive_end = 0;
    while position < span.end {
        let (start, text, before) = (position, source.at(position), source.before(position));
        position += 1;
        match source.kind(start) {
            _ if text == "#" => {
                position = disabled_until(source, start, options).unwrap_or(position)
            }
            _ if text == "cfg_attr" && before == "[" => {
                let parts = source.comma_separated(source.inside(position));
                let holds = |part: &Span| Condition::evaluate(source, part.clone(), options);
                position = match parts.first() {
                    Some(part) if holds(part) != Condition::Known(false) => part.end,
                    _ => source.after(position),
                };
            }
            _ if text == "derive" && matches!(before, "[" | ",") && source.at(position) == "(" => {
                derive_end = source.after(position)
            }
            // Conditions, lints and the like name nothing.
            _ if before == "[" && source.before(start - 1) == "#" && is_built_in(text) => {
                position = source.after(start - 1)
            }
            _ if text == "extern" && source.at(position) == "crate" => {
                let imports = imports::parse(source, position + 1).into_iter();
                references.extend(imports.map(|mut import| {
                    import.path.is_global = true;
                    Reference::Import(import)
                }));
                position = Shape::at(source, start).span.end;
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
            // Perhaps a member of an `impl` in a block, which its trait must still have.
            Kind::Word if before == "fn" => {
                references.push(Reference::Defined(text.to_string(), start))
            }
            Kind::Word if before == "const" && source.at(position) == ":" => {
                references.push(Reference::Defined(text.to_string(), start))
            }
            Kind::Word if is_keyword(text) => {}
            Kind::Word
                if DECLARERS.contains(&before)
                    && source.before(start - 1) != "*"
                    && source.at(position) != "!" => {}
            Kind::Word | Kind::Variable if !text.starts_with('$') || text.starts_with("$crate") => {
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
                let first = start - usize::from(is_global);
                let usage = if is_call {
                    Usage::Macro
                } else if start < derive_end {
                    Usage::Derive
                } else if source.before(first) == "[" && source.before(first - 1) == "#" {
                    arguments_end = arguments_end.max(source.after(first - 1));
                    Usage::Attribute
                } else if start < arguments_end {
                    Usage::Argument
                } else {
                    Usage::Plain
                };
                if is_call {
                    arguments_end = arguments_end.max(source.after(position + 1));
                }
                let span = first..position;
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

/// The imports among some references.
pub fn imports(references: &[Reference]) -> Vec<&Import> {
    let imports = references.iter().filter_map(|reference| match reference {
        Reference::Import(import) => Some(import),
        _ => None,
    });
    imports.collect()
}

fn is_built_in(attribute: &str) -> bool {
    const NAMES: &str = "allow warn deny forbid expect cfg doc inline repr must_use deprecated";
    NAMES.split(' ').any(|name| name == attribute)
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
