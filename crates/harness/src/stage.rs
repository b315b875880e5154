//! What a solution is given besides stdin: arguments, and files in a folder of its own.

use crate::{Error, Program, Scratch};
use judge_runner::{Command, at};
use std::ffi::OsString;
use std::fs;
use std::path::{self, Path, PathBuf};
use walkdir::WalkDir;

#[derive(Clone, Debug, Default)]
pub struct Stage {
    pub arguments: Vec<String>,
    /// The name under which it finds the input, in place of stdin.
    pub input_file: Option<String>,
    /// The name under which it leaves the output, in place of stdout.
    pub output_file: Option<String>,
    /// A folder whose files it may read.
    pub files: Option<PathBuf>,
}

/// A stage set for one run.
pub(crate) struct Scene {
    pub command: Command,
    pub output_file: Option<PathBuf>,
    _folder: Option<Scratch>,
}

impl Stage {
    pub(crate) fn set(&self, program: &Program, input: &Path) -> Result<Scene, Error> {
        let mut command = program.command.clone();
        let needs_folder =
            self.input_file.is_some() || self.output_file.is_some() || self.files.is_some();
        let scratch = needs_folder.then(Scratch::new).transpose()?;
        let mut output_file = None;
        if let Some(folder) = scratch.as_ref().map(Scratch::path) {
            self.move_into(folder, &mut command)?;
            if let Some(files) = &self.files {
                copy_tree(files, folder)?;
            }
            if let Some(name) = &self.input_file {
                fs::copy(input, folder.join(name)).map_err(at(input))?;
            }
            output_file = self.output_file.as_ref().map(|name| folder.join(name));
        }
        command.arguments.extend(self.arguments.iter().map(OsString::from));
        Ok(Scene { command, output_file, _folder: scratch })
    }

    /// Words that named a file from the old folder still name it from the new one.
    fn move_into(&self, folder: &Path, command: &mut Command) -> Result<(), Error> {
        let old = path::absolute(command.folder.replace(folder.into()).unwrap_or(".".into()))?;
        if command.path.components().count() > 1 {
            command.path = old.join(&command.path);
        }
        for word in &mut command.arguments {
            let mut own_names = self.input_file.iter().chain(&self.output_file);
            if old.join(&word).is_file() && !own_names.any(|name| *word == **name) {
                *word = old.join(&word).into();
            }
        }
        Ok(())
    }
}

fn copy_tree(source: &Path, destination: &Path) -> Result<(), Error> {
    for entry in WalkDir::new(source).follow_links(true).min_depth(1) {
        let entry = entry.map_err(|error| at(source)(error.into()))?;
        let copy = destination.join(entry.path().strip_prefix(source).unwrap_or(entry.path()));
        if entry.file_type().is_dir() {
            fs::create_dir(&copy).map_err(at(&copy))?;
        } else {
            fs::copy(entry.path(), copy).map_err(at(entry.path()))?;
        }
    }
    Ok(())
}
