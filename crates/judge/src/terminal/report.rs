//! A case's verdict, for people and for programs.

use super::text::{clipped, glyphs, visible, visible_lines};
use super::{DIM, GREEN, RED, YELLOW, diff};
use judge_harness::{Report, Verdict};
use serde::Serialize;
use std::time::Duration;
use unicode_width::UnicodeWidthStr;

const COLUMNS: usize = 110;
const INDENT: &str = "    ";

/// The verdict's line and, for all but a pass, what went wrong.
pub fn describe(name: &str, name_width: usize, report: &Report, always_stderr: bool) -> String {
    let Report { verdict, cpu_time, memory_kib, .. } = *report;
    let style = match verdict {
        Verdict::Accepted => GREEN,
        Verdict::Unchecked => YELLOW,
        _ => RED,
    };
    let name = visible(name);
    let padding = " ".repeat(name_width.saturating_sub(name.width()));
    let (cpu_ms, memory_mib) = (milliseconds(cpu_time), memory_kib as f64 / 1024.0);
    let mut text =
        format!("{style}{verdict:3}{style:#} {name}{padding} {cpu_ms:7.1} ms {memory_mib:6.1} MiB");

    let mut details = Vec::new();
    if verdict != Verdict::Accepted {
        details.extend(first_lines(report.message.trim().as_bytes(), 6));
        details.extend(report.difference.iter().flat_map(diff::draw));
    }
    if verdict == Verdict::Unchecked {
        details.extend(section("output", first_lines(&report.output, 20)));
    }
    if !report.stderr.is_empty() && (verdict != Verdict::Accepted || always_stderr) {
        let is_long = always_stderr || verdict == Verdict::RuntimeError;
        details.extend(section("stderr", last_lines(&report.stderr, if is_long { 20 } else { 8 })));
    }
    for line in details {
        text += &format!("\n{INDENT}{line}");
    }
    text
}

/// The start of an input, laid out like a verdict's details.
pub fn input_preview(input: &[u8]) -> String {
    let lines = section("input", first_lines(&input[..input.len().min(8 << 10)], 20));
    lines.map(|line| format!("{INDENT}{line}")).collect::<Vec<_>>().join("\n")
}

fn section(title: &str, lines: Vec<String>) -> impl Iterator<Item = String> {
    let heading = format!("{DIM}{title}:{}{DIM:#}", if lines.is_empty() { " (none)" } else { "" });
    [heading].into_iter().chain(lines.into_iter().map(|line| format!("  {line}")))
}

fn safe_lines(bytes: &[u8]) -> impl DoubleEndedIterator<Item = String> {
    bytes.split_inclusive(|&byte| byte == b'\n').map(|line| {
        let line = line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")).unwrap_or(line);
        clipped(&glyphs(line), COLUMNS)
    })
}

fn with_ellipsis(mut lines: impl Iterator<Item = String>, count: usize) -> Vec<String> {
    let mut kept: Vec<_> = lines.by_ref().take(count).collect();
    kept.extend(lines.next().map(|_| "…".to_string()));
    kept
}

fn first_lines(bytes: &[u8], count: usize) -> Vec<String> {
    with_ellipsis(safe_lines(bytes), count)
}

/// The end of stderr, but if a backtrace has pushed Rust's panic message out of it, from that on.
fn last_lines(bytes: &[u8], count: usize) -> Vec<String> {
    let lines: Vec<String> = safe_lines(bytes).collect();
    let start = lines.len().saturating_sub(count);
    let is_panic = |line: &String| line.starts_with("thread '") && line.contains(" panicked at ");
    let has_backtrace = lines.iter().any(|line| line == "stack backtrace:");
    match lines.iter().rposition(is_panic).filter(|&panic| has_backtrace && panic < start) {
        Some(panic) => with_ellipsis(lines.into_iter().skip(panic), count),
        None => with_ellipsis(lines.into_iter().rev(), count).into_iter().rev().collect(),
    }
}

fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

#[derive(Serialize)]
struct JsonLine<'a> {
    problem: Option<&'a str>,
    case: &'a str,
    verdict: String,
    cpu_ms: f64,
    wall_ms: f64,
    memory_kib: u64,
    message: String,
}

pub fn json_line(problem: Option<&str>, case: &str, report: &Report) -> String {
    let line = JsonLine {
        problem,
        case,
        verdict: report.verdict.to_string(),
        cpu_ms: milliseconds(report.cpu_time),
        wall_ms: milliseconds(report.wall_time),
        memory_kib: report.memory_kib,
        message: visible_lines(report.message.trim()),
    };
    let json = serde_json::to_string(&line).expect("strings and finite numbers always serialise");
    // JSON lets a name's DEL and C1 controls stand bare, but a terminal may obey them.
    let escape = |symbol: char| {
        if symbol.is_control() { format!("\\u{:04x}", u32::from(symbol)) } else { symbol.into() }
    };
    json.chars().map(escape).collect()
}
