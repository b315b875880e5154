//! `judge bundle`: write the one file to submit, once it is proven to compile, fit and pass.

use super::suite;
use crate::Status;
use crate::cli;
use crate::judges::{self, JUDGES, Profile};
use crate::manifest::Listing;
use crate::settings::Settings;
use crate::terminal::{self, shown, visible};
use crate::workspace::Workspace;
use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::Package;
use judge_bundler::{Bundle, Request};
use judge_harness::{Case, Program, Scratch, Verdict};
use std::fs;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};

/// Where the file is going.
struct Destination<'a> {
    judge: Option<&'static str>,
    profile: Profile,
    url: Option<&'a str>,
}

pub fn run(arguments: &cli::Bundle) -> Result<Status> {
    let workspace = Workspace::find()?;
    let problem = workspace.problem(arguments.problem.as_deref())?;
    let (manifest, settings) = (problem.manifest()?, problem.settings(&Settings::default())?);
    let mut destination = destination(arguments.judge.as_deref(), &manifest.judges)?;
    destination.url =
        destination.url.or(manifest.url.as_deref().filter(|_| destination.judge.is_none()));
    let profile = destination.profile;

    let mut request = Request::new(problem.manifest_path());
    request.editions = profile.editions.to_vec();
    request.provided =
        profile.crates.iter().map(|&(name, version)| (name.into(), version.into())).collect();
    request.rustc = choose_compiler(arguments.rustc.as_deref(), profile)?;
    let scratch = Scratch::new()?;
    let bundle = match judge_bundler::bundle(&request, scratch.path()) {
        Err(error @ judge_bundler::Error::DoesNotCompile(_)) => {
            return Ok(fail(&error.to_string()));
        }
        bundle => bundle?,
    };
    let editions: Vec<String> = profile.editions.iter().map(u16::to_string).collect();
    terminal::note(&format!(
        "Bundled in {:.2?}; it compiles in edition {}.",
        bundle.own_time,
        editions.join(", ")
    ));
    if bundle.is_unpruned {
        terminal::warn(
            "the libraries are kept whole, as the file did not compile with only the parts that it names",
        );
    }

    let (size, limit) = (bundle.text.len(), profile.source_bytes);
    if size > limit {
        return Ok(fail(&format!(
            "the file takes {size} bytes, over the limit of {limit}:{}",
            shares(&bundle)
        )));
    }
    if !arguments.no_check {
        let status =
            check(&bundle, &settings).context("cannot run the cases (--no-check skips them)")?;
        if status != Status::Success {
            terminal::error("the file did not pass its cases, so it was not written");
            return Ok(status);
        }
    }
    match &arguments.output {
        Some(path) => write(path, &bundle, &workspace)
            .with_context(|| format!("cannot write {}", shown(path)))?,
        None => terminal::write_raw(bundle.text.as_bytes()).context("cannot write to stdout")?,
    }

    let place = match destination {
        Destination { url: Some(url), .. } => format!("Submit it at {}", visible(url)),
        Destination { judge: Some(judge), .. } => format!("Submit it to {judge}."),
        _ => "The problem names no judge that takes Rust; --judge NAME picks one.".to_string(),
    };
    let name = arguments.output.as_deref().map_or("The file".to_string(), shown);
    let kib = |bytes: usize| (bytes as f64 / 102.4).round() / 10.0;
    terminal::note(&format!(
        "{name} takes {size} of {limit} bytes ({} of {} KiB). {place}",
        kib(size),
        kib(limit)
    ));
    Ok(Status::Success)
}

fn fail(message: &str) -> Status {
    terminal::error(message);
    Status::Failure
}

fn destination<'a>(wanted: Option<&str>, listings: &'a [Listing]) -> Result<Destination<'a>> {
    let all = JUDGES.iter().map(|judge| judge.name).collect::<Vec<_>>().join(", ");
    let mut listed = Vec::new();
    for listing in listings {
        match judges::named(&listing.name) {
            Some(judge) => listed.extend(judge.profile.map(|profile| Destination {
                judge: Some(judge.name),
                profile,
                url: listing.url.as_deref(),
            })),
            None => terminal::warn(&format!(
                "passing over the unknown judge `{}` in the manifest; the judges are: {all}",
                listing.name
            )),
        }
    }
    let Some(wanted) = wanted else {
        return Ok(listed.into_iter().next().unwrap_or(Destination {
            judge: None,
            profile: judges::DEFAULT,
            url: None,
        }));
    };
    let judge = judges::named(wanted)
        .with_context(|| format!("unknown judge `{wanted}`; the judges are: {all}"))?;
    let Some(profile) = judge.profile else {
        let others = listed.iter().map(|other| {
            format!("{} {}", other.judge.unwrap_or_default(), other.url.unwrap_or_default())
        });
        match others.map(|other| other.trim().to_string()).collect::<Vec<_>>().join(", ") {
            others if others.is_empty() => {
                bail!("{} takes no Rust, and this problem names no judge that does", judge.name)
            }
            others => {
                bail!("{} takes no Rust; of this problem's judges, these do: {others}", judge.name)
            }
        }
    };
    let url = listed
        .iter()
        .find(|listing| listing.judge == Some(judge.name))
        .and_then(|listing| listing.url);
    Ok(Destination { judge: Some(judge.name), profile, url })
}

