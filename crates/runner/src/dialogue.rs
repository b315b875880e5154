//! Two programs, each reading what the other writes.
//!
//! All that they say passes through this process. So it can be recorded, neither dies of a closed
//! pipe, and the order in which they ended is known: when one side dies, the other usually fails a
//! moment later, too soon to tell by the clock.

use crate::affinity::Reservation;
use crate::process::{Process, read_ready, wait_for_activity, watched_pipe};
use crate::{Error, Job, Run};
use rustix::event::{PollFd, PollFlags};
use std::collections::VecDeque;
use std::io::{self, ErrorKind, PipeReader, PipeWriter, Write};
use std::time::{Duration, Instant};

/// How far one side may write ahead of the other's reading, as on Kattis.
const BACKLOG: usize = 1 << 20;
/// How long a host that has closed its output may take to exit and still count as first.
const EXITING: Duration = Duration::from_millis(250);

/// The guest sees the end of its input as soon as the host closes its output. The host sees the
/// end of its own only once the guest has been ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Host,
    Guest,
}

/// The end of what was said, in turns.
#[derive(Debug, Default)]
pub struct Transcript {
    pub turns: VecDeque<(Side, Vec<u8>)>,
    /// Whether earlier turns were dropped.
    pub is_cut: bool,
    bytes: usize,
}

impl Transcript {
    fn add(&mut self, side: Side, text: &[u8], kept_bytes: usize) {
        match self.turns.back_mut() {
            Some((last, turn)) if *last == side => turn.extend(text),
            _ => self.turns.push_back((side, text.to_vec())),
        }
        self.bytes += text.len();
        // Cut in large steps, so that each byte is moved only a few times.
        if self.bytes > 2 * kept_bytes {
            self.is_cut = true;
            while self.bytes > kept_bytes {
                let first = &mut self.turns[0].1;
                self.bytes -= first.drain(..first.len().min(self.bytes - kept_bytes)).len();
                self.turns.pop_front_if(|(_, turn)| turn.is_empty());
            }
        }
    }
}

/// One direction.
struct Channel {
    from: Option<PipeReader>,
    backlog: VecDeque<u8>,
    to: Option<PipeWriter>,
}

impl Channel {
    /// Also gives the ends for the speaker and the listener.
    fn open() -> io::Result<(Self, PipeWriter, PipeReader)> {
        let ((from, speaker), (listener, to)) = (watched_pipe()?, io::pipe()?);
        rustix::io::ioctl_fionbio(&to, true)?;
        Ok((
            Channel { from: Some(from), backlog: VecDeque::new(), to: Some(to) },
            speaker,
            listener,
        ))
    }

    fn listen(&mut self, record: impl FnOnce(&[u8])) -> io::Result<usize> {
        read_ready(&mut self.from, |text| {
            record(text);
            self.backlog.extend(text);
            Ok(())
        })
    }

    /// What nobody is left to hear is dropped.
    fn deliver(&mut self) {
        if let Some(pipe) = self.to.as_mut().filter(|_| !self.backlog.is_empty()) {
            match pipe.write(self.backlog.as_slices().0) {
                Ok(count) => drop(self.backlog.drain(..count)),
                Err(error) if error.kind() == ErrorKind::BrokenPipe => self.to = None,
                Err(_full_or_interrupted) => {}
            }
        }
        if self.to.is_none() {
            self.backlog.clear();
        }
    }

    fn awaited(&self) -> impl Iterator<Item = PollFd<'_>> {
        let from = self.from.iter().filter(|_| self.backlog.len() < BACKLOG);
        let to = self.to.iter().filter(|_| !self.backlog.is_empty());
        from.map(|pipe| PollFd::new(pipe, PollFlags::IN))
            .chain(to.map(|pipe| PollFd::new(pipe, PollFlags::OUT)))
    }
}

pub struct Dialogue<'a> {
    /// Both are by side, and a channel is its speaker's.
    processes: [Option<Process<'a>>; 2],
    channels: [Channel; 2],
    kept_bytes: usize,
    pub transcript: Transcript,
    _reservation: Option<Reservation>,
}

impl<'a> Dialogue<'a> {
    /// It keeps as much of the transcript as of the guest's stderr.
    pub fn start(host: Job<'a>, guest: Job<'a>) -> Result<Self, Error> {
        // Launchers made after the reservation would keep every later program to its core.
        crate::prepare();
        let reservation = Reservation::take();
        let core = reservation.as_ref().map(|reservation| reservation.core);
        let (questions, host_output, guest_input) = Channel::open()?;
        let (replies, guest_output, host_input) = Channel::open()?;
        Ok(Dialogue {
            processes: [
                Some(Process::start(host, core, host_input.into(), host_output.into())?),
                Some(Process::start(guest, core, guest_input.into(), guest_output.into())?),
            ],
            channels: [questions, replies],
            kept_bytes: guest.kept_bytes,
            transcript: Transcript::default(),
            _reservation: reservation,
        })
    }

    /// Lets them talk until one is over, and says which.
    pub fn first_over(&mut self) -> io::Result<Side> {
        while !self.is_over(Side::Guest)? {
            if self.is_over(Side::Host)? {
                return Ok(Side::Host);
            }
            self.relay(&[Side::Host, Side::Guest])?;
        }
        // The guest may have died of the silence of a host that is just exiting.
        let since = Instant::now();
        while self.channels[Side::Host as usize].from.is_none() && since.elapsed() < EXITING {
            if self.is_over(Side::Host)? {
                return Ok(Side::Host);
            }
            self.relay(&[Side::Host])?;
        }
        Ok(Side::Guest)
    }

    /// Lets one side run to its own end, once the other has been ended.
    pub fn wait(&mut self, side: Side) -> Result<Run, Error> {
        while !self.is_over(side)? {
            self.relay(&[side])?;
        }
        self.end(side)
    }

    /// Kills whatever is left of one side. The other still hears all that it said.
    pub fn end(&mut self, side: Side) -> Result<Run, Error> {
        let process = self.processes[side as usize].take().expect("a side is ended once");
        // What it says to the other side is not output.
        let run = process.end_and_drain(|| Ok(0))?;
        let _bounded = (0..64).find(|_| !matches!(self.listen(side), Ok(1..)));
        self.channels[side as usize].from = None;
        self.channels[1 - side as usize].to = None;
        self.deliver();
        Ok(run)
    }

    fn is_over(&mut self, side: Side) -> io::Result<bool> {
        self.processes[side as usize].as_mut().map_or(Ok(true), Process::is_over)
    }

    fn listen(&mut self, side: Side) -> io::Result<usize> {
        self.channels[side as usize].listen(|text| self.transcript.add(side, text, self.kept_bytes))
    }

    fn deliver(&mut self) {
        for side in [Side::Host, Side::Guest] {
            let channel = &mut self.channels[side as usize];
            channel.deliver();
            let may_close = side == Side::Host || self.processes[side as usize].is_none();
            if may_close && channel.from.is_none() && channel.backlog.is_empty() {
                channel.to = None;
            }
        }
    }

    fn relay(&mut self, awaited: &[Side]) -> io::Result<()> {
        let processes = awaited.iter().flat_map(|&side| &self.processes[side as usize]);
        wait_for_activity(processes, self.channels.iter().flat_map(Channel::awaited))?;
        for side in [Side::Host, Side::Guest] {
            let has_room = self.channels[side as usize].backlog.len() < BACKLOG;
            if has_room && self.listen(side)? > 0 {
                self.processes.iter_mut().flatten().for_each(Process::note_talk);
            }
        }
        self.deliver();
        Ok(())
    }
}
