//! Turns the compiler's suggestions into edits of a draft.

use crate::model::USER;
use crate::print::{Draft, FILE_NAME};
use crate::syntax::edit::Edit;
use cargo_metadata::diagnostic::{Applicability, Diagnostic, DiagnosticSpan};
use std::path::Path;

pub fn is_in_draft(span: &DiagnosticSpan) -> bool {
    Path::new(&span.file_name).ends_with(FILE_NAME)
}

pub fn edit(span: &DiagnosticSpan) -> Option<Edit> {
    let text = span.suggested_replacement.clone().filter(|_| is_in_draft(span))?;
    Some(Edit { bytes: span.byte_start as usize..span.byte_end as usize, text })
}

/// The fixes that the compiler is sure of, for errors in libraries that were written for another
/// edition. Errors in the solution are for the user to fix.
pub fn for_libraries(draft: &Draft, errors: &[Diagnostic]) -> Vec<Edit> {
    let is_sure = |span: &&DiagnosticSpan| {
        is_in_draft(span) && span.suggestion_applicability == Some(Applicability::MachineApplicable)
    };
    let suggestions = errors.iter().filter_map(|error| {
        error.children.iter().find(|child| child.spans.iter().any(|span| is_sure(&span)))
    });
    let edits = suggestions.flat_map(|child| &child.spans).filter(is_sure).filter_map(edit);
    let mut edits = Vec::from_iter(edits.filter(|edit| draft.crate_at(edit.bytes.start) != USER));
    // Several errors may ask for the same fix.
    edits.sort_by_key(|edit| (edit.bytes.start, edit.bytes.end));
    edits.dedup_by_key(|edit| edit.bytes.clone());
    edits
}
