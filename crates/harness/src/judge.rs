//! The simple way in: one solution, one set of limits and one method.

use crate::referee::Referee;
use crate::rules::Rules;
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
        match self.method.clone() {
            Method::Compare(comparison) => rules.comparison = comparison,
            Method::Checker(program, protocol) => rules.checkers.push(referee(program, protocol)),
            Method::Interactor(program, protocol) => {
                rules.interactor = Some(referee(program, protocol))
            }
        }
        rules.judge(&self.solution, case)
    }
}
