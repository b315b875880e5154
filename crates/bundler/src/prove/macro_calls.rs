//! Finds the macro calls that take another rule in another edition.
//!
//! From edition 2021 on `$p:pat` matches `A | B`, and from 2024 on `$e:expr` matches `_` and
//! `const { … }`. rustc's lints name every macro with such a fragment, however it is called.

use crate::syntax::Source;
use crate::syntax::macros::Definition;

/// How many calls are followed from one call in the file. rustc's limit on their depth is the same.
const MOST_EXPANSIONS: usize = 128;
/// A call counts once more for each so many tokens, in case a macro keeps doubling its arguments.
const TOKENS_PER_EXPANSION: usize = 1000;

pub struct Macros<'a> {
    source: &'a Source,
    /// Each name of a macro, and the position of the bracket around its rules.
    names: Vec<(&'a str, usize)>,
    /// The edition in which the token at a position was written.
    own_edition: &'a dyn Fn(usize) -> u16,
}

impl<'a> Macros<'a> {
    pub fn new(source: &'a Source, own_edition: &'a dyn Fn(usize) -> u16) -> Self {
        let keywords = source.all().filter(|&at| source.at(at) == "macro_rules");
        let mut names = Vec::from_iter(keywords.map(|at| (source.at(at + 2), at + 3)));
        let renamings = Vec::from_iter(source.all().filter(|&at| source.at(at) == "as"));
        let mut done = 0;
        while let Some(&(name, body)) = names.get(done) {
            for &at in renamings.iter().filter(|&&at| source.before(at) == name) {
                if !names.contains(&(source.at(at + 1), body)) {
                    names.push((source.at(at + 1), body));
                }
            }
            done += 1;
        }
        Macros { source, names, own_edition }
    }

    /// The positions of each such call, and of the macro whose rule changes.
    pub fn changed_calls(&self, edition: u16) -> impl Iterator<Item = (usize, usize)> {
        calls_to_follow(self.source).filter_map(move |call| {
            let mut budget = MOST_EXPANSIONS;
            Some((call, self.changed_macro(self.source, call, edition, &mut budget)?))
        })
    }

    /// The called macro may pass its arguments on, so the calls in its expansion are tried too.
    fn changed_macro(
        &self,
        caller: &Source,
        call: usize,
        edition: u16,
        budget: &mut usize,
    ) -> Option<usize> {
        let arguments = caller.inside(call + 2);
        self.names.iter().filter(|(name, _)| *name == caller.at(call)).find_map(|&(_, body)| {
            *budget = budget.checked_sub(1 + arguments.len() / TOKENS_PER_EXPANSION)?;
            let source = self.source;
            let in_edition =
                |edition| Definition { source, body, edition, owner: 0, is_local_inner: false };
            let own = in_edition((self.own_edition)(body)).expand(caller, arguments.clone(), 1)?;
            // If no rule matches there, the compiler says so.
            if in_edition(edition).rule_for(caller, arguments.clone())? != own.rule {
                return Some(body);
            }
            calls_to_follow(&own.source)
                .find_map(|inner| self.changed_macro(&own.source, inner, edition, budget))
        })
    }
}

/// The calls with an argument that the editions may match differently.
fn calls_to_follow(source: &Source) -> impl Iterator<Item = usize> {
    let is_affected = |at| matches!(source.at(at), "_" | "const" | "|");
    source
        .all()
        .filter(move |&at| source.is_macro_call(at) && source.inside(at + 2).any(is_affected))
}
