//! Runs a solution against an interactor, and blames whichever failed first.
//!
//! When one side dies, the other usually fails a moment later on the closed pipe, too soon to tell
//! the order by the clock. So the harness holds the solution's ends of the pipes open too: the
//! interactor learns that the solution is gone only after the harness has.

use crate::process::{Ended, Running, Sink, wait_for_activity};
use crate::referee::Referee;
use crate::{Error, Limits, Program, Report, Verdict};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use std::io::{self, PipeReader, Read};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

/// How long an interactor that has closed a pipe may take to exit and still count as first.
const EXITING: Duration = Duration::from_millis(250);

pub(crate) fn interact(
    solution: &Program,
    referee: &Referee,
    limits: Limits,
) -> Result<Report, Error> {
    let (questions, questions_end) = io::pipe()?;
    let (replies, replies_end) = io::pipe()?;
    let mut interactor = Running::start(
        &referee.as_interactor(),
        replies.into(),
        Sink::Pipe(questions_end),
        limits.relaxed(),
    )?;
    let sink = Sink::Pipe(replies_end.try_clone()?);
    let mut solution = Running::start(solution, questions.try_clone()?.into(), sink, limits)?;

    let mut interactor_first = loop {
        if solution.is_over()? {
            break false;
        }
        if interactor.is_over()? {
            break true;
        }
        wait_for_activity(&[&solution, &interactor], None)?;
    };
    if !interactor_first && (is_hung_up(&questions)? || is_hung_up(&replies_end)?) {
        let since = Instant::now();
        while !interactor_first && since.elapsed() < EXITING {
            wait_for_activity(&[&interactor], None)?;
            interactor_first = interactor.is_over()?;
        }
    }

    let (ruling, solved) = if interactor_first {
        let ruling = referee.ruling("interactor", interactor.end()?);
        if ruling.0 != Verdict::Accepted {
            return Ok(solution.end()?.report.ruled(ruling.0, ruling.1));
        }
        (ruling, solution.wait()?)
    } else {
        let solved = solution.end()?;
        if solved.failed() {
            return Ok(solved.report);
        }
        drop(replies_end);
        (referee.ruling("interactor", hear_out(interactor, questions)?), solved)
    };
    Ok(if solved.failed() { solved.report } else { solved.report.ruled(ruling.0, ruling.1) })
}

/// Waits for the interactor, discarding what it still says so that it neither blocks nor dies of it.
fn hear_out(mut interactor: Running, mut questions: PipeReader) -> Result<Ended, Error> {
    rustix::io::ioctl_fionbio(&questions, true).map_err(io::Error::from)?;
    while !interactor.is_over()? {
        let closed = matches!(questions.read(&mut [0; 1 << 16]), Ok(0));
        wait_for_activity(&[&interactor], (!closed).then(|| questions.as_fd()))?;
    }
    interactor.end()
}

/// Whether the far end of a pipe is closed.
fn is_hung_up(pipe: &impl AsFd) -> io::Result<bool> {
    let mut watched = [PollFd::new(pipe, PollFlags::IN | PollFlags::OUT)];
    poll(&mut watched, Some(&Timespec::default()))?;
    Ok(watched[0].revents().intersects(PollFlags::HUP | PollFlags::ERR))
}
