//! The simple way in: one solution, one set of limits and one method.

use crate::referee::Referee;
use crate::rules::{Judging, Rules};
use crate::{Case, Comparison, Error, Limits, Program, Protocol, Report};

/// What decides whether an output is right.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Method {
    Compare(Comparison),
    Checker(Program, Protocol),
    Interactor(Program, Protocol),
}

/// A solution and the rules that it is held to. It may judge several cases at once.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Judge {
    pub solution: Program,
    pub limits: Limits,
    pub method: Method,
}

impl Judge {
    /// With the default limits, comparing by lines.
    pub fn new(solution: Program) -> Self {
        Judge {
            solution,
            limits: Limits::default(),
            method: Method::Compare(Comparison::default()),
        }
    }

    pub fn judge(&self, case: &Case) -> Result<Report, Error> {
        let mut rules = Rules::new(self.limits);
        let referee = |program, protocol| Referee { program, protocol, flags: Vec::new() };
        rules.judging = match self.method.clone() {
            Method::Compare(comparison) => Judging::Comparison(comparison),
            Method::Checker(program, protocol) => {
                Judging::Checkers(vec![referee(program, protocol)])
            }
            Method::Interactor(program, protocol) => Judging::Interaction {
                interactor: referee(program, protocol),
                checkers: Vec::new(),
            },
        };
        rules.judge(&self.solution, case)
    }
}
