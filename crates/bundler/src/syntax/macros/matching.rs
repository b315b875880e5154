//! Matches a call's arguments against one rule.

use super::{Definition, Fragment, Repetition};
use crate::syntax::{Kind, Source, Span};

pub enum Binding<'a> {
    One(Fragment, Span),
    /// The arguments that each iteration of a repetition took, and what it bound.
    Many(Vec<(Span, Bindings<'a>)>),
}

/// What each `$name` matched. A repetition is one entry, with all the names inside it.
pub type Bindings<'a> = Vec<(Vec<&'a str>, Binding<'a>)>;

pub fn bind<'a>(
    definition: &Definition<'a>,
    matcher: usize,
    arguments: &Source,
) -> Option<Bindings<'a>> {
    let mut bindings = Bindings::new();
    let end = sequence(definition, definition.source.inside(matcher), arguments, 0, &mut bindings)?;
    (end == arguments.all().end).then_some(bindings)
}

/// Returns the position after the arguments that `pattern` takes. Repetitions are greedy, which is
/// enough because the compiler refuses a rule that would have to give a fragment back.
fn sequence<'a>(
    definition: &Definition<'a>,
    pattern: Span,
    arguments: &Source,
    mut position: usize,
    bindings: &mut Bindings<'a>,
) -> Option<usize> {
    let (source, mut at) = (definition.source, pattern.start);
    while at < pattern.end {
        if let Some(repetition) = Repetition::at(source, at) {
            position = repeat(definition, &repetition, arguments, position, bindings)?;
            at = repetition.operator + 1;
        } else if source.kind(at) == Kind::Variable && source.at(at + 1) == ":" {
            let fragment = Fragment::named(source.at(at + 2), definition.edition)?;
            // Only the `expr` of edition 2024 may start so.
            let is_new = matches!(arguments.at(position), "_" | "const")
                && arguments.trace(position).opaque.is_none();
            let takes_new = source.at(at + 2) == "expr" && definition.edition >= 2024;
            if fragment == Fragment::Expression && is_new && !takes_new {
                return None;
            }
            let end = fragment.end(arguments, position)?;
            bindings.push((vec![source.at(at)], Binding::One(fragment, position..end)));
            (at, position) = (at + 3, end);
        } else if !is_same(source, at, arguments, position) {
            return None;
        } else {
            if let Kind::Open(_) = source.kind(at) {
                let end =
                    sequence(definition, source.inside(at), arguments, position + 1, bindings);
                end.filter(|&end| end + 1 == arguments.after(position))?;
            }
            (at, position) = (source.token_end(at), arguments.token_end(position));
        }
    }
    Some(position)
}

fn is_same(source: &Source, at: usize, arguments: &Source, position: usize) -> bool {
    source.operator(at) == arguments.operator(position)
        && arguments.trace(position).opaque.is_none()
}

fn repeat<'a>(
    definition: &Definition<'a>,
    Repetition { inside, separator, operator }: &Repetition,
    arguments: &Source,
    mut position: usize,
    bindings: &mut Bindings<'a>,
) -> Option<usize> {
    let (source, mut iterations) = (definition.source, Vec::new());
    while iterations.is_empty() || source.at(*operator) != "?" {
        let mut start = position;
        if !iterations.is_empty() && !separator.is_empty() {
            if !is_same(source, separator.start, arguments, position) {
                break;
            }
            start = arguments.token_end(position);
        }
        let mut iteration = Bindings::new();
        match sequence(definition, inside.clone(), arguments, start, &mut iteration) {
            Some(end) if end > position => position = end,
            _ => break,
        }
        iterations.push((start..position, iteration));
    }
    if iterations.is_empty() && source.at(*operator) == "+" {
        return None;
    }
    let names = inside.clone().filter(|&at| source.kind(at) == Kind::Variable);
    bindings.push((names.map(|at| source.at(at)).collect(), Binding::Many(iterations)));
    Some(position)
}
