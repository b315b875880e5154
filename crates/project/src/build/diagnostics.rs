//! Reads rustc's messages in JSON, to show them and to learn which crates a program lacks.

use serde_json::Value;

/// An unresolved import, an unresolved path, and an `extern crate` that is not there.
const UNRESOLVED: [&str; 3] = ["E0432", "E0433", "E0463"];
/// Errors with no code that start so follow from a missing crate, or only sum up the others.
const CONSEQUENCES: [&str; 5] = [
    "aborting due to",
    "cannot find macro",
    "cannot find attribute",
    "cannot find derive macro",
    "cannot determine resolution",
];

#[derive(Default)]
pub struct Diagnostics {
    /// As rustc would have printed them.
    pub text: String,
    pub missing_crates: Vec<String>,
    pub has_other_errors: bool,
}

impl Diagnostics {
    pub fn parse(printed: &str) -> Self {
        let mut diagnostics = Diagnostics::default();
        for line in printed.lines() {
            let message: Value = serde_json::from_str(line).unwrap_or_default();
            match message["rendered"].as_str() {
                Some(rendered) => diagnostics.text += rendered,
                // A wrapper or a macro may print anything.
                None => diagnostics.text += &format!("{line}\n"),
            }
            if message["level"] == "error" {
                diagnostics.add_error(&message);
            }
        }
        diagnostics.missing_crates.sort();
        diagnostics.missing_crates.dedup();
        diagnostics
    }

    fn add_error(&mut self, error: &Value) {
        if !UNRESOLVED.contains(&text(&error["code"]["code"])) {
            let is_consequence = |start: &&str| text(&error["message"]).starts_with(start);
            self.has_other_errors |= !CONSEQUENCES.iter().any(is_consequence);
            return;
        }
        let spans = error["spans"].as_array().into_iter().flatten();
        for span in spans.filter(|span| span["is_primary"] == true) {
            match crate_in(text(&span["label"]), text(&error["message"])) {
                Some(name) => self.missing_crates.push(name.into()),
                None => self.has_other_errors = true,
            }
        }
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The name that an error could not resolve, if it stands where a crate's would.
fn crate_in<'a>(label: &'a str, message: &'a str) -> Option<&'a str> {
    let quoted = |text: &'a str| text.split('`').nth(1);
    // Such as "could not find `sync` in `tools`", where the start of the path is there.
    let is_inner = label.contains("` in `") || label.contains("in the crate root");
    let path = quoted(label).filter(|_| !label.starts_with("help:")).or(quoted(message))?;
    let name = path.trim_start_matches("::").split("::").next()?;
    let is_keyword = ["crate", "self", "super", "std", "core", "alloc"].contains(&name);
    (!is_inner && !is_keyword && name.starts_with(char::is_lowercase)).then_some(name)
}
