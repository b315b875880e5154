//! Keeps the meaning of code that the file puts into another edition than its crate's, or warns.
//!
//! rustc's migration lints find the code whose meaning differs, but only while it compiles in the
//! older of the two editions. So the draft is checked in that edition, whichever way the code moves.

use super::compile::{Compiler, is_placed_error};
use super::fixes::{self, is_in_draft};
use super::guards::Guards;
use super::macro_calls::Macros;
use crate::error::Result;
use crate::model::{Codebase, CrateId, USER};
use crate::print::{Draft, FILE_NAME};
use crate::syntax::Source;
use crate::syntax::edit::Edit;
use cargo_metadata::diagnostic::Diagnostic;
use std::collections::BTreeMap;

/// A change of meaning, and the lint that finds it.
struct Change {
    lint: &'static str,
    /// The first edition with the new meaning.
    edition: u16,
    difference: &'static str,
}

const IF_LET: Change = Change {
    lint: "if_let_rescope",
    edition: 2024,
    difference: "from edition 2024 on, a temporary of this `if let` is dropped before the `else`, \
                 and earlier it is held to the end. Give the value a name with `let` first",
};
const TAIL: Change = Change {
    lint: "tail_expr_drop_order",
    edition: 2024,
    difference: "from edition 2024 on, a temporary of a block's last expression is dropped within \
                 the block, and earlier it is held longer. Give the value a name with `let` first",
};
const INTO_ITER: &str = "this `.into_iter()` gives references in one and values in the other. \
                         Write `x.iter()` or `IntoIterator::into_iter(x)`";
const CHANGES: [Change; 5] = [
    Change { lint: "array_into_iter", edition: 2021, difference: INTO_ITER },
    Change { lint: "boxed_slice_into_iter", edition: 2024, difference: INTO_ITER },
    Change {
        lint: "rust_2021_incompatible_closure_captures",
        edition: 2021,
        difference: "from edition 2021 on this closure takes, and drops, only the fields that it \
                     uses. Give those fields names with `let` first",
    },
    IF_LET,
    TAIL,
];

pub struct Editions<'a> {
    pub codebase: &'a Codebase,
    /// The judge's.
    pub editions: &'a [u16],
    /// Gives Cargo's compiler, set to check a file in an edition. The judge's may lack the lints.
    pub checker: &'a dyn Fn(u16) -> Result<Compiler<'a>>,
}

