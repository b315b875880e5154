//! Runs a compiler on a draft, and traces its errors back to the original files.

use super::{Mismatch, fixes};
use crate::error::{Error, Result, at};
use crate::model::Codebase;
use crate::print::Draft;
use crate::syntax::{INTEGERS, Words, words};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const FILE: &str = "main.rs";
const MOST_MENDS: usize = 3;
const MOST_ERRORS_SHOWN: usize = 5;

pub struct Compiler<'a> {
    pub command: &'a dyn Fn() -> Command,
    pub edition: u16,
    pub folder: &'a Path,
    pub codebase: &'a Codebase,
}

impl Compiler<'_> {
    /// Mends the draft if need be, and returns the executable.
    pub fn compile(&self, draft: &mut Draft) -> Result<Result<PathBuf, Mismatch>> {
        let mut diagnostics = self.run(&draft.file.text)?;
        for _ in 0..MOST_MENDS {
            if !fixes::libraries(self.codebase, draft, &diagnostics) {
                break;
            }
            diagnostics = self.run(&draft.file.text)?;
        }
        diagnostics.retain(is_placed_error);
        if diagnostics.is_empty() {
            return Ok(Ok(self.folder.join("main")));
        }

        let mut list: Vec<_> =
            diagnostics.iter().map(|error| self.describe(error, draft)).collect();
        list.dedup();
        list.truncate(MOST_ERRORS_SHOWN);
        let heading = format!("the file does not compile in edition {}", self.edition);
        let error = Error::DoesNotCompile(format!("{heading}:\n{}", list.join("\n")));
        let names = diagnostics.iter().flat_map(|error| quoted(&error.message)).collect();
        Ok(Err(Mismatch { error, names, subjects: diagnostics.iter().map(subject).collect() }))
    }

    /// What the compiler says, which includes an error with a place unless it succeeds.
    fn run(&self, text: &str) -> Result<Vec<Diagnostic>> {
        let Compiler { edition, folder, .. } = *self;
        let folder = std::path::absolute(folder).map_err(at(folder))?;
        fs::create_dir_all(&folder)
            .and_then(|()| fs::write(folder.join(FILE), text))
            .map_err(at(&folder))?;
        let mut rustc = (self.command)();
        rustc.args(["--edition", &edition.to_string(), "--error-format=json"]);
        // A panic's message has no use for a scratch folder's name.
        rustc.arg(format!("--remap-path-prefix={}=", folder.display()));
        rustc.args(fixes::LINTS).arg(folder.join(FILE)).arg("-o").arg(folder.join("main"));
        let output =
            rustc.stdin(Stdio::null()).output().map_err(at(rustc.get_program().as_ref()))?;

        let stderr = String::from_utf8_lossy(&output.stderr);
        let diagnostics: Vec<Diagnostic> =
            stderr.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
        if (output.status.success() && folder.join("main").is_file())
            || diagnostics.iter().any(is_placed_error)
        {
            return Ok(diagnostics);
        }
        let unplaced = diagnostics.iter().find(|error| error.level == DiagnosticLevel::Error);
        let cause = unplaced
            .map_or(stderr.trim(), |error| error.rendered.as_ref().unwrap_or(&error.message));
        let rustc = rustc.get_program().display();
        Err(Error::Tool(format!("{rustc} could not compile for edition {edition}: {cause:.2000}")))
    }

    fn describe(&self, error: &Diagnostic, draft: &Draft) -> String {
        let primary = error.spans.iter().find(|span| span.is_primary);
        let label = primary.and_then(|span| span.label.as_ref()).filter(|label| !label.is_empty());
        let message =
            error.message.clone() + &label.map_or(String::new(), |label| format!(" ({label})"));

        // An error inside a macro is placed where the user's code calls it, if it does.
        let callers = std::iter::successors(primary, |span| Some(&span.expansion.as_ref()?.span));
        let bytes: Vec<usize> =
            callers.filter(|span| is_in_draft(span)).map(|span| span.byte_start as usize).collect();
        let byte = bytes.iter().find(|&&byte| draft.library_at(byte).is_none()).or(bytes.first());
        let Some(origin) = byte.and_then(|&byte| draft.file.origin(byte)) else { return message };
        let (source, line) = self.codebase.line_of(origin.file, origin.byte);
        let text = fs::read_to_string(&source.path).unwrap_or_default();
        let text = text.lines().nth(line - 1).unwrap_or_default().trim();
        format!("{}:{line}: {message}\n    {text:.120}", source.path.display())
    }
}

/// The words of the code that a message quotes.
fn quoted(message: &str) -> Words {
    let mut quoted: Words = message.split('`').skip(1).step_by(2).flat_map(words).collect();
    if message.contains("{integer}") {
        quoted.extend(INTEGERS.map(String::from));
    }
    quoted
}

/// The same for all of an error, but for the lists of candidates, which take several lines.
fn subject(error: &Diagnostic) -> Words {
    let labels = error.spans.iter().filter_map(|span| span.label.as_deref());
    // The notes on an unmet bound are about who asks for it.
    let is_bound = error.code.as_ref().is_some_and(|code| code.code == "E0277");
    let notes =
        error.children.iter().filter(|child| !is_bound || child.level == DiagnosticLevel::Help);
    let notes = notes.map(|child| child.message.as_str()).filter(|note| !note.contains("\n  "));
    labels.chain(notes).chain([error.message.as_str()]).flat_map(quoted).collect()
}

fn is_placed_error(said: &Diagnostic) -> bool {
    said.level == DiagnosticLevel::Error && !said.spans.is_empty()
}

pub fn is_in_draft(span: &DiagnosticSpan) -> bool {
    Path::new(&span.file_name).ends_with(FILE)
}
