//! What the compiler has shown about which items are needed.

use super::impls;
use crate::model::{ItemId, ItemKind};
use crate::resolve::Resolver;
use crate::syntax::items::ImplHeader;
use crate::syntax::references::{self, Reference};
use crate::syntax::{Words, is_primitive};

/// In an entry of [`Hints::impls`], matches any trait.
const ANY_TRAIT: &str = "*";

/// What more to keep after a draft has failed, out of what its errors name.
#[derive(Clone, Copy)]
pub enum Step {
    Impls,
    AllImplsOfTypes,
    Names,
    AllWords,
}

/// Each keeps more than the one before, and is tried if that one did not change the draft.
pub const STEPS: [Step; 4] = [Step::Impls, Step::AllImplsOfTypes, Step::Names, Step::AllWords];

#[derive(Default)]
pub struct Hints {
    /// Whatever has one of these names is kept.
    pub names: Words,
    /// For a narrow file, the `impl`s that are needed. Each is given by the words in its trait and
    /// its type.
    pub impls: Option<Vec<Words>>,
}

impl Hints {
    /// Returns whether the step applies. `subjects` are the traits and types that the errors name.
    pub fn take(&mut self, step: Step, names: &Words, subjects: &[Words]) -> bool {
        match (step, &mut self.impls) {
            (Step::Impls, Some(impls)) => impls.extend_from_slice(subjects),
            (Step::AllImplsOfTypes, Some(impls)) => {
                impls.extend(subjects.iter().map(|words| words | &[ANY_TRAIT.to_string()].into()))
            }
            (Step::Names, _) => self.names.extend(names.iter().cloned()),
            (Step::AllWords, _) => self.names.extend(subjects.iter().flatten().cloned()),
            (_, None) => return false,
        }
        true
    }

    pub(super) fn rule_out(&self, resolver: &Resolver, id: ItemId) -> bool {
        let Some(needed) = &self.impls else { return false };
        let (codebase, item, source) =
            (resolver.codebase, &resolver.codebase.items[id], resolver.codebase.source(id));
        let header = ImplHeader::at(source, item.shape.keyword).subject;
        let references =
            references::find(source, header.clone(), &codebase.crate_of(item.module).options);
        let Some(Reference::Path { path, .. }) = references.first() else { return false };
        let Some(name) = path.segments.last() else { return false };
        // Marker traits always stay: each would cost a run of the compiler to find, and some change
        // what code does without causing an error.
        let is_marker = item.members.is_empty()
            && !matches!(name.as_str(), "Eq" | "Error")
            && !name.ends_with("Iterator");
        let is_type = |&member: &ItemId| {
            codebase.source(member).at(codebase.items[member].shape.keyword) == "type"
        };
        let has_only_types = !item.members.is_empty() && item.members.iter().all(is_type);
        if name == "Drop" || self.names.contains(name) || is_marker || has_only_types {
            return false;
        }

        let own =
            impls::subjects(resolver, id).into_iter().map(|meanings| &codebase.items[meanings[0]]);
        let own = own.filter(|subject| matches!(subject.kind, ItemKind::Type { .. }));
        let primitives = header.map(|at| source.at(at)).filter(|word| is_primitive(word));
        let types: Vec<&str> = own.map(|subject| subject.name.as_str()).chain(primitives).collect();
        !needed.iter().any(|words| {
            (words.contains(name) || (words.contains(ANY_TRAIT) && !types.is_empty()))
                && types.iter().all(|&word| words.contains(word))
        })
    }
}
