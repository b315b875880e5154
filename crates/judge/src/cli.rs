//! The command line.

mod bundle;
mod sites;
mod stress;

pub use bundle::{Bundle, Making};
pub use sites::{Import, Judges, Network, Submit};
pub use stress::Stress;

use clap::{Args, Parser, Subcommand};
use judge_project::Settings;
use std::path::PathBuf;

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
  judge case two-sum
  judge stress two-sum
  judge bundle two-sum --judge codeforces -o submit.rs
  judge submit two-sum
  judge list
  judge judges
  judge completions bash

A PROBLEM is a name, an ending such as `a` for the latest that ends so, a pattern such as
'abc400-*', a library for all that use it, or a source file. Inside a problem's folder it may be
left out. A CMD is split into words as a shell would, and run without a shell; if it is a source
file, that is built first.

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
  judge check a --tolerance 1e-6 --save
  judge check a.cpp --package hello.zip
  judge check --run 'python3 solution.py' --cases samples --tolerance 1e-6")]
    Check(Check),
    /// Build a solution and run it on typed or piped input
    #[command(after_help = "\
Examples:
  judge run dungeon-master --debug < input.txt
  judge run dungeon-master --case statement")]
    Run(Run),
    /// Save stdin as a case of your own; on a terminal, ask for the input and the answer
    #[command(
        after_help = "Examples:\n  judge case two-sum\n  judge case two-sum --accept < input.txt"
    )]
    Case(Case),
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
    /// Run just this group, or just this case with all its input, stderr and transcript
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
    /// Also write the settings given here to the problem's manifest
    #[arg(long, conflicts_with = "run")]
    pub save: bool,
    #[command(flatten)]
    pub settings: Settings,
}

#[derive(Args)]
pub struct Run {
    /// The problem [default: the one whose folder this is]
    pub problem: Option<String>,
    /// Run on this case's input
    #[arg(long, value_name = "NAME")]
    pub case: Option<String>,
    #[command(flatten)]
    pub building: Building,
}

#[derive(Args)]
pub struct Case {
    /// The problem [default: the one whose folder this is]
    pub problem: Option<String>,
    /// The file that holds the answer [default: the reference's output, if there is a reference]
    #[arg(long, value_name = "FILE")]
    pub answer: Option<PathBuf>,
    /// Take the solution's own output as the answer
    #[arg(long, conflicts_with = "answer")]
    pub accept: bool,
    #[command(flatten)]
    pub building: Building,
}

/// The settings of a command that builds a solution but does not judge it.
#[derive(Args)]
pub struct Building {
    /// Build with overflow checks, debug assertions and backtraces
    #[arg(long)]
    debug: bool,
    /// The crate's features to turn on, separated by commas
    #[arg(long, short = 'F', value_name = "LIST")]
    features: Vec<String>,
    /// Leave the crate's default features off
    #[arg(long)]
    no_default_features: bool,
}

impl Building {
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        settings.debug = self.debug;
        settings.features = self.features.clone();
        settings.no_default_features = self.no_default_features;
        settings
    }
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
