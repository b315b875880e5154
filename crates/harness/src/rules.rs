//! From a case to its verdict.

use crate::referee::{Desk, Referee, Ruling};
use crate::score::Worth;
use crate::stage::{Scene, Stage};
use crate::{Case, Comparison, Error, Limits, Program, Report, Scratch, Verdict};
use judge_runner::{Dialogue, Job, Run, Side, at};
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::Path;

/// A larger output waits for its comparison in a file with no name.
const OUTPUT_IN_MEMORY: usize = 256 << 10;

/// What decides whether a solution is right. `P` is a program, or a source that is yet to be built.
#[derive(Clone, Debug)]
pub enum Judging<P = Program> {
    /// The output is compared with the answer.
    Comparison(Comparison),
    /// All of these must accept the output.
    Checkers(Vec<Referee<P>>),
    /// The interactor talks to the solution, and then any checkers must accept its log.
    Interaction { interactor: Referee<P>, checkers: Vec<Referee<P>> },
}

impl<P> Judging<P> {
    pub fn interactor(&self) -> Option<&Referee<P>> {
        match self {
            Judging::Interaction { interactor, .. } => Some(interactor),
            _ => None,
        }
    }

    pub fn checkers(&self) -> &[Referee<P>] {
        match self {
            Judging::Checkers(checkers) | Judging::Interaction { checkers, .. } => checkers,
            Judging::Comparison(_) => &[],
        }
    }

    fn built<E>(&self, build: &impl Fn(&P) -> Result<Program, E>) -> Result<Judging, E> {
        let checkers = || -> Result<Vec<_>, E> {
            self.checkers().iter().map(|checker| checker.built(build)).collect()
        };
        Ok(match self {
            Judging::Comparison(comparison) => Judging::Comparison(*comparison),
            Judging::Checkers(_) => Judging::Checkers(checkers()?),
            Judging::Interaction { interactor, .. } => {
                Judging::Interaction { interactor: interactor.built(build)?, checkers: checkers()? }
            }
        })
    }
}

/// All that a solution is held to on one case.
#[derive(Clone, Debug)]
pub struct Rules<P = Program> {
    pub limits: Limits,
    pub referee_limits: Limits,
    pub stage: Stage,
    pub judging: Judging<P>,
    /// How many times a Kattis referee may have the solution run.
    pub passes: u32,
    /// For a case of a scoring problem.
    pub worth: Option<Worth>,
    /// How much a report keeps of stderr, the transcript and an unchecked output.
    pub kept_bytes: usize,
}

impl<P> Rules<P> {
    pub fn new(limits: Limits) -> Self {
        Rules {
            limits,
            referee_limits: limits.relaxed(),
            stage: Stage::default(),
            judging: Judging::Comparison(Comparison::default()),
            passes: 2,
            worth: None,
            kept_bytes: 8 << 10,
        }
    }

    /// The same rules, with each referee's program made by `build`.
    pub fn built<E>(&self, build: &impl Fn(&P) -> Result<Program, E>) -> Result<Rules, E> {
        Ok(Rules {
            limits: self.limits,
            referee_limits: self.referee_limits,
            stage: self.stage.clone(),
            judging: self.judging.built(build)?,
            passes: self.passes,
            worth: self.worth,
            kept_bytes: self.kept_bytes,
        })
    }
}

impl Rules {
    pub fn judge(&self, solution: &Program, case: &Case) -> Result<Report, Error> {
        let (mut report, points) = if let Judging::Comparison(comparison) = &self.judging {
            (self.compare(solution, case, comparison)?, None)
        } else {
            let (report, ruling) = self.referee_passes(solution, case)?;
            let points = ruling.as_ref().and_then(|ruling| ruling.points);
            match ruling {
                Some(ruling) => (report.ruled(ruling.verdict, ruling.message), points),
                None => (report, None),
            }
        };
        let is_rejected = matches!(report.verdict, Verdict::WrongAnswer | Verdict::JudgeError);
        if is_rejected && case.answer.as_deref().is_some_and(is_utf16) {
            report.difference = None;
            report = report
                .ruled(Verdict::JudgeError, "the answer file is saved as UTF-16; save it as UTF-8");
        } else if report.verdict != Verdict::Accepted && is_utf16(&case.input) {
            report.message += "\nthe input file is saved as UTF-16; save it as UTF-8";
        }
        Ok(Worth::award(self.worth, points, report))
    }

