//! Learns what build scripts do. One that only sets `cfg` options, as num-traits' does, is no
//! obstacle to inlining its crate.

use crate::error::{Result, at};
use crate::model::{Crate, USER};
use crate::packages::cargo;
use cargo_metadata::{BuildScript, Message};
use std::process::Stdio;

/// Gives each crate the options that its script sets, or else the reason to refuse it.
pub fn apply(crates: &mut [Crate]) -> Result<()> {
    let is_in_doubt =
        |owner: &Crate| owner.has_build_script() && owner.refusal.is_none() && !owner.is_provided;
    if !crates.iter().any(is_in_doubt) {
        return Ok(());
    }
    let scripts = run(&crates[USER])?;
    for owner in crates.iter_mut().filter(|owner| is_in_doubt(owner)) {
        let refusal = match scripts.iter().find(|script| script.package_id == owner.package.id) {
            None => "its build script fails",
            Some(script) if !script.linked_libs.is_empty() => "it links to native code",
            Some(script) if !script.env.is_empty() => "its build script generates values for it",
            Some(script) => {
                script.cfgs.iter().for_each(|option| owner.options.set(option));
                continue;
            }
        };
        owner.refusal = Some(refusal.to_string());
    }
    Ok(())
}

/// Cargo replays what the scripts said if the release build is fresh. Errors in the code itself are
/// left for the proof of the bundle to report.
fn run(user: &Crate) -> Result<Vec<BuildScript>> {
    let mut build = cargo("build", user.package.manifest_path.as_std_path());
    build.args(["--release", "--keep-going", "--message-format=json"]);
    build.args(["--package", &user.package.id.repr]).stdin(Stdio::null());
    let output = build.output().map_err(at(build.get_program().as_ref()))?;
    let scripts = Message::parse_stream(&output.stdout[..]).filter_map(|message| match message {
        Ok(Message::BuildScriptExecuted(script)) => Some(script),
        _ => None,
    });
    Ok(scripts.collect())
}
