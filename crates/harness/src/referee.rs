//! How checkers, interactors and input validators are called, and what their endings mean.

use crate::score::Points;
use crate::{Error, Limits, Program, Verdict};
use judge_runner::{Command, Ending, Job, Run, at};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Enough of a referee's stderr to find its last words in, however much it says after them.
const STDERR_KEPT: usize = 1 << 20;
/// How testlib's own rulings start. The solution's output may be quoted after them.
const TESTLIB_WORDS: [&str; 3] = ["wrong answer ", "wrong output format ", "unexpected eof "];
/// How a line starts, and what it holds, when an interpreter gives up with status 1 or 2.
const CRASHES: [(&str, &str); 7] = [
    ("Traceback (most recent call last):", ""),
    ("  File \"", "\", line "),
    ("", ": can't open file '"),
    ("Exception in thread \"", ""),
    ("Error: Could not find or load main class ", ""),
    ("sh: ", ": cannot open "),
    ("Node.js v", ""),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
}

#[derive(Clone, Debug)]
pub struct Referee<P = Program> {
    pub program: P,
    pub protocol: Protocol,
    /// Passed after the protocol's own arguments.
    pub flags: Vec<String>,
}

impl<P> Referee<P> {
    /// The same referee, with its program made by `build`.
    pub fn built<E>(&self, build: &impl Fn(&P) -> Result<Program, E>) -> Result<Referee, E> {
        let program = build(&self.program)?;
        Ok(Referee { program, protocol: self.protocol, flags: self.flags.clone() })
    }
}

pub(crate) struct Ruling {
    pub verdict: Verdict,
    pub message: String,
    pub points: Option<Points>,
}

impl Ruling {
    pub fn accepted() -> Self {
        Ruling { verdict: Verdict::Accepted, message: String::new(), points: None }
    }

    pub fn fault(message: String) -> Self {
        Ruling { verdict: Verdict::JudgeError, message, points: None }
    }
}

/// The files that referees work with on one case.
pub(crate) struct Desk<'a> {
    folder: &'a Path,
    pub input: &'a Path,
    pub answer: Option<&'a Path>,
    limits: Limits,
    kept_bytes: usize,
}

impl<'a> Desk<'a> {
    pub fn new(
        folder: &'a Path,
        input: &'a Path,
        answer: Option<&'a Path>,
        limits: Limits,
        kept_bytes: usize,
    ) -> Result<Self, Error> {
        let desk = Desk { folder, input, answer, limits, kept_bytes };
        fs::create_dir(desk.feedback("")).map_err(at(folder))?;
        File::create(desk.output()).map_err(at(folder))?;
        Ok(desk)
    }

    /// The solution's output, or the interactor's log.
    pub fn output(&self) -> PathBuf {
        self.folder.join("output")
    }

    pub fn next_pass(&self) -> PathBuf {
        self.feedback("nextpass.in")
    }

    pub fn job<'b>(&self, command: &'b Command) -> Job<'b> {
        Job { kept_bytes: self.kept_bytes.max(STDERR_KEPT), ..Job::new(command, self.limits) }
    }

    /// With no name, the folder's path ends in the slash that Kattis promises.
    fn feedback(&self, name: &str) -> PathBuf {
        self.folder.join("feedback").join(name)
    }

    fn read(&self, name: &str) -> Option<String> {
        let mut bytes = Vec::new();
        let file = File::open(self.feedback(name)).ok()?;
        file.take(self.kept_bytes as u64).read_to_end(&mut bytes).ok()?;
        Some(String::from_utf8_lossy(&bytes).trim().to_string())
    }

    fn points(&self) -> Result<Option<Points>, String> {
        let number = |name| {
            let parse = |text: String| finite(&text).ok_or(format!("{name} holds no number"));
            self.read(name).map(parse).transpose()
        };
        match (number("score.txt")?, number("score_multiplier.txt")?) {
            (Some(_), Some(_)) => Err("it wrote both score.txt and score_multiplier.txt".into()),
            (_, Some(share)) if !(0.0..=1.0).contains(&share) => {
                Err(format!("score_multiplier.txt holds {share}, which is not from 0 to 1"))
            }
            (score, share) => Ok(score.map(Points::Score).or(share.map(Points::Share))),
        }
    }
}

impl Referee {
    /// Runs it as a checker of the desk's output.
    pub(crate) fn check(&self, desk: &Desk) -> Result<Ruling, Error> {
        let stdin = (self.protocol == Protocol::Kattis).then(|| desk.output());
        let command = self.command(desk, Some(desk.answer.unwrap_or("/dev/null".as_ref())));
        let run = desk.job(&command).run(stdin.as_deref(), &mut io::sink())?;
        Ok(self.ruling("checker", &run, desk))
    }

