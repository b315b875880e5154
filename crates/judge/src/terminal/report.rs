//! A case's verdict, for people and for programs.

use super::text::{clipped, glyphs, padded, visible, visible_lines};
use super::{DIM, GREEN, RED, YELLOW, diff, json};
use judge_harness::{Report, Verdict};
use judge_project::TestCase;
use judge_runner::{Side, Transcript};
use serde::Serialize;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::Duration;

const COLUMNS: usize = 110;
/// No more of a line than this can be among its first `COLUMNS`.
const LINE_BYTES: usize = 8 * COLUMNS;

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// A screenful at most, and only for what did not pass.
    Brief,
    Whole,
}

/// The verdict's line and what lies behind it.
pub fn describe(
    name: &str,
    name_width: usize,
    report: &Report,
    input: Option<&Path>,
    detail: Detail,
) -> String {
    let Report { verdict, cpu_time, memory_kib, ref details, .. } = *report;
    let style = match verdict {
        Verdict::Accepted => GREEN,
        Verdict::Unchecked | Verdict::PartiallyCorrect => YELLOW,
        _ => RED,
    };
    let (name, cpu_ms, memory_mib) =
        (padded(&visible(name), name_width), milliseconds(cpu_time), memory_kib as f64 / 1024.0);
    let mut text =
        format!("{style}{verdict:3}{style:#} {name} {cpu_ms:7.1} ms {memory_mib:6.1} MiB");
    text.extend(details.score.map(|score| format!("  score {}", rounded(score))));
    let share = details.relative.filter(|_| details.has_objective);
    text.extend(share.map(|share| format!("  {} of the best", percent(share))));
    if verdict == Verdict::Accepted && detail == Detail::Brief {
        return text;
    }

    let is_failure = !matches!(verdict, Verdict::Accepted | Verdict::Unchecked);
    let mut lines = input.filter(|_| is_failure).map_or(Vec::new(), |input| input_start(input, 3));
    if let Some(transcript) = &details.transcript {
        lines.extend(section(
            "transcript (< from the interactor, > from the solution)",
            detail.exchanges(transcript),
        ));
    }
    lines.extend(detail.ends(detail.lines(report.message.trim().as_bytes()), 2, 4));
    lines.extend(report.difference.iter().flat_map(diff::draw));
    if details.is_near_miss {
        lines.push("only a far decimal differs; if the problem allows an error, give it as in --tolerance 1e-6".into());
    }
    if verdict == Verdict::Unchecked {
        lines.extend(section("output", detail.ends(detail.lines(&report.output), 20, 0)));
    }
    if !report.stderr.is_empty() {
        lines.extend(section("stderr", detail.stderr(report)));
    }
    text.extend(lines.iter().map(|line| format!("\n    {line}")));
    text
}

/// A section with the first lines of a file, or nothing if it is empty.
pub fn input_start(path: &Path, count: usize) -> Vec<String> {
    let mut start = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(64 << 10).read_to_end(&mut start));
    match Detail::Brief.ends(Detail::Brief.lines(&start), count, 0) {
        lines if lines.is_empty() => lines,
        lines => section("input", lines).collect(),
    }
}

fn section(title: &str, lines: Vec<String>) -> impl Iterator<Item = String> {
    let heading = format!("{DIM}{title}:{}{DIM:#}", if lines.is_empty() { " (none)" } else { "" });
    [heading].into_iter().chain(lines.into_iter().map(|line| format!("  {line}")))
}

impl Detail {
    fn lines(self, bytes: &[u8]) -> Vec<String> {
        let lines = bytes.split_inclusive(|&byte| byte == b'\n').map(|line| {
            let line = line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")).unwrap_or(line);
            match self {
                Detail::Brief => clipped(&glyphs(&line[..line.len().min(LINE_BYTES)]), COLUMNS),
                Detail::Whole => visible(line),
            }
        });
        lines.collect()
    }

    /// In brief, only so many of the first and of the last.
    fn ends(self, mut lines: Vec<String>, first: usize, last: usize) -> Vec<String> {
        if self == Detail::Brief && lines.len() > first + last + 1 {
            lines.splice(first..lines.len() - last, ["…".to_string()]);
        }
        lines
    }

    /// The end of it, but if a backtrace has pushed Rust's panic message out of that, from there on.
    fn stderr(self, report: &Report) -> Vec<String> {
        let count = if report.verdict == Verdict::RuntimeError { 20 } else { 8 };
        let mut lines = self.lines(&report.stderr);
        let is_panic =
            |line: &String| line.starts_with("thread '") && line.contains(" panicked at ");
        let has_backtrace =
            self == Detail::Brief && lines.iter().any(|line| line == "stack backtrace:");
        match lines
            .iter()
            .rposition(is_panic)
            .filter(|&panic| has_backtrace && panic + count < lines.len())
        {
            Some(panic) => self.ends(lines.split_off(panic), count, 0),
            None => self.ends(lines, 0, count),
        }
    }

    fn exchanges(self, transcript: &Transcript) -> Vec<String> {
        let turns = transcript.turns.iter().flat_map(|(side, text)| {
            let mark = if *side == Side::Interactor { '<' } else { '>' };
            self.lines(text).into_iter().map(move |line| format!("{mark} {line}"))
        });
        self.ends(
            transcript.is_cut.then(|| "…".to_string()).into_iter().chain(turns).collect(),
            0,
            10,
        )
    }
}

/// A score, without the noise that adding fractions leaves.
pub fn rounded(score: f64) -> f64 {
    // Adding 0 makes -0 into 0.
    format!("{score:.9}").parse().unwrap_or(score) + 0.0
}

/// A share of the best. Only the best itself reads as 100%.
pub fn percent(share: f64) -> String {
    format!("{:.2}%", if share < 1.0 { (100.0 * share).min(99.99) } else { 100.0 })
}

fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

#[derive(Serialize)]
struct JsonRow<'a> {
    problem: Option<&'a str>,
    case: &'a str,
    verdict: String,
    cpu_ms: f64,
    wall_ms: f64,
    memory_kib: u64,
    message: String,
    group: Option<&'a str>,
    score: Option<f64>,
    relative: Option<f64>,
}

pub fn json_row(problem: Option<&str>, test: &TestCase, report: &Report) -> String {
    json(&JsonRow {
        problem,
        case: &test.case.name,
        verdict: report.verdict.to_string(),
        cpu_ms: milliseconds(report.cpu_time),
        wall_ms: milliseconds(report.wall_time),
        memory_kib: report.memory_kib,
        message: visible_lines(report.message.trim()),
        group: test.group.as_deref(),
        score: report.details.score.map(rounded),
        relative: report.details.relative,
    })
}
