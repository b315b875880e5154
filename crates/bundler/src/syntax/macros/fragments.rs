//! Where an expression, a type or another fragment of a macro's arguments ends.

use crate::syntax::items::Shape;
use crate::syntax::{Fragment, Kind, Source, attributes, is_keyword};

impl Fragment {
    pub fn named(name: &str, edition: u16) -> Option<Self> {
        Some(match name {
            "block" => Self::Block,
            "expr" | "expr_2021" => Self::Expression,
            "ident" => Self::Identifier,
            "item" => Self::Item,
            "lifetime" => Self::Lifetime,
            "literal" => Self::Literal,
            "meta" => Self::Meta,
            "path" => Self::Path,
            "pat" if edition >= 2021 => Self::Pattern,
            "pat" | "pat_param" => Self::Parameter,
            "stmt" => Self::Statement,
            "tt" => Self::Tree,
            "ty" => Self::Type,
            "vis" => Self::Visibility,
            _ => return None,
        })
    }

    /// Whether a macro that is handed it can no longer look at its tokens.
    pub fn is_opaque(self) -> bool {
        !matches!(self, Self::Identifier | Self::Lifetime | Self::Tree)
    }

    fn may_start_with(self, opaque: Self) -> bool {
        use Fragment::*;
        match self {
            Tree | Statement => true,
            Identifier | Lifetime => false,
            Block => opaque == Block,
            Expression => matches!(opaque, Expression | Literal | Path | Block),
            Item => matches!(opaque, Item | Visibility | Path | Statement),
            Literal => matches!(opaque, Literal | Expression),
            Meta | Path => matches!(opaque, Meta | Path | Type),
            Pattern | Parameter => {
                matches!(opaque, Pattern | Parameter | Literal | Expression | Path)
            }
            Type => matches!(opaque, Type | Path),
            Visibility => true,
        }
    }

    /// The position after the fragment, if one starts at `start`.
    pub fn end(self, source: &Source, start: usize) -> Option<usize> {
        let (kind, text, opaque) =
            (source.kind(start), source.at(start), source.trace(start).opaque);
        if kind == Kind::Close || opaque.is_some_and(|(inner, _)| !self.may_start_with(inner)) {
            return None;
        }
        let is_literal =
            |at| source.kind(at) == Kind::Literal || matches!(source.at(at), "true" | "false");
        match self {
            Self::Tree => Some(opaque.map_or(source.token_end(start), |(_, size)| start + size)),
            Self::Identifier => (is_name(source, start) && text != "_").then_some(start + 1),
            Self::Lifetime => (kind == Kind::Lifetime).then_some(start + 1),
            Self::Block => (text == "{").then(|| source.after(start)),
            Self::Literal => {
                let digits = start + usize::from(text == "-");
                is_literal(digits).then_some(digits + 1)
            }
            Self::Visibility if text != "pub" => Some(start),
            Self::Visibility => Some(Shape::at(source, start).visibility.end),
            Self::Item => item(source, start),
            Self::Type => type_name(source, start, true),
            Self::Path => path(source, start, true),
            Self::Meta => {
                let end = if text == "unsafe" { start + 1 } else { path(source, start, false)? };
                match source.kind(end) {
                    Kind::Open(close) => Some(close + 1),
                    _ if source.at(end) == "=" => expression(source, end + 1),
                    _ => Some(end),
                }
            }
            Self::Pattern | Self::Parameter => pattern(source, start, self == Self::Pattern),
            Self::Expression if text == "let" => None,
            Self::Expression => expression(source, start),
            Self::Statement if text == "let" => {
                let mut end = pattern(source, start + 1, true)?;
                if source.at(end) == ":" {
                    end = type_name(source, end + 1, true)?;
                }
                if source.at(end) == "=" {
                    end = expression(source, end + 1)?;
                }
                Some(if source.at(end) == "else" { source.after(end + 1) } else { end })
            }
            Self::Statement => expression(source, start).or_else(|| item(source, start)),
        }
    }
}

fn is_name(source: &Source, position: usize) -> bool {
    source.kind(position) == Kind::Word || source.at(position).starts_with("$crate")
}

fn item(source: &Source, start: usize) -> Option<usize> {
    const STARTS: &str = "fn struct enum union trait type const static mod use impl crate extern";
    let shape = Shape::at(source, start);
    let is_item = STARTS.split(' ').any(|word| word == source.at(shape.keyword))
        || path(source, shape.keyword, false).is_some_and(|end| source.at(end) == "!");
    is_item.then_some(shape.span.end)
}

/// The position after the `>` that closes the `<` here.
fn angles(source: &Source, start: usize) -> Option<usize> {
    let close = source.outside_angles(start..usize::MAX).next()?;
    (source.at(close) == ">").then_some(close + 1)
}

fn path(source: &Source, start: usize, is_type: bool) -> Option<usize> {
    let mut at = start + usize::from(source.at(start) == "::");
    loop {
        at = match source.at(at) {
            "<" => angles(source, at)?,
            word if is_name(source, at) && !is_keyword(word) => at + 1,
            _ => return None,
        };
        match source.at(at) {
            "<" if is_type && source.at(at + 1) != "=" => at = angles(source, at)?,
            "(" if is_type => return returning(source, source.after(at)),
            _ => {}
        }
        if source.at(at) != "::" {
            return Some(at);
        }
        at += 1;
    }
}

