//! A problem's cases, each with the rules that it is judged by.

use crate::files::Staged;
use crate::package::{Package, archive};
use crate::{Builder, shown, some_of};
use anyhow::{Result, bail, ensure};
use judge_harness::internal::{Group, Rules, survey};
use judge_harness::{Case, Scratch, find_cases};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct TestCase {
    pub case: Case,
    pub group: Option<String>,
    pub rules: Arc<Rules>,
}

/// The error for a problem that has nothing to be judged on.
#[derive(Debug, thiserror::Error)]
#[error("no cases in {}: {}", shown(.0), .1)]
pub struct NoCases(pub(crate) PathBuf, pub(crate) &'static str);

pub struct Suite {
    pub cases: Vec<TestCase>,
    /// The rules where a case says nothing of its own.
    pub rules: Rules,
    /// For a scoring problem.
    pub scoring: Option<Group>,
    /// These two hold files that the cases need.
    pub(crate) package: Option<Package>,
    pub(crate) unpacked: Option<Scratch>,
}

/// Gives what one way of reading a name takes it to mean for a case, if anything.
type Reading<'a> = &'a dyn Fn(&TestCase) -> Option<PathBuf>;

impl Suite {
    pub fn title(&self) -> Option<&str> {
        self.package.as_ref()?.title.as_deref()
    }

    /// Keeps the case or the group of that name. Failing that, the one whose name or file ends so.
    pub fn keep_only(&mut self, name: &str) -> Result<()> {
        let wanted = Path::new(name);
        let groups = |test: &TestCase| {
            let folders = Path::new(&test.case.name).ancestors().skip(1).map(PathBuf::from);
            Vec::from_iter(test.group.iter().map(PathBuf::from).chain(folders))
        };
        let readings: [Reading; 4] = [
            &|test| (test.case.name == name).then(|| test.case.input.clone()),
            &|test| groups(test).into_iter().find(|group| group == wanted),
            &|test| {
                let own = Path::new(&test.case.name);
                (own.ends_with(wanted) || test.case.input.ends_with(wanted)).then(|| own.into())
            },
            &|test| groups(test).into_iter().find(|group| group.ends_with(wanted)),
        ];
        for reading in readings.iter().filter(|_| !name.is_empty()) {
            let mut meanings =
                Vec::from_iter(self.cases.iter().filter_map(reading).map(|path| shown(&path)));
            meanings.sort();
            meanings.dedup();
            ensure!(meanings.len() < 2, "`{name}` could be any of: {}", some_of(&meanings, 20));
            if !meanings.is_empty() {
                self.cases.retain(|test| reading(test).is_some());
                return Ok(());
            }
        }
        let names = Vec::from_iter(self.cases.iter().map(|test| &test.case.name));
        bail!("no case `{name}`, and no such group; the cases are: {}", some_of(&names, 20))
    }

    /// Saves a case in `folder` as `stress-N`, unless the very case is there, and returns its name.
    pub fn save_case(case: &Case, folder: &Path) -> Result<String> {
        let mut staged = Staged::within(folder)?;
        let is_same = |ours: &PathBuf, theirs: &PathBuf| {
            let length = |path: &Path| path.metadata().ok().map(|file| file.len());
            length(ours) == length(theirs) && fs::read(ours).ok() == fs::read(theirs).ok()
        };
        let saved = find_cases(folder)?.into_iter().find(|saved| {
            saved.name.starts_with("stress-")
                && is_same(&saved.input, &case.input)
                && saved.answer.is_some() == case.answer.is_some()
                && saved.answer.iter().zip(&case.answer).all(|(ours, theirs)| is_same(ours, theirs))
        });
        if let Some(saved) = saved {
            return Ok(saved.name);
        }

        let files = fs_err::read_dir(folder)?.flatten();
        let files =
            Vec::from_iter(files.map(|entry| entry.file_name().to_string_lossy().to_lowercase()));
        let is_free =
            |name: &String| !files.iter().any(|file| file.starts_with(&format!("{name}.")));
        let name = (1..).map(|number| format!("stress-{number}")).find(is_free).unwrap_or_default();
        // The input makes it a case, so it comes last.
        for (source, extension) in [(case.answer.as_ref(), "out"), (Some(&case.input), "in")] {
            if let Some(source) = source {
                staged.file(
                    &folder.join(format!("{name}.{extension}")),
                    fs_err::File::open(source)?,
                )?;
            }
        }
        staged.create().map(|()| name)
    }
}

/// The cases in a folder or a zip, of which there must be some.
pub(crate) fn read_cases(path: &Path, builder: &Builder) -> Result<(Vec<Case>, Option<Scratch>)> {
    ensure!(path.exists(), NoCases(path.into(), "there is no such folder"));
    let unpacked = path.is_file().then(|| archive::unpack(path)).transpose()?;
    let found = survey(unpacked.as_ref().map_or(path, Scratch::path))?;
    if !found.strays.is_empty() {
        builder.warn(format!(
            "these files in {} look like cases but have no partner, so they are not run: {}",
            shown(path),
            some_of(&found.strays, 10)
        ));
    }
    ensure!(!found.cases.is_empty(), NoCases(path.into(), "add NAME.in and NAME.out"));
    Ok((found.cases, unpacked))
}
