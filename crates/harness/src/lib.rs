//! Judges a program as an online judge would: [`find_cases`], then [`Judge::judge`] for each.
//!
//! ```
//! use judge_harness::{Judge, Program, Verdict, find_cases};
//!
//! let folder = tempfile::tempdir()?;
//! std::fs::write(folder.path().join("echo.in"), "hello\n")?;
//! std::fs::write(folder.path().join("echo.out"), "hello\n")?;
//!
//! let judge = Judge::new(Program::new("cat"));
//! for case in find_cases(folder.path())? {
//!     assert_eq!(judge.judge(&case)?.verdict, Verdict::Accepted);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! On Linux, running a program makes the calling process adopt orphans, and when a run ends the
//! harness kills those of the caller's children that have left its session and are no live run.

mod cases;
mod compare;
mod error;
mod interaction;
mod judge;
mod process;
mod referee;
mod scratch;
mod verdict;

pub use cases::{Case, find_cases};
pub use compare::{Comparison, Difference, Excerpt, Tolerance};
pub use error::Error;
pub use judge::{Judge, Method};
pub use process::{Limits, Program};
pub use referee::Protocol;
pub use scratch::Scratch;
pub use verdict::{Report, Verdict};

/// Kills every program that this process has started and removes every [`Scratch`] folder. Runs in
/// other threads never return afterwards, so call it only to exit, as on Ctrl-C.
pub fn shut_down() {
    process::kill_all_for_good();
    scratch::remove_all_for_good();
}