fn returning(source: &Source, at: usize) -> Option<usize> {
    if source.at(at) == "->" { type_name(source, at + 1, false) } else { Some(at) }
}

/// A type. With `is_sum` it may go on as `A + B`.
fn type_name(source: &Source, start: usize, is_sum: bool) -> Option<usize> {
    let mut at = start;
    let end = loop {
        at = match (source.kind(at), source.at(at)) {
            (_, "&" | "*" | "?" | "dyn" | "impl" | "unsafe") => at + 1,
            (_, "mut" | "const") if at > start => at + 1,
            (Kind::Lifetime, _) if source.before(at) == "&" => at + 1,
            (_, "extern") => at + 1 + usize::from(source.kind(at + 1) == Kind::Literal),
            (_, "for") => angles(source, at + 1)?,
            (_, "fn") => break returning(source, source.after(at + 1))?,
            (_, "(" | "[" | "!") => break source.after(at),
            (Kind::Lifetime, _) if source.before(at) == "+" => break at + 1,
            _ => match path(source, at, true)? {
                end if source.is_macro_call(end - 1) => break source.after(end + 1),
                end => break end,
            },
        };
    };
    let has_more = is_sum && source.operator(end) == "+";
    if has_more { type_name(source, end + 1, true).or(Some(end + 1)) } else { Some(end) }
}

fn pattern(source: &Source, start: usize, has_alternatives: bool) -> Option<usize> {
    let mut at = start;
    loop {
        at = match (source.kind(at), source.operator(at)) {
            (_, "&" | "&&" | "-" | "mut" | "ref" | ".." | "..=") => source.token_end(at),
            (_, "|") if has_alternatives => at + 1,
            (kind, text) => {
                let end = match kind {
                    Kind::Literal => at + 1,
                    Kind::Open(close) if text != "{" => close + 1,
                    _ => match path(source, at, false) {
                        Some(end) if source.is_macro_call(end - 1) => source.after(end + 1),
                        Some(end) if matches!(source.at(end), "(" | "{") => source.after(end),
                        Some(end) => end,
                        None => return (at > start && source.before(at) == ".").then_some(at),
                    },
                };
                match source.operator(end) {
                    "@" | ".." | "..=" | "..." => source.token_end(end),
                    "|" if has_alternatives => end + 1,
                    _ => return Some(end),
                }
            }
        };
    }
}

fn expression(source: &Source, start: usize) -> Option<usize> {
    const BINARY: &str =
        "+ - * / % ^ & | && || << >> == != < > <= >= = += -= *= /= %= ^= &= |= <<= >>=";
    let mut at = operand(source, start)?;
    loop {
        at = match source.operator(at) {
            "(" | "[" => source.after(at),
            "?" => at + 1,
            "." if source.at(at + 2) == "::" => angles(source, at + 3)?,
            "." => at + 2,
            "as" => type_name(source, at + 1, false)?,
            ".." | "..=" => operand(source, source.token_end(at)).unwrap_or(source.token_end(at)),
            text if BINARY.split(' ').any(|binary| binary == text) => {
                operand(source, source.token_end(at))?
            }
            _ => return Some(at),
        };
    }
}

fn operand(source: &Source, start: usize) -> Option<usize> {
    let at = attributes::skip(source, start, "[");
    let next = source.token_end(at);
    match (source.kind(at), source.operator(at)) {
        (Kind::Literal | Kind::Open(_), _) => Some(next),
        (Kind::Lifetime, _) if source.at(next) == ":" => operand(source, next + 1),
        (_, "-" | "!" | "*" | "&" | "&&" | "move" | "async") => operand(source, next),
        (_, "mut" | "const") if source.before(at) == "&" || source.before(at) == "raw" => {
            operand(source, next)
        }
        (_, "raw") if matches!(source.at(next), "mut" | "const") => operand(source, next),
        (_, "unsafe" | "const" | "loop") => (source.at(next) == "{").then(|| source.after(next)),
        (_, ".." | "..=" | "return" | "break" | "continue") => {
            let next = next + usize::from(source.kind(next) == Kind::Lifetime);
            Some(operand(source, next).unwrap_or(next))
        }
        (_, "||") => operand(source, returning(source, next)?),
        (_, "|") => {
            let close = source.trees(next..usize::MAX).find(|&at| source.at(at) == "|")?;
            operand(source, returning(source, close + 1)?)
        }
        (_, "if" | "while" | "match" | "for") => {
            let mut at = at;
            while source.at(at) != "{" {
                at = match source.at(at) {
                    "let" | "for" => pattern(source, at + 1, true)?,
                    _ if source.kind(at) == Kind::Close => return None,
                    _ => source.after(at),
                };
            }
            let end = source.after(at);
            if source.at(end) == "else" { operand(source, end + 1) } else { Some(end) }
        }
        _ => match path(source, at, false)? {
            end if source.is_macro_call(end - 1) => Some(source.after(end + 1)),
            end if source.at(end) == "{" => Some(source.after(end)),
            end => Some(end),
        },
    }
}
