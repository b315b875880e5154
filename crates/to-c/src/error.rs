//! What can go wrong, sorted by whose fault it is.

use std::io;
use std::path::{Path, PathBuf};

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Only [`Error::DoesNotCompile`] is the solution's failure. The rest mean that the job could not
/// be done.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The compiler's first errors.
    #[error("the solution does not compile for WebAssembly, where `usize` has 32 bits:\n{0}")]
    DoesNotCompile(String),
    #[error(
        "{} has no WebAssembly target, which making C needs. Add it with:\n    \
         rustup target add wasm32-unknown-unknown",
        rustc.display()
    )]
    MissingTarget { rustc: PathBuf },
    /// `kind` is such as "threads", and `name` such as `std::thread::spawn`.
    #[error("a C file cannot use {kind}, and the solution calls `{name}`")]
    Refused { kind: &'static str, name: String },
    #[error("there is no C compiler `{0}`: install one, or name it in the variable CC")]
    MissingCCompiler(String),
    /// Something in the WebAssembly that has no translation.
    #[error("cannot translate the solution to C: {0}")]
    Unsupported(String),
    /// A compiler failed for a reason that is not in the solution.
    #[error("{0}")]
    Tool(String),
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
}

pub(crate) fn at(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::Io { path: path.to_path_buf(), cause }
}