    pub(crate) fn as_interactor(&self, desk: &Desk) -> Command {
        self.command(desk, desk.answer)
    }

    /// Runs it as an input validator, and gives its run if it does not call the input valid.
    pub(crate) fn object_to(&self, input: &Path, limits: Limits) -> Result<Option<Run>, Error> {
        let command = self.program.clone().with_arguments(&self.flags).command;
        let mut said = Vec::new();
        let mut run = Job::new(&command, limits).run(Some(input), &mut said)?;
        run.stderr.splice(..0, said);
        let is_valid = run.ending == Ending::Exited(42)
            || self.protocol == Protocol::Testlib && run.ending.is_success();
        Ok((!is_valid).then_some(run))
    }

    fn command(&self, desk: &Desk, answer: Option<&Path>) -> Command {
        let (input, answer) = (desk.input.to_path_buf(), answer.map(Path::to_path_buf));
        let arguments: Vec<PathBuf> = match self.protocol {
            Protocol::Testlib => [input, desk.output()].into_iter().chain(answer).collect(),
            Protocol::Kattis => {
                vec![input, answer.unwrap_or("/dev/null".into()), desk.feedback("")]
            }
        };
        self.program.clone().with_arguments(arguments).with_arguments(&self.flags).command
    }

    pub(crate) fn ruling(&self, role: &str, run: &Run, desk: &Desk) -> Ruling {
        let stderr = String::from_utf8_lossy(&run.stderr);
        let meaning = match (self.protocol, run.ending) {
            (Protocol::Testlib, Ending::Exited(status)) => testlib_meaning(status, &stderr),
            (Protocol::Kattis, Ending::Exited(42)) => {
                desk.points().map(|points| (Verdict::Accepted, points))
            }
            (Protocol::Kattis, Ending::Exited(43)) => Ok((Verdict::WrongAnswer, None)),
            (Protocol::Kattis, Ending::Exited(0)) => Err("exit status 0, not 42 or 43".into()),
            (_, ending) => Err(ending.to_string()),
        };

        let files = ["judgemessage.txt", "teammessage.txt", "judgeerror.txt"];
        let mut said: Vec<String> = files.iter().filter_map(|name| desk.read(name)).collect();
        said.retain(|text| !text.is_empty());
        if said.is_empty() || meaning.is_err() {
            let start = stderr.ceil_char_boundary(stderr.len().saturating_sub(desk.kept_bytes));
            said.push(stderr[start..].trim().into());
        }
        let said = said.join("\n");
        match meaning {
            Ok((verdict @ Verdict::WrongAnswer, points)) if said.is_empty() => {
                Ruling { verdict, message: format!("the {role} rejected the output"), points }
            }
            Ok((verdict, points)) => Ruling { verdict, message: said, points },
            Err(cause) => {
                Ruling::fault(format!("the {role} failed: {cause}\n{said}").trim_end().into())
            }
        }
    }
}

/// An error is the referee's own failure.
fn testlib_meaning(status: i32, stderr: &str) -> Result<(Verdict, Option<Points>), String> {
    let after = |start: &str| stderr.lines().find_map(|line| line.strip_prefix(start));
    let has_ruled = TESTLIB_WORDS.iter().any(|words| after(words).is_some());
    let is_crash = |line: &str| {
        CRASHES.iter().any(|(start, inner)| line.starts_with(start) && line.contains(inner))
    };
    match status {
        // `_pc(n)` exits with n, which may be any other ruling's status.
        _ if !has_ruled && after("partially correct (").is_some() => {
            Ok((Verdict::PartiallyCorrect, None))
        }
        0 => Ok((Verdict::Accepted, None)),
        1 | 2 if !has_ruled && stderr.lines().any(is_crash) => Err("it crashed".into()),
        1 | 2 | 8 => Ok((Verdict::WrongAnswer, None)),
        7 => match after("points ").and_then(|rest| finite(rest.split_whitespace().next()?)) {
            Some(points) => Ok((Verdict::PartiallyCorrect, Some(Points::Score(points)))),
            None => Err("exit status 7, but no `points X` on stderr".into()),
        },
        42 | 43 => {
            Err(format!("exit status {status}; for Kattis's statuses, add --protocol kattis"))
        }
        _ => Err(format!("exit status {status}")),
    }
}

fn finite(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}
