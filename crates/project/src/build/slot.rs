//! The place where one program's latest build is kept, with what it was made from.

use crate::{Inputs, Probe, store};
use anyhow::{Result, anyhow};
use judge_runner::Scratch;
use serde::{Deserialize, Serialize};
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::SystemTime;

#[derive(Default, Serialize, Deserialize)]
struct Record {
    key: u64,
    base: PathBuf,
    inputs: Inputs,
    diagnostics: String,
    /// The folder of this build, and of the one before, which another command may still be running.
    latest: PathBuf,
    previous: Option<PathBuf>,
}

pub struct Slot<'a> {
    pub folder: PathBuf,
    /// Stands for the compiler and its arguments.
    pub key: u64,
    /// Where the compiler runs.
    pub base: &'a Path,
    /// What it reads, besides what it lists in a `.d` file among its products.
    pub known: Vec<PathBuf>,
}

pub struct Product {
    /// `None` if it does not compile.
    pub folder: Option<PathBuf>,
    pub diagnostics: String,
    pub inputs: Inputs,
}

impl Slot<'_> {
    /// The latest build if it is current, and else a new one by the command that `compiler` gives
    /// for an empty folder.
    pub fn fill(self, compiler: impl FnOnce(&Path) -> Result<Command>) -> Result<Product> {
        let path = self.folder.join("record.json");
        let old: Record = store::read(&path).unwrap_or_default();
        let (inputs, latest) =
            (old.inputs.moved(&old.base, self.base), self.folder.join(&old.latest));
        let is_whole = fs::read_dir(&latest).is_ok_and(|mut files| files.next().is_some());
        if old.key == self.key && is_whole && inputs.is_current() {
            return Ok(Product { folder: Some(latest), diagnostics: old.diagnostics, inputs });
        }

        fs_err::create_dir_all(&self.folder)?;
        let stage = Scratch::inside(&self.folder)?;
        let mut probes = Vec::from_iter(self.known.into_iter().map(Probe::Contents));
        let (started, mut before) = (SystemTime::now(), inputs.refreshed());
        before.add(probes.clone());
        let mut command = compiler(stage.path())?;
        let output =
            command.current_dir(self.base).stdin(Stdio::null()).output().map_err(|cause| {
                let name = command.get_program().display();
                match cause.kind() {
                    ErrorKind::NotFound => {
                        anyhow!("the compiler `{name}` is not installed, or not on the PATH")
                    }
                    _ => anyhow!("cannot run `{name}`: {cause}"),
                }
            })?;
        let diagnostics =
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        let files = fs_err::read_dir(stage.path())?.flatten().map(|entry| entry.path());
        for list in files.filter(|file| file.extension().is_some_and(|end| end == "d")) {
            probes.extend(read_dependencies(&list, self.base)?);
        }
        let inputs = Inputs::after_build(probes, started, &before);
        if !output.status.success() {
            return Ok(Product { folder: None, diagnostics, inputs });
        }

        // It stays where it is, as a build script may have written that path into what it made.
        let folder = stage.keep();
        let name = PathBuf::from(folder.file_name().unwrap_or_default());
        let previous = Some(old.latest).filter(|name| name.file_name().is_some());
        let record = Record {
            key: self.key,
            base: self.base.into(),
            inputs,
            diagnostics,
            latest: name,
            previous,
        };
        // A path that JSON cannot hold only costs a build next time.
        let _ = store::write(&path, &record);
        if let Some(name) = old.previous.as_deref().and_then(Path::file_name) {
            let _ = fs::remove_dir_all(self.folder.join(name));
        }
        Ok(Product { folder: Some(folder), diagnostics: record.diagnostics, inputs: record.inputs })
    }
}

/// Reads a compiler's list, in Make's syntax, of the files and variables that it used.
pub fn read_dependencies(list: &Path, base: &Path) -> Result<Vec<Probe>> {
    let text = String::from_utf8_lossy(&fs_err::read(list)?).replace("\\\n", " ");
    let mut probes = Vec::new();
    for line in text.lines() {
        if let Some(variable) = line.strip_prefix("# env-dep:") {
            probes.push(Probe::Variable(variable.split('=').next().unwrap_or(variable).into()));
        } else if let Some((_, files)) = line.split_once(": ").filter(|_| !line.starts_with('#')) {
            let files = files.replace("\\ ", "\0");
            for file in
                files.split(' ').filter(|file| !file.is_empty()).map(|file| file.replace('\0', " "))
            {
                // GCC escapes these two, and rustc does not.
                let plain = file.replace("\\#", "#").replace("$$", "$");
                // The system's headers are hundreds, and only a package manager changes them.
                let is_system =
                    ["/usr/include/", "/usr/lib/"].iter().any(|folder| file.starts_with(folder));
                let probe = if is_system { Probe::Stamp } else { Probe::Contents };
                probes.extend([file, plain].map(|file| probe(base.join(file))));
            }
        }
    }
    probes.sort();
    probes.dedup();
    Ok(probes)
}
