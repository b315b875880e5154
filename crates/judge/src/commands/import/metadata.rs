//! An imported problem's `[package.metadata.judge]`.

use crate::terminal;
use judge_project::positive;
use judge_sites::{Profile, Statement};
use std::path::Path;
use toml_edit::{Array, InlineTable, Table};

pub fn metadata(statement: &Statement, profile: Option<&Profile>) -> Table {
    let mut table = Table::from_iter([("title", &statement.title)]);
    let url = statement.link.as_ref().map(|link| ("url", link.to_string()));
    table.extend(url.clone());
    let usable = |limit: f64| positive("a limit", limit).ok();
    if let Some(seconds) = statement.time_limit.and_then(usable) {
        table["time-limit"] = seconds.into();
    }
    if let Some(mib) = statement.memory_limit.and_then(usable) {
        table["memory-limit"] = (mib.ceil() as i64).into();
    }
    for (key, file) in
        [("input-file", &statement.input_file), ("output-file", &statement.output_file)]
    {
        match file {
            Some(name) if is_file_name(name) => table[key] = name.into(),
            Some(name) => {
                terminal::warn(&format!("{key} is left out: `{name}` is not a plain file name"))
            }
            None => {}
        }
    }
    let Some(profile) = profile else { return table };
    match (profile.compare.as_deref(), statement.is_interactive) {
        (Some(mode), false) => table["compare"] = mode.into(),
        // A judge with Kattis's comparison also runs interactors by Kattis's protocol.
        (Some("kattis"), true) => table["protocol"] = "kattis".into(),
        _ => {}
    }
    let listing = InlineTable::from_iter([("name", profile.name.clone())].into_iter().chain(url));
    table["judges"] = Array::from_iter([listing]).into();
    table
}

fn is_file_name(name: &str) -> bool {
    Path::new(name).file_name().is_some_and(|last| last == name) && !name.contains(char::is_control)
}
