//! Takes the compiler's advice on libraries that were written for another edition.

use super::compile::is_in_draft;
use crate::model::Codebase;
use crate::print::Draft;
use cargo_metadata::diagnostic::{Applicability, Diagnostic, DiagnosticLevel, DiagnosticSpan};
use std::ops::Range;

/// Before edition 2021 an array's `.into_iter()` gives references, which may well compile.
const ARRAY_LINT: &str = "array_into_iter";
pub const LINTS: [&str; 2] = ["--force-warn", ARRAY_LINT];

/// Says whether anything could be mended. The user's code is never touched.
pub fn libraries(codebase: &Codebase, draft: &mut Draft, diagnostics: &[Diagnostic]) -> bool {
    let is_newer = |span: &DiagnosticSpan| {
        let library = draft.library_at(span.byte_start as usize).filter(|_| is_in_draft(span));
        library.is_some_and(|library| codebase.crates[draft.crates[library].0].edition >= 2021)
    };
    let mut fixes = Vec::new();
    for said in diagnostics {
        if said.level == DiagnosticLevel::Error {
            fixes.extend(sure_fixes(said));
        } else if said.code.as_ref().is_some_and(|code| code.code == ARRAY_LINT)
            && said.spans.iter().any(is_newer)
        {
            // The first advice keeps the old meaning, and the last gives the new one.
            let advice = said.children.iter().rfind(|child| !child.spans.is_empty());
            fixes.extend(advice.into_iter().flat_map(|child| &child.spans).filter_map(fix));
        }
    }
    fixes.sort_by_key(|(bytes, _)| (bytes.start, bytes.end));
    fixes.dedup_by_key(|(bytes, _)| bytes.clone());

    let mut untouched = usize::MAX;
    for (bytes, text) in fixes.into_iter().rev() {
        if let Some(library) = draft.library_at(bytes.start)
            && bytes.end <= untouched
        {
            draft.crates[library].1 = draft.crates[library].1 + text.len() - bytes.len();
            untouched = bytes.start;
            draft.file.replace(bytes, text);
        }
    }
    untouched != usize::MAX
}

fn fix(span: &DiagnosticSpan) -> Option<(Range<usize>, &str)> {
    let text = span.suggested_replacement.as_deref().filter(|_| is_in_draft(span))?;
    Some((span.byte_start as usize..span.byte_end as usize, text))
}

/// The changes that the compiler is sure of.
fn sure_fixes(error: &Diagnostic) -> impl Iterator<Item = (Range<usize>, &str)> {
    let is_sure = |span: &&DiagnosticSpan| {
        is_in_draft(span) && span.suggestion_applicability == Some(Applicability::MachineApplicable)
    };
    let advice = error.children.iter().find(|child| child.spans.iter().any(|span| is_sure(&span)));
    advice.into_iter().flat_map(|child| &child.spans).filter(is_sure).filter_map(fix)
}