    /// Writes what `reference` makes of the input: its output, or the log of its interaction.
    pub(crate) fn answer(
        &self,
        reference: &Program,
        input: &Path,
        to: &Path,
    ) -> Result<Report, Error> {
        let rules = Rules { limits: self.referee_limits, ..self.clone() };
        let mut answer = File::create(to).map_err(at(to))?;
        let Some(interactor) = self.judging.interactor() else {
            // A reference may use the standard streams even where the solution must use files.
            let scene = self.stage.set(reference, input)?;
            let run = rules.job(&scene).run(Some(input), &mut answer)?;
            if let Some(file) = scene.output_file.as_ref().filter(|file| file.exists()) {
                fs::copy(file, to).map_err(at(file))?;
            }
            return Ok(Report::of(run));
        };
        let scratch = Scratch::new()?;
        let desk = rules.desk(&scratch, input, None)?;
        let (report, _) = rules.interact(reference, interactor, &desk)?;
        fs::copy(desk.output(), to).map_err(at(to))?;
        Ok(report)
    }

    fn job<'a>(&self, scene: &'a Scene) -> Job<'a> {
        let (output_file, kept_bytes) = (scene.output_file.as_deref(), self.kept_bytes);
        Job { command: &scene.command, limits: self.limits, kept_bytes, output_file }
    }

    fn desk<'a>(
        &self,
        scratch: &'a Scratch,
        input: &'a Path,
        answer: Option<&'a Path>,
    ) -> Result<Desk<'a>, Error> {
        Desk::new(scratch.path(), input, answer, self.referee_limits, self.kept_bytes)
    }

    /// Runs the solution. The flag says whether it ended well and left an output to rule on.
    fn solve(
        &self,
        solution: &Program,
        (input, answer): (&Path, Option<&Path>),
        output: &mut (impl Read + Write + Seek),
    ) -> Result<(Report, bool), Error> {
        let scene = self.stage.set(solution, input)?;
        let stdin = self.stage.input_file.is_none().then_some(input);
        let stdout: &mut dyn Write =
            if scene.output_file.is_some() { &mut io::sink() } else { output };
        let run = self.job(&scene).run(stdin, stdout)?;
        let (has_ended_well, mut report) = (run.ending.is_success(), Report::of(run));
        if !has_ended_well {
            return Ok((report, false));
        }
        if let (Some(path), Some(name)) = (&scene.output_file, &self.stage.output_file) {
            if !path.is_file() {
                return Ok((
                    report.ruled(Verdict::WrongAnswer, format!("it wrote no {name}")),
                    false,
                ));
            }
            io::copy(&mut File::open(path).map_err(at(path))?, output)?;
        }
        if answer.is_none() {
            output.rewind()?;
            output.take(self.kept_bytes as u64).read_to_end(&mut report.output)?;
            return Ok((report.ruled(Verdict::Unchecked, "no answer file"), false));
        }
        Ok((report, true))
    }

    fn compare(
        &self,
        solution: &Program,
        case: &Case,
        comparison: &Comparison,
    ) -> Result<Report, Error> {
        let mut output = tempfile::spooled_tempfile(OUTPUT_IN_MEMORY);
        let answer = case.answer.as_deref();
        let (mut report, has_output) = self.solve(solution, (&case.input, answer), &mut output)?;
        let Some(answer) = answer.filter(|_| has_output) else { return Ok(report) };
        let answer = File::open(answer).map_err(at(answer))?;
        let Some(difference) = comparison.find_difference(output, answer)? else {
            return Ok(report.ruled(Verdict::Accepted, ""));
        };
        report.details.is_near_miss = comparison.is_near_miss(&difference);
        let message = difference.to_string();
        report.difference = Some(difference);
        Ok(report.ruled(Verdict::WrongAnswer, message))
    }

    /// The report is the last pass's, with the time and memory of the costliest. There is no ruling
    /// if the solution's own run settled the verdict.
    fn referee_passes(
        &self,
        solution: &Program,
        case: &Case,
    ) -> Result<(Report, Option<Ruling>), Error> {
        let scratch = Scratch::new()?;
        let next_input = scratch.path().join("input");
        let mut desk = self.desk(&scratch, &case.input, case.answer.as_deref())?;
        let (mut report, mut ruling) = self.pass(solution, &desk)?;
        let mut passes = 1;
        while let Some(last) = ruling.as_ref().filter(|_| desk.next_pass().exists()) {
            let fault = match last.verdict {
                Verdict::JudgeError => break,
                Verdict::Accepted if passes < self.passes => None,
                Verdict::Accepted => {
                    Some(format!("asks for more than {passes} passes; see --passes"))
                }
                _ => Some("wrote nextpass.in but did not accept".into()),
            };
            if let Some(fault) = fault {
                return Ok((report, Some(Ruling::fault(format!("the validator {fault}")))));
            }
            fs::rename(desk.next_pass(), &next_input).map_err(at(&next_input))?;
            (desk.input, passes) = (&next_input, passes + 1);
            let Report { cpu_time, wall_time, memory_kib, .. } = report;
            (report, ruling) = self.pass(solution, &desk)?;
            report.cpu_time = report.cpu_time.max(cpu_time);
            report.wall_time = report.wall_time.max(wall_time);
            report.memory_kib = report.memory_kib.max(memory_kib);
        }
        let has_failed = ruling.as_ref().is_none_or(|ruling| ruling.verdict != Verdict::Accepted);
        if passes > 1 && has_failed {
            let message = ruling.as_mut().map_or(&mut report.message, |ruling| &mut ruling.message);
            message.insert_str(0, &format!("in pass {passes}: "));
        }
        Ok((report, ruling))
    }

    fn pass(&self, solution: &Program, desk: &Desk) -> Result<(Report, Option<Ruling>), Error> {
        let path = desk.output();
        let mut options = File::options();
        let mut output = options
            .read(true)
            .write(true)
            .create(true)
            .truncate(true)
            .open(&path)
            .map_err(at(&path))?;
        let (mut report, mut ruling) = match self.judging.interactor() {
            Some(interactor) => self.interact(solution, interactor, desk)?,
            None => {
                let (report, has_output) =
                    self.solve(solution, (desk.input, desk.answer), &mut output)?;
                (report, has_output.then(Ruling::accepted))
            }
        };
        let is_accepted = |ruling: &Ruling| ruling.verdict == Verdict::Accepted;
        for checker in self.judging.checkers() {
            if let Some(earlier) = ruling.take_if(|ruling| is_accepted(ruling)) {
                let later = checker.check(desk)?;
                ruling = Some(Ruling { points: later.points.or(earlier.points), ..later });
            }
        }
        report.details.has_unchecked_log = self.judging.checkers().is_empty()
            && ruling.as_ref().is_some_and(is_accepted)
            && path.metadata().is_ok_and(|log| log.len() > 0);
        Ok((report, ruling))
    }

    /// Blames whichever side failed first.
    fn interact(
        &self,
        solution: &Program,
        interactor: &Referee,
        desk: &Desk,
    ) -> Result<(Report, Option<Ruling>), Error> {
        let (scene, host) = (self.stage.set(solution, desk.input)?, interactor.as_interactor(desk));
        let mut dialogue = Dialogue::start(desk.job(&host), self.job(&scene))?;
        let rule = |run: Run| interactor.ruling("interactor", &run, desk);
        let (run, ruling) = if dialogue.first_over()? == Side::Host {
            let ruling = rule(dialogue.end(Side::Host)?);
            if matches!(ruling.verdict, Verdict::WrongAnswer | Verdict::JudgeError) {
                (dialogue.end(Side::Guest)?, Some(ruling))
            } else {
                let run = dialogue.wait(Side::Guest)?;
                let ruling = run.ending.is_success().then_some(ruling);
                (run, ruling)
            }
        } else {
            let run = dialogue.end(Side::Guest)?;
            let host = run.ending.is_success().then(|| dialogue.wait(Side::Host)).transpose()?;
            (run, host.map(rule))
        };
        let mut report = Report::of(run);
        report.details.transcript = Some(dialogue.transcript);
        Ok((report, ruling))
    }
}

fn is_utf16(path: &Path) -> bool {
    let mut start = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(4).read_to_end(&mut start));
    matches!(
        start[..],
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..=127, 0, 1..=127, 0] | [0, 1..=127, 0, 1..=127]
    )
}
