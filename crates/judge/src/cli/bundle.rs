//! The arguments of `bundle`, which `submit` shares.

use clap::Args;
use judge_project::Settings;
use std::path::PathBuf;

#[derive(Args)]
pub struct Bundle {
    /// Write here in place of stdout
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub making: Making,
}

/// How the file to submit is made and proven.
#[derive(Args)]
pub struct Making {
    /// The problem [default: the one whose folder this is]
    pub problem: Option<String>,
    /// One of those that `judge judges` lists [default: the problem's first that takes Rust]
    #[arg(long, value_name = "NAME")]
    pub judge: Option<String>,
    /// The compiler to prove it with [default: the judge's if rustup has it, or else the current]
    #[arg(long, value_name = "PATH")]
    pub rustc: Option<PathBuf>,
    /// Compile the file, but do not run the cases
    #[arg(long)]
    pub no_check: bool,
    #[command(flatten)]
    pub settings: Settings,
}
