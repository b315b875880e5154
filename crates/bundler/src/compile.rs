//! Compiles a draft as a judge would, and traces its errors back to the original files.

use crate::Request;
use crate::error::{Error, Result, at};
use crate::model::{Program, USER};
use crate::packages::{cargo, output_of};
use crate::print::Draft;
use cargo_metadata::Message;
use cargo_metadata::diagnostic::{Applicability, Diagnostic, DiagnosticLevel, DiagnosticSpan};
use std::ffi::OsString;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const FILE: &str = "main.rs";
const MOST_FIX_ROUNDS: usize = 3;
const MOST_ERRORS_SHOWN: usize = 5;

/// Returns the draft, mended if need be, and its executable for each edition.
pub fn prove(
    request: &Request,
    program: &Program,
    mut draft: Draft,
    folder: &Path,
) -> Result<(Draft, Vec<(u16, PathBuf)>)> {
    let externs = build_provided(request, program, &draft)?;
    let (mut executables, mut rounds) = (Vec::new(), 0);
    while let Some(&edition) = request.editions.get(executables.len()) {
        let folder = folder.join(edition.to_string());
        let errors = compile(request, &draft.text, edition, &externs, &folder)?;
        if errors.is_empty() {
            executables.push((edition, folder.join("main")));
        } else if rounds < MOST_FIX_ROUNDS && mend_libraries(&mut draft, &errors) {
            // The text has changed, so every edition has to be proven again.
            executables.clear();
            rounds += 1;
        } else if let Some(name) = library_missing_a_file(&draft, &errors) {
            let reason = "it declares a module's file inside a macro call".to_string();
            return Err(Error::CannotInline { name, reason });
        } else {
            let mut list: Vec<_> =
                errors.iter().map(|error| describe(error, program, &draft)).collect();
            list.dedup();
            list.truncate(MOST_ERRORS_SHOWN);
            let list = list.join("\n");
            return Err(Error::DoesNotCompile(format!(
                "the file does not compile in edition {edition}:\n{list}"
            )));
        }
    }
    Ok((draft, executables))
}

/// Builds the judge's own crates with the same compiler, and returns the flags that offer them.
fn build_provided(request: &Request, program: &Program, draft: &Draft) -> Result<Vec<OsString>> {
    if draft.provided.is_empty() {
        return Ok(Vec::new());
    }
    let manifest = program.crates[USER].package.manifest_path.as_std_path();
    let libraries = || draft.provided.iter().map(|&id| &program.crates[id]);
    let mut build = cargo("build", manifest);
    build
        .env("RUSTC", &request.rustc)
        .args(["--release", "--message-format=json-render-diagnostics"]);
    build.args(libraries().flat_map(|library| ["--package", &library.package.id.repr]));

    let mut flags = Vec::new();
    for message in Message::parse_stream(output_of(&mut build)?.as_bytes()).flatten() {
        if let Message::CompilerArtifact(artifact) = message {
            let folders = artifact.filenames.iter().filter_map(|file| file.parent());
            flags.extend(folders.map(|folder| format!("-Ldependency={folder}").into()));
            if let Some(library) =
                libraries().find(|library| library.package.id == artifact.package_id)
                && let Some(file) =
                    artifact.filenames.iter().find(|file| file.extension() == Some("rlib"))
            {
                flags.push(format!("--extern={}={file}", library.name).into());
            }
        }
    }
    flags.sort();
    flags.dedup();
    Ok(flags)
}

/// The compiler's errors: none if it succeeds.
fn compile(
    request: &Request,
    text: &str,
    edition: u16,
    externs: &[OsString],
    folder: &Path,
) -> Result<Vec<Diagnostic>> {
    fs::create_dir_all(folder)
        .and_then(|()| fs::write(folder.join(FILE), text))
        .map_err(at(folder))?;
    let mut rustc = Command::new(&request.rustc);
    rustc.current_dir(folder).stdin(Stdio::null()).args(externs);
    rustc.args(["-O", "--edition", &edition.to_string(), "--error-format=json", FILE]);
    let output = rustc.output().map_err(at(&request.rustc))?;
    if output.status.success() && folder.join("main").is_file() {
        return Ok(Vec::new());
    }

    let stderr = String::from_utf8_lossy(&output.stderr);
    let diagnostics =
        stderr.lines().filter_map(|line| serde_json::from_str::<Diagnostic>(line).ok());
    let (placed, unplaced): (Vec<_>, Vec<_>) = diagnostics
        .filter(|error| error.level == DiagnosticLevel::Error)
        .partition(|error| !error.spans.is_empty());
    if placed.is_empty() {
        let cause = unplaced.first().map_or(stderr.trim(), |error| &error.message);
        return Err(Error::Tool(format!(
            "{} could not compile for edition {edition}: {cause:.2000}",
            request.rustc.display()
        )));
    }
    Ok(placed)
}