impl Editions<'_> {
    /// Edits the draft so that it keeps its meaning, and adds a warning wherever that cannot be done.
    pub fn adapt(&self, draft: &mut Draft) -> Result<()> {
        let is_newer = |id| self.edition(id) >= 2024 && self.other_side(id, 2024).is_some();
        let changes_edition =
            |id| self.other_side(id, 2021).or(self.other_side(id, 2024)).is_some();
        if draft.crate_ids().any(changes_edition) {
            let source = Source::new(FILE_NAME.as_ref(), draft.file.text.clone())?;
            self.warn_of_macro_calls(draft, &source);
            if draft.crate_ids().any(is_newer) {
                self.release_guards(draft, &source, is_newer)?;
            }
        }

        let (mut edits, mut whole_file_lints) = (Vec::new(), None);
        for (change, old_edition) in [(2021, 2018), (2024, 2021)] {
            let moved =
                Vec::from_iter(draft.crate_ids().filter(|&id| self.needs_check(draft, id, change)));
            if moved.is_empty() {
                continue;
            }
            // Edition 2018 has the lints of both changes.
            if whole_file_lints.is_none() {
                whole_file_lints = self.lint(&draft.file.text, old_edition)?;
            }
            let mut lints = whole_file_lints.clone();
            if lints.is_none() && !moved.contains(&USER) {
                lints = self.lint(&draft.without_solution(), old_edition)?;
            }
            match lints {
                Some(lints) => {
                    lints.iter().for_each(|lint| self.follow(draft, lint, change, &mut edits))
                }
                None => self.warn_unchecked(draft, &moved, change),
            }
        }
        draft.apply(edits);
        Ok(())
    }

    fn edition(&self, id: CrateId) -> u16 {
        self.codebase.crates[id].edition
    }

    /// An edition of the judge's that a change separates from the crate's own.
    fn other_side(&self, id: CrateId, change: u16) -> Option<u16> {
        let is_old = self.edition(id) < change;
        self.editions.iter().copied().find(|&edition| (edition < change) != is_old)
    }

    /// The file is also compiled in the solution's edition, to be compared with Cargo's build.
    fn is_moved(&self, id: CrateId, change: u16) -> bool {
        self.other_side(id, change).is_some()
            || (self.edition(id) < change) != (self.edition(USER) < change)
    }

    /// Most files inline a published crate of an old edition, and need not pay for checking it.
    fn needs_check(&self, draft: &Draft, id: CrateId, change: u16) -> bool {
        let is_published = self.codebase.crates[id].package.source.is_some();
        self.is_moved(id, change) && (!is_published || is_sensitive(draft.text_of(id)))
    }

    /// `None` if the text does not compile in that edition.
    fn lint(&self, text: &str, edition: u16) -> Result<Option<Vec<Diagnostic>>> {
        let mut compiler = (self.checker)(edition)?;
        compiler.flags.push("--crate-type=lib".to_string());
        compiler.flags.extend(CHANGES.map(|change| format!("--force-warn={}", change.lint)));
        let diagnostics = compiler.run(text)?;
        Ok((!diagnostics.iter().any(is_placed_error)).then_some(diagnostics))
    }

    fn warn_of_macro_calls(&self, draft: &mut Draft, source: &Source) {
        let byte = |at: usize| source.bytes(at..at).start;
        let own_edition = |at| self.edition(draft.crate_at(byte(at)));
        let (macros, mut warnings) = (Macros::new(source, &own_edition), BTreeMap::new());
        for &edition in self.editions {
            for (call, definition) in macros.changed_calls(edition) {
                let [call_place, place] =
                    [call, definition].map(|at| draft.place(self.codebase, byte(at)));
                warnings.entry(call).or_insert(format!(
                    "{call_place}: in the judge's edition {edition} this call takes another rule \
                     of the macro at {place}, which is written for edition {}. `pat` matches \
                     `A | B` from 2021 on, and `expr` matches `_` and `const {{ … }}` from 2024 on. \
                     Put the rule that you mean first, or the argument in parentheses.",
                    own_edition(definition)
                ));
            }
        }
        warnings.into_values().for_each(|warning| draft.warn(warning));
    }

    /// Handles the guards that the lints miss, in the crates that move out of edition 2024.
    fn release_guards(
        &self,
        draft: &mut Draft,
        source: &Source,
        is_newer: impl Fn(CrateId) -> bool,
    ) -> Result<()> {
        let (guards, byte) = (Guards::new(source), |at: usize| source.bytes(at..at).start);
        for tail in guards.in_block_tails().map(byte) {
            if is_newer(draft.crate_at(tail)) {
                self.warn(draft, tail, &TAIL);
            }
        }
        let if_lets = guards.in_if_lets().filter(|one| is_newer(draft.crate_at(byte(one.keyword))));
        let if_lets = Vec::from_iter(if_lets);
        if if_lets.is_empty() {
            return Ok(());
        }
        let mut rewritten = draft.clone();
        let numbered = if_lets.iter().zip(1..);
        rewritten.apply(numbered.flat_map(|(one, number)| one.edits(source, number)).collect());
        // A `break` or a `continue` with no label is not allowed in a labelled block.
        if self.lint(&rewritten.file.text, 2021)?.is_some() {
            *draft = rewritten;
        } else {
            if_lets.iter().for_each(|one| self.warn(draft, byte(one.keyword), &IF_LET));
        }
        Ok(())
    }

    /// Acts on a lint, if it is about code that the change in `edition` affects.
    fn follow(&self, draft: &mut Draft, lint: &Diagnostic, edition: u16, edits: &mut Vec<Edit>) {
        let name = lint.code.as_ref().map_or("", |code| code.code.as_str());
        let change = CHANGES.iter().find(|change| change.lint == name && change.edition == edition);
        let span = lint.spans.iter().find(|span| span.is_primary && is_in_draft(span));
        let (Some(change), Some(span)) = (change, span) else { return };
        let byte = span.byte_start as usize;
        let owner = draft.crate_at(byte);
        if !self.is_moved(owner, edition) {
            return;
        }
        let is_newer = self.edition(owner) >= edition;
        if change.difference == INTO_ITER {
            // The first suggestion keeps the old meaning, and the second gives the new one.
            let mut suggestions = lint.children.iter().filter(|child| !child.spans.is_empty());
            match suggestions.nth(usize::from(is_newer)) {
                // In a macro it may be called on other types too.
                Some(suggestion) if span.expansion.is_none() => {
                    edits.extend(suggestion.spans.iter().filter_map(fixes::edit))
                }
                _ => self.warn(draft, byte, change),
            }
        } else if (is_newer && name == IF_LET.lint) || has_visible_destructor(draft, lint) {
            self.warn(draft, byte, change);
        }
    }

    fn warn(&self, draft: &mut Draft, byte: usize, change: &Change) {
        let owner = draft.crate_at(byte);
        if let Some(edition) = self.other_side(owner, change.edition) {
            let (place, own) = (draft.place(self.codebase, byte), self.edition(owner));
            draft.warn(format!(
                "{place}: this code is written for edition {own}, and may behave differently in \
                 the judge's edition {edition}: {}.",
                change.difference
            ));
        }
    }

    fn warn_unchecked(&self, draft: &mut Draft, moved: &[CrateId], change: u16) {
        for &id in moved {
            if let Some(edition) = self.other_side(id, change)
                && is_sensitive(draft.text_of(id))
            {
                let (name, own) = (&self.codebase.crates[id].package.name, self.edition(id));
                draft.warn(format!(
                    "`{name}` is written for edition {own}, and rustc cannot check that it means \
                     the same in the judge's edition {edition}, as the rest of the file needs that \
                     edition. `.into_iter()` on arrays and boxed slices, and the order of drops, \
                     may differ."
                ));
            }
        }
    }
}

/// Whether code has anything whose meaning is likely to depend on the edition.
fn is_sensitive(text: &str) -> bool {
    text.contains(".into_iter()") || text.contains("Drop for")
}

/// Whether a lint about the order of drops involves a destructor that can change the output: the
/// program's own, or one that flushes a buffer. The others only free memory or a lock.
fn has_visible_destructor(draft: &Draft, lint: &Diagnostic) -> bool {
    let notes = lint.children.iter().filter(|child| child.message.contains("destructor"));
    let mut destructors = notes.flat_map(|note| &note.spans).peekable();
    if destructors.peek().is_none() {
        // The lint about closures names none.
        let has_any = ["Drop for", "BufWriter"].iter().any(|sign| draft.file.text.contains(sign));
        return has_any && lint.message.contains("drop order");
    }
    destructors.any(|span| is_in_draft(span) || span.file_name.contains("io/buffered"))
}
