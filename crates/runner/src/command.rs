use std::ffi::OsString;
use std::path::PathBuf;

/// A program and its arguments, run without a shell.
#[derive(Clone, Debug, Default)]
pub struct Command {
    pub path: PathBuf,
    pub arguments: Vec<OsString>,
    pub folder: Option<PathBuf>,
    pub variables: Vec<(OsString, OsString)>,
}

impl Command {
    /// The same command, to run with no limits and no watching.
    pub fn to_standard(&self) -> std::process::Command {
        let mut command = std::process::Command::new(&self.path);
        command.args(&self.arguments).envs(self.variables.iter().cloned());
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        command
    }
}
