//! Tells local variables from the functions of the same name, such as `rng` from `rand::rng`.

use crate::syntax::items::Shape;
use crate::syntax::{Kind, Source, Span};

/// A variable's name, and the expansion that wrote it.
pub type Name<'a> = (&'a str, usize);

pub fn name_at(source: &Source, position: usize) -> Name<'_> {
    (source.at(position), source.trace(position).expansion_id)
}

/// The variables that a plain `let` or a parameter binds, each with where it is in force.
pub fn find(source: &Source, span: Span) -> Vec<(Name<'_>, Span)> {
    let (mut variables, mut ends) = (Vec::new(), vec![span.end]);
    for at in span {
        match (source.kind(at), source.at(at)) {
            (Kind::Open(close), _) => ends.push(close),
            (Kind::Close, _) => drop(ends.pop()),
            (_, "let") if matches!(source.before(at), "{" | "}" | ";") => {
                let name = at + 1 + usize::from(source.at(at + 1) == "mut");
                let scope = Shape::at(source, at).span.end..ends.last().copied().unwrap_or(0);
                if matches!(source.at(name + 1), "=" | ":" | ";") {
                    variables
                        .extend([name..name + 1, scope].map(|span| (name_at(source, name), span)));
                }
            }
            (_, "fn") if source.kind(at + 1) == Kind::Word => {
                let list = source.outside_angles(at..usize::MAX).find(|&at| source.at(at) == "(");
                let trees = source.trees(list.map_or(0..0, |list| source.inside(list)));
                let scope = at..Shape::at(source, at).span.end;
                let names = trees.filter(|&at| source.at(at + 1) == ":");
                variables.extend(names.map(|name| (name_at(source, name), scope.clone())));
            }
            _ => {}
        }
    }
    variables
}
