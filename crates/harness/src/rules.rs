//! What a solution is held to.

use crate::environment::Environment;
use crate::optimisation::Objective;
use crate::referee::{Referee, SpareFolders};
use crate::score::Worth;
use crate::{Comparison, Limits, Program};

/// What decides whether a solution is right. `P` is a program, or a source that is yet to be built.
#[derive(Clone, Debug)]
pub enum Judging<P = Program> {
    /// The output is compared with the answer.
    Comparison(Comparison),
    /// All of these must accept the output.
    Checkers(Vec<Referee<P>>),
    /// The interactor talks to the solution, and then any checkers must accept its log.
    Interaction { interactor: Referee<P>, checkers: Vec<Referee<P>> },
    /// The tester starts the solution itself, and then any checkers must accept its stdout.
    Tester { tester: Referee<P>, checkers: Vec<Referee<P>> },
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
            Judging::Checkers(checkers)
            | Judging::Interaction { checkers, .. }
            | Judging::Tester { checkers, .. } => checkers,
            Judging::Comparison(_) => &[],
        }
    }

    fn built<E>(&self, build: &dyn Fn(&P) -> Result<Program, E>) -> Result<Judging, E> {
        let checkers = || -> Result<Vec<_>, E> {
            self.checkers().iter().map(|checker| checker.built(build)).collect()
        };
        Ok(match self {
            Judging::Comparison(comparison) => Judging::Comparison(*comparison),
            Judging::Checkers(_) => Judging::Checkers(checkers()?),
            Judging::Interaction { interactor, .. } => {
                Judging::Interaction { interactor: interactor.built(build)?, checkers: checkers()? }
            }
            Judging::Tester { tester, .. } => {
                Judging::Tester { tester: tester.built(build)?, checkers: checkers()? }
            }
        })
    }
}

/// All that a solution is held to on one case.
#[derive(Clone, Debug)]
pub struct Rules<P = Program> {
    pub limits: Limits,
    pub referee_limits: Limits,
    pub environment: Environment,
    pub judging: Judging<P>,
    /// How many times a Kattis referee may have the solution run.
    pub passes: u32,
    /// For a case of a scoring problem.
    pub worth: Option<Worth>,
    /// Set for an optimisation problem, where any score above 0 passes and no answer is needed.
    pub objective: Option<Objective>,
    /// How much a report keeps of stderr, the transcript and an unchecked output.
    pub kept_bytes: usize,
    pub(crate) spare_folders: SpareFolders,
}

impl<P> Rules<P> {
    pub fn new(limits: Limits) -> Self {
        Rules {
            limits,
            referee_limits: limits.relaxed(),
            environment: Environment::default(),
            judging: Judging::Comparison(Comparison::default()),
            passes: 2,
            worth: None,
            objective: None,
            kept_bytes: 8 << 10,
            spare_folders: SpareFolders::default(),
        }
    }

    /// The same rules, with each referee's program made by `build`.
    pub fn built<E>(&self, build: &dyn Fn(&P) -> Result<Program, E>) -> Result<Rules, E> {
        Ok(Rules {
            limits: self.limits,
            referee_limits: self.referee_limits,
            environment: self.environment.clone(),
            judging: self.judging.built(build)?,
            passes: self.passes,
            worth: self.worth,
            objective: self.objective,
            kept_bytes: self.kept_bytes,
            spare_folders: SpareFolders::default(),
        })
    }
}