/// The position in `draft.crates` of the library that holds a byte. The libraries end the text.
fn library_at(draft: &Draft, byte: usize) -> Option<usize> {
    let mut start = draft.text.len();
    draft.crates.iter().rposition(|(_, size)| {
        start -= size;
        (start..start + size).contains(&byte)
    })
}

/// Macros are not expanded, so the `mod NAME;` in one is left without its file.
fn library_missing_a_file(draft: &Draft, errors: &[Diagnostic]) -> Option<String> {
    let is_missing_file =
        |error: &&Diagnostic| error.code.as_ref().is_some_and(|code| code.code == "E0583");
    let mut spans = errors.iter().filter(is_missing_file).flat_map(|error| &error.spans);
    let library = spans.find_map(|span| library_at(draft, span.byte_start as usize))?;
    Some(draft.crates[library].0.clone())
}

/// The changes that mend an error with no change of meaning.
fn sure_fixes(error: &Diagnostic) -> Vec<(Range<usize>, &str)> {
    let bytes = |span: &DiagnosticSpan| span.byte_start as usize..span.byte_end as usize;
    // The compiler suggests nothing for this rule of edition 2024.
    if let ("extern blocks must be unsafe", [block]) = (&*error.message, &error.spans[..]) {
        let start = bytes(block).start;
        return vec![(start..start, " unsafe ")];
    }
    let is_sure = |span: &&DiagnosticSpan| {
        span.file_name == FILE
            && span.suggestion_applicability == Some(Applicability::MachineApplicable)
    };
    let advice = error.children.iter().find(|child| child.spans.iter().any(|span| is_sure(&span)));
    let spans = advice.into_iter().flat_map(|child| &child.spans).filter(is_sure);
    spans.filter_map(|span| Some((bytes(span), span.suggested_replacement.as_deref()?))).collect()
}

/// Mends the libraries, which may have been written for another edition, and says whether it could.
/// The user's code is never touched.
fn mend_libraries(draft: &mut Draft, errors: &[Diagnostic]) -> bool {
    let mut fixes: Vec<_> = errors.iter().flat_map(sure_fixes).collect();
    fixes.sort_by_key(|(bytes, _)| (bytes.start, bytes.end));
    fixes.dedup_by_key(|(bytes, _)| bytes.clone());

    let mut untouched = usize::MAX;
    for (bytes, text) in fixes.into_iter().rev() {
        if let Some(library) = library_at(draft, bytes.start)
            && bytes.end <= untouched
        {
            draft.crates[library].1 = draft.crates[library].1 + text.len() - bytes.len();
            untouched = bytes.start;
            draft.text.replace_range(bytes, text);
        }
    }
    untouched != usize::MAX
}

fn describe(error: &Diagnostic, program: &Program, draft: &Draft) -> String {
    // An error inside a macro is placed where the user's code calls it.
    let primary = error.spans.iter().find(|span| span.is_primary);
    let callers = || {
        std::iter::successors(primary, |span| Some(&span.expansion.as_ref()?.span))
            .filter(|span| span.file_name == FILE)
    };
    let label = primary
        .and_then(|span| span.label.as_ref())
        .map_or(String::new(), |label| format!(" ({label})"));
    let message = format!("{}{label}", error.message);

    if let Some((file, line)) =
        callers().find_map(|span| *draft.origins.get(span.line_start - 1)?)
    {
        let source = &program.files[file];
        let text = source.text.lines().nth(line - 1).unwrap_or_default().trim();
        return format!("{}:{line}: {message}\n    {text:.120}", source.path.display());
    }
    match callers().find_map(|span| library_at(draft, span.byte_start as usize)) {
        Some(library) => format!("in the inlined `{}`: {message}", draft.crates[library].0),
        None => message,
    }
}
