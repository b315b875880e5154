//! The command line.

mod bundle;
mod sites;
mod stress;

pub use bundle::{Bundle, Making};
pub use sites::{Import, Judges, Network, Submit};
pub use stress::Stress;

use clap::{Args, Parser, Subcommand};
use judge_project::Settings;

/// Check, stress-test, bundle and submit competitive-programming solutions
#[derive(Parser)]
#[command(
    name = "judge",
    version,
    after_help = "\
Examples:
  judge new two-sum
  judge import --once
  judge check two-sum --watch
  judge run two-sum < input.txt
  judge stress two-sum
  judge bundle two-sum --judge codeforces -o submit.rs
  judge submit two-sum
  judge list
  judge judges
  judge completions bash

A PROBLEM is a name, a unique ending of one, a pattern such as 'abc400-*', or a source file. Inside
a problem's folder it may be left out. A CMD is split into words as a shell would, and run without
a shell; if it is a source file, that is built first.

Exit status: 0 success, 1 the solution failed, 2 the command could not do its job."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Build, run the cases, and show verdicts and diffs
    #[command(after_help = "\
Examples:
  judge check
  judge check dungeon-master --case statement --debug
  judge check a.cpp --package hello.zip
  judge check --run 'python3 solution.py' --cases samples --tolerance 1e-6")]
    Check(Check),
    /// Build a solution and run it on typed or piped input
    #[command(after_help = "Example:\n  judge run dungeon-master --debug < input.txt")]
    Run(Run),
    /// Write the one file to submit, proven to compile and pass
    #[command(after_help = "Example:\n  judge bundle dungeon-master --judge kattis -o submit.rs")]
    Bundle(Bundle),
    /// Make that file, send it to the judge, and follow the verdict
    #[command(after_help = "\
Examples:
  judge submit dungeon-master
  judge submit apples --judge domjudge --contest final --problem A --yes

Kattis, DOMjudge and Aizu are sent the file. For any other judge it is copied to the clipboard, and
the submit page is opened. Exit status: 0 accepted or handed over, 1 rejected, 2 anything else.")]
    Submit(Submit),
    /// Start a problem, and in an empty folder a workspace too
    #[command(after_help = "Examples:\n  judge new two-sum\n  judge new guess --interactor")]
    New(New),
    /// Start a problem from its link, or from the Competitive Companion browser extension
    #[command(after_help = "\
Examples:
  judge import --once
  judge import https://open.kattis.com/problems/dungeon
  judge import https://onlinejudge.u-aizu.ac.jp/problems/1281 --all")]
    Import(Import),
    /// Find a small input on which the solution and the reference differ, or the slowest input
    #[command(after_help = "\
Examples:
  judge stress dungeon-master --seconds 30
  judge stress a.cpp --slow --generator make.py
  judge stress --run ./fast --reference ./slow --generator 'python3 make.py' --cases found")]
    Stress(Stress),
    /// Show where every problem stands, without building anything
    #[command(after_help = "Example:\n  judge list 'abc400-*'")]
    List(List),
    /// Show what each judge accepts
    #[command(after_help = "Examples:\n  judge judges\n  judge judges atcoder")]
    Judges(Judges),
    /// Print a shell's completion script
    #[command(
        after_help = "Example:\n  judge completions fish > ~/.config/fish/completions/judge.fish"
    )]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Check {
    /// The problems to check [default: the one whose folder this is, or else all]
    #[arg(value_name = "PROBLEM")]
    pub problems: Vec<String>,
    /// Judge this command in place of a problem's solution
    #[arg(long, value_name = "CMD", conflicts_with = "debug")]
    pub run: Option<String>,
    /// Run just this group, or just this case with all its stderr and its transcript
    #[arg(long, value_name = "NAME")]
    pub case: Option<String>,
    /// Print only one JSON object per case
    #[arg(long)]
    pub json: bool,
    /// Check again whenever the source or a case is saved
    #[arg(long)]
    pub watch: bool,
    /// Stop at the first failure
    #[arg(long)]
    pub fail_fast: bool,
    #[command(flatten)]
    pub settings: Settings,
}

#[derive(Args)]
pub struct Run {
    /// The problem [default: the one whose folder this is]
    pub problem: Option<String>,
    /// Build with overflow checks, debug assertions and backtraces
    #[arg(long)]
    pub debug: bool,
}

#[derive(Args)]
pub struct New {
    /// The crate's name: letters, digits, - and _
    pub name: String,
    /// Add a checker to fill in, also to a problem that exists
    #[arg(long)]
    pub checker: bool,
    /// Add an interactor to fill in, also to a problem that exists
    #[arg(long)]
    pub interactor: bool,
}

#[derive(Args)]
pub struct List {
    /// The problems to show [default: all]
    #[arg(value_name = "PROBLEM")]
    pub problems: Vec<String>,
    /// Print one JSON object per problem
    #[arg(long)]
    pub json: bool,
}
