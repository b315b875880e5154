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
//! The first run also forks a few idle helpers, which start the programs and end with the caller.

mod cases;
mod compare;
mod environment;
mod evaluate;
mod judge;
mod optimisation;
mod program;
mod referee;
mod rules;
mod score;
mod stress;
mod verdict;
mod walk;

pub use cases::{Case, find_cases};
pub use compare::{Comparison, Difference, Excerpt, Tolerance};
pub use judge::{Judge, Method};
pub use judge_runner::{Error, Limits, Scratch, shut_down};
pub use program::Program;
pub use referee::Protocol;
pub use verdict::{Report, Verdict};

/// For the other crates of `judge`. Any release may change what is here.
#[doc(hidden)]
pub mod internal {
    pub use crate::cases::{Survey, cases_among_other_files, looks_like_case, survey};
    pub use crate::environment::Environment;
    pub use crate::optimisation::{Objective, hash_file, stable_hash};
    pub use crate::referee::Referee;
    pub use crate::rules::{Judging, Rules};
    pub use crate::score::{Acceptance, Combine, Group, GroupScore, Mark, Member, Worth};
    pub use crate::stress::{
        Counterexample, Findings, GeneratedInput, Generator, OVERTIME, Progress, SlowFailure,
        SlowFindings, SlowOutcome, SlowProgress, Stress,
    };
    pub use crate::verdict::Details;
    pub use crate::walk::{FileEntry, list_files};
}