/// The one given, or else the judge's version if rustup has it, or else the current one.
fn choose_compiler(given: Option<&Path>, profile: Profile) -> Result<PathBuf> {
    let output_of = |program: &Path, arguments: &[&str]| {
        let output = Command::new(program).args(arguments).stdin(Stdio::null()).output()?;
        ensure!(output.status.success(), "it ended with {}", output.status);
        Ok(String::from_utf8_lossy(&output.stdout).trim().to_string())
    };
    let installed = |version: &str| {
        let toolchains = output_of("rustup".as_ref(), &["toolchain", "list"]).ok()?;
        let is_version = |name: &&str| {
            name.strip_prefix(version).is_some_and(|rest| rest.starts_with(['.', '-']))
        };
        let toolchain = toolchains.split_whitespace().find(is_version)?;
        output_of("rustup".as_ref(), &["which", "--toolchain", toolchain, "rustc"])
            .ok()
            .map(PathBuf::from)
    };
    let (rustc, reason) = match (given, profile.rustc) {
        // It is run in another folder.
        (Some(path), _) if path.components().count() > 1 => {
            (path::absolute(path)?, "given by --rustc".into())
        }
        (Some(name), _) => (name.into(), "given by --rustc".into()),
        (None, Some(version)) if let Some(path) = installed(version) => {
            (path, "the judge's version".into())
        }
        (None, version) => {
            let missing = version.map(|version| {
                format!("; the judge has {version}, which `rustup install {version}` would add")
            });
            (
                std::env::var_os("RUSTC").unwrap_or("rustc".into()).into(),
                format!("the current compiler{}", missing.unwrap_or_default()),
            )
        }
    };
    let version = output_of(&rustc, &["--version"])
        .with_context(|| format!("cannot run {}", shown(&rustc)))?;
    terminal::note(&format!("Using {}, {reason}.", visible(version)));
    Ok(rustc)
}

/// What takes the room, the largest first.
fn shares(bundle: &Bundle) -> String {
    let mut parts = bundle.crates.clone();
    let inlined: usize = parts.iter().map(|(_, size)| size).sum();
    parts.push(("your own code, and the licence notices".to_string(), bundle.text.len() - inlined));
    parts.sort_by_key(|&(_, size)| std::cmp::Reverse(size));
    parts.iter().map(|(name, size)| format!("\n{size:9} {name}")).collect()
}

/// Runs the cases on each edition's executable, since an edition can change what code means.
fn check(bundle: &Bundle, settings: &Settings) -> Result<Status> {
    let cases: Vec<Case> = suite::load_cases(settings.cases_folder()?)?;
    for (edition, executable) in &bundle.executables {
        let judge = settings.judge(Program::new(executable))?;
        let tally = suite::judge_all(&judge, &cases, settings.jobs(), |case, report| {
            if report.verdict != Verdict::Accepted {
                terminal::note(&terminal::describe(&case.name, 0, report, false));
            }
        })?;
        terminal::note(&format!(
            "In edition {edition}: {} passed, {} failed",
            tally.passed, tally.failed
        ));
        let status = tally.status()?;
        if status != Status::Success {
            return Ok(status);
        }
    }
    Ok(Status::Success)
}

/// Replaces the file in one step, unless it is one of the user's own.
fn write(path: &Path, bundle: &Bundle, workspace: &Workspace) -> Result<()> {
    // A terminal or a pipe cannot be replaced.
    if path.exists() && !path.is_file() {
        return Ok(fs::write(path, &bundle.text)?);
    }
    let path = path.canonicalize().or_else(|_| path::absolute(path))?;
    ensure!(
        !(path.exists() && is_own_file(&path, bundle, workspace)),
        "it is one of the workspace's own files; choose another name"
    );
    let stage = Scratch::inside(path.parent().unwrap_or(&path))?;
    let staged = stage.path().join("bundle");
    fs::write(&staged, &bundle.text)?;
    Ok(fs::rename(staged, path)?)
}

/// Whether the workspace needs the file at the canonical `path`. An earlier bundle may lie in a
/// problem's folder too, so a file there counts only if the manifest or a target's source names it.
fn is_own_file(path: &Path, bundle: &Bundle, workspace: &Workspace) -> bool {
    let holds = |own: &Path| own.canonicalize().is_ok_and(|own| path.starts_with(own));
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mentions = [format!("mod {};", name.trim_end_matches(".rs")), format!("{name}\"")];
    let is_or_names_it = |file: &Path| {
        let text = fs::read_to_string(file).unwrap_or_default();
        holds(file) || mentions.iter().any(|mention| text.contains(mention))
    };
    let in_member = |member: &Package| {
        let manifest = member.manifest_path.as_std_path();
        let roots = member.targets.iter().map(|target| target.src_path.as_std_path());
        let mut files = roots.chain([manifest]);
        match manifest.parent() {
            Some(folder) if holds(folder) => {
                holds(&folder.join("src")) || files.any(is_or_names_it)
            }
            _ => files.any(holds),
        }
    };
    let shared = ["Cargo.toml", "Cargo.lock", "testdata"].map(|name| workspace.root.join(name));
    shared.iter().chain(&bundle.sources).any(|own| holds(own))
        || workspace.members.iter().any(in_member)
}
