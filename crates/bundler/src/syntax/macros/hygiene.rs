//! Keeps a macro's local variables apart from its caller's when an expansion is written as text.

use crate::syntax::references::DECLARERS;
use crate::syntax::{Kind, Source, Span, is_keyword, is_primitive};
use std::collections::{BTreeMap, BTreeSet};

/// The positions of the variables and labels that need a new name, and that name.
pub fn clashes(source: &Source, span: Span) -> Vec<(usize, String)> {
    let may_be_local = |&at: &usize| {
        let (text, before, next) = (source.at(at), source.before(at), source.at(at + 1));
        let is_member = before == "::" || (before == "." && source.before(at - 1) != ".");
        let is_field = || {
            next == ":"
                && matches!(before, "{" | "," | "pub")
                && source.enclosing(at).is_some_and(|open| source.at(open) == "{")
        };
        match source.kind(at) {
            Kind::Lifetime => {
                matches!(before, "break" | "continue")
                    || (next == ":" && matches!(source.at(at + 2), "loop" | "for" | "while" | "{"))
            }
            Kind::Word => {
                let is_reserved = is_keyword(text)
                    || is_primitive(text)
                    || matches!(text, "_" | "self" | "super" | "crate" | "true" | "false");
                let is_item = text.starts_with(char::is_uppercase)
                    || DECLARERS.contains(&before)
                    || next == "::"
                    || source.is_macro_call(at);
                !(is_reserved || is_item || is_member || is_field())
            }
            _ => false,
        }
    };
    if span.clone().all(|at| source.trace(at).expansion_id == 0) {
        return Vec::new();
    }
    let mut names: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    let mut attribute_end = 0;
    for at in span {
        if source.at(at) == "[" && source.before(at) == "#" {
            attribute_end = attribute_end.max(source.after(at));
        } else if at >= attribute_end && may_be_local(&at) {
            names.entry(source.at(at)).or_default().push(at);
        }
    }

    let (expansion_id, mut renamed) = (|at: usize| source.trace(at).expansion_id, Vec::new());
    for (name, positions) in names {
        let authors: BTreeSet<usize> = positions.iter().map(|&at| expansion_id(at)).collect();
        // A name that is only ever called is a function's, and functions have no hygiene.
        let binds = |who: usize| {
            positions.iter().any(|&at| expansion_id(at) == who && source.at(at + 1) != "(")
        };
        let keeper = authors.iter().find(|&&who| !binds(who)).or(authors.first());
        for (number, who) in authors.iter().enumerate() {
            if Some(who) != keeper && binds(*who) {
                let own = positions.iter().filter(|&&at| expansion_id(at) == *who);
                renamed.extend(own.map(|&at| (at, format!("{name}__{number}"))));
            }
        }
    }
    renamed
}
