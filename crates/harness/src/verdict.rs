use crate::Difference;
use std::fmt;
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    TimeLimitExceeded,
    MemoryLimitExceeded,
    OutputLimitExceeded,
    RuntimeError,
    /// The program ran well, but the case has no answer to compare with.
    Unchecked,
    /// The checker, the interactor or the answer file is at fault.
    JudgeError,
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Verdict::Accepted => "AC",
            Verdict::WrongAnswer => "WA",
            Verdict::TimeLimitExceeded => "TLE",
            Verdict::MemoryLimitExceeded => "MLE",
            Verdict::OutputLimitExceeded => "OLE",
            Verdict::RuntimeError => "RE",
            Verdict::Unchecked => "UNCHECKED",
            Verdict::JudgeError => "JE",
        })
    }
}

/// One run and its verdict. Its texts come from programs and may hold control codes.
#[derive(Debug)]
#[non_exhaustive]
pub struct Report {
    pub verdict: Verdict,
    /// The reason for the verdict; empty when there is nothing to add.
    pub message: String,
    pub cpu_time: Duration,
    pub wall_time: Duration,
    pub memory_kib: u64,
    /// The last few KiB that the program wrote to stderr.
    pub stderr: Vec<u8>,
    /// The first few KiB of its output, for an unchecked case.
    pub output: Vec<u8>,
    pub difference: Option<Difference>,
}

impl Report {
    pub(crate) fn ruled(self, verdict: Verdict, message: impl Into<String>) -> Self {
        Report { verdict, message: message.into(), ..self }
    }
}
