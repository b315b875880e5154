//! Compiles the C file as a judge would.

use crate::error::{Error, Result, at};
use std::io::ErrorKind;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

/// Builds `text` in `folder` with a judge's `flags`, such as `-ansi -O2`, and returns the program.
///
/// The compiler is the one that `CC` names, or else `cc`. The maths library is always linked.
pub fn compile(text: &str, flags: &[impl AsRef<str>], folder: &Path) -> Result<PathBuf> {
    let folder = path::absolute(folder).map_err(at(folder))?;
    let (source, program) = (folder.join("main.c"), folder.join("main"));
    fs::create_dir_all(&folder).and_then(|()| fs::write(&source, text)).map_err(at(&folder))?;

    // As in make, `CC` may hold a wrapper or flags, such as `ccache gcc`.
    let named = env::var("CC").unwrap_or_default();
    let mut words = named.split_whitespace();
    let compiler = words.next().unwrap_or("cc");
    let mut command = Command::new(compiler);
    command.args(words).args(flags.iter().map(AsRef::as_ref)).stdin(Stdio::null());
    command.arg(&source).arg("-o").arg(&program).args(["-w", "-lm"]);
    let output = command.output().map_err(|cause| match cause.kind() {
        ErrorKind::NotFound => Error::MissingCCompiler(compiler.to_string()),
        _ => at(Path::new(compiler))(cause),
    })?;
    if !output.status.success() || !program.is_file() {
        let errors = String::from_utf8_lossy(&output.stderr);
        let errors = errors.trim();
        return Err(Error::Tool(format!(
            "`{compiler}` could not build the C file: {errors:.2000}"
        )));
    }
    Ok(program)
}
