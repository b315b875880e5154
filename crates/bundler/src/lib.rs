//! Turns a binary crate and the parts of its dependencies that it uses into one file that bare
//! `rustc` compiles.
//!
//! The stages, each in its own module: ask Cargo for the `packages` and what their `build_scripts`
//! do, `load` their sources as items, `mark` the items that the binary reaches (`resolve` follows
//! the paths), `print` them (`rewrite` adapts the text), and `compile` the result.

mod build_scripts;
mod compile;
mod edit;
mod error;
mod load;
mod mark;
mod model;
mod packages;
mod print;
mod proconio;
mod resolve;
mod rewrite;
mod syntax;

pub use error::Error;

use error::Result;
use mark::Keep;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// What to bundle, and for whom.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Request {
    /// The manifest of the package.
    pub manifest: PathBuf,
    /// Which of its binaries or examples. By default, the binary that has the package's name.
    pub binary: Option<String>,
    /// The file must compile in each of these.
    pub editions: Vec<u16>,
    /// Names and versions of the crates that the judge has, which are not inlined. A version may be
    /// partial, as "0.8" is, or empty if it is unknown.
    pub provided: Vec<(String, String)>,
    pub rustc: PathBuf,
}

impl Request {
    /// For edition 2021, with no provided crates and the `rustc` on the path.
    pub fn new(manifest: impl Into<PathBuf>) -> Self {
        Request {
            manifest: manifest.into(),
            binary: None,
            editions: vec![2021],
            provided: Vec::new(),
            rustc: "rustc".into(),
        }
    }
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Bundle {
    pub text: String,
    /// Each inlined crate's name, and the bytes that it takes.
    pub crates: Vec<(String, usize)>,
    /// The compiled file, for each edition of the request.
    pub executables: Vec<(u16, PathBuf)>,
    /// The files that it was made from.
    pub sources: Vec<PathBuf>,
    /// Whether the libraries had to be kept whole, because the pruned file did not compile.
    pub is_unpruned: bool,
    /// The time that it took, less the compiler's.
    pub own_time: Duration,
}

/// Makes the file and proves that it compiles, in the empty folder `folder`.
pub fn bundle(request: &Request, folder: &Path) -> Result<Bundle, Error> {
    let started = Instant::now();
    let mut crates = packages::gather(request)?;
    let gathering = started.elapsed();
    build_scripts::apply(&mut crates)?;

    let started = Instant::now();
    let program = load::load(crates)?;
    let resolver = resolve::Resolver::new(&program);
    let draft = |keep| print::print(&resolver, &mark::mark(&resolver, keep)?);
    let pruned = draft(Keep::Used)?;
    let own_time = gathering + started.elapsed();

    // Paths are followed without type information, and macros are not expanded. What that misses
    // shows as a compile error, and then whole libraries are the safe way.
    let (compiled, is_unpruned) = match compile::prove(request, &program, pruned, folder) {
        Err(error @ Error::DoesNotCompile(_)) => {
            let whole = draft(Keep::Everything)
                .and_then(|whole| compile::prove(request, &program, whole, folder));
            (whole.map_err(|_| error)?, true)
        }
        compiled => (compiled?, false),
    };
    let (print::Draft { text, crates, .. }, executables) = compiled;
    let sources = program.files.iter().map(|file| file.path.clone()).collect();
    Ok(Bundle { text, crates, executables, sources, is_unpruned, own_time })
}
