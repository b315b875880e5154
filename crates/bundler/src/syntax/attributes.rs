//! Attributes, and the `cfg` conditions in them.

use super::{Source, Span};
use std::collections::BTreeSet;

/// The `cfg` options that Cargo sets for a crate: its features, and those of its build script.
#[derive(Clone, Default)]
pub struct Options {
    set: BTreeSet<(String, Option<String>)>,
    /// Whether a name that the compiler does not define, such as `kani`, is off. In the user's own
    /// code it is open, since judges set names such as `online_judge`.
    pub are_unknown_names_off: bool,
    /// Whether the target is known to be one of [`MACHINES`].
    pub is_narrow: bool,
}

/// The architectures that a narrow file supports: the judges', and the one that it is proven on.
pub const MACHINES: [&str; 2] = ["x86_64", std::env::consts::ARCH];

impl Options {
    /// The value of a condition on the target, if it is the same for all [`MACHINES`].
    fn of_machines(&self, name: &str, value: &str) -> Option<bool> {
        let is_one = MACHINES[0] == MACHINES[1];
        match name {
            _ if !self.is_narrow => None,
            "target_arch" if is_one || !MACHINES.contains(&value) => Some(value == MACHINES[0]),
            "target_feature" if is_one && value == "sse2" => Some(true),
            "target_pointer_width" => Some(value == "64"),
            "target_endian" => Some(value == "little"),
            _ => None,
        }
    }

    /// `option` is `name` or `name="value"`.
    pub fn set(&mut self, option: &str) {
        let (name, value) = option.split_once('=').unzip();
        let value = value.map(|value| value.trim().trim_matches('"').to_string());
        self.set.insert((name.unwrap_or(option).trim().to_string(), value));
    }

    fn has(&self, name: &str, value: Option<String>) -> bool {
        self.set.contains(&(name.to_string(), value))
    }
}

/// A `cfg` condition. Cargo's options and `test` are known here; targets and the rest are the judge's.
#[derive(Debug, PartialEq)]
pub enum Condition {
    Known(bool),
    Open(String),
}

impl Condition {
    pub fn evaluate(source: &Source, span: Span, options: &Options) -> Self {
        let name = source.at(span.start);
        let value = source.string(span.start + 2).filter(|_| span.len() == 3);
        let operands = || {
            let list = source.comma_separated(source.inside(span.start + 1));
            list.into_iter().map(|operand| Self::evaluate(source, operand, options))
        };
        match (name, source.at(span.start + 1)) {
            ("test" | "doc" | "doctest", _) => Condition::Known(false),
            _ if options.has(name, value.clone()) => Condition::Known(true),
            _ if let Some(holds) =
                value.as_ref().and_then(|value| options.of_machines(name, value)) =>
            {
                Condition::Known(holds)
            }
            ("feature", "=") if value.is_some() => Condition::Known(false),
            ("not", "(") => match operands().next() {
                Some(Condition::Known(value)) => Condition::Known(!value),
                Some(Condition::Open(text)) => Condition::Open(format!("not({text})")),
                None => Condition::Open(source.slice(span).into()),
            },
            ("all" | "any", "(") => {
                let (decisive, mut open) = (name == "any", Vec::new());
                for operand in operands() {
                    match operand {
                        Condition::Known(value) if value == decisive => return operand,
                        Condition::Known(_) => {}
                        Condition::Open(text) => open.push(text),
                    }
                }
                if open.is_empty() {
                    Condition::Known(!decisive)
                } else {
                    Condition::Open(format!("{name}({})", open.join(", ")))
                }
            }
            ("true" | "false", _) => Condition::Known(name == "true"),
            _ if options.are_unknown_names_off
                && span.len() <= 3
                && !is_left_to_the_judge(name) =>
            {
                Condition::Known(false)
            }
            _ => Condition::Open(source.slice(span).into()),
        }
    }
}

fn is_left_to_the_judge(name: &str) -> bool {
    name.starts_with(['$', '#'])
        || name.starts_with("target_")
        || matches!(name, "unix" | "windows" | "debug_assertions" | "overflow_checks" | "panic")
}

/// Whether the condition of the `cfg_attr` around this token is not known to be false.
pub fn may_hold(source: &Source, position: usize, options: &Options) -> bool {
    let parts = source.enclosing(position).map(|open| source.comma_separated(source.inside(open)));
    let condition = parts.and_then(|parts| parts.into_iter().next());
    condition
        .is_some_and(|span| Condition::evaluate(source, span, options) != Condition::Known(false))
}

/// The position of the `[`, if an outer or inner attribute starts here.
pub fn bracket(source: &Source, position: usize) -> Option<usize> {
    let bracket = position + 1 + usize::from(source.at(position + 1) == "!");
    (source.at(position) == "#" && source.at(bracket) == "[").then_some(bracket)
}

/// The position after the run of attributes that start with `opening`: `[` if outer, `!` if inner.
pub fn skip(source: &Source, mut position: usize, opening: &str) -> usize {
    while let Some(bracket) =
        bracket(source, position).filter(|_| source.at(position + 1) == opening)
    {
        position = source.after(bracket);
    }
    position
}

/// The contents of a run of attributes, with each `cfg_attr` that holds opened up.
pub struct Attributes<'a> {
    source: &'a Source,
    options: &'a Options,
    contents: Vec<Span>,
}

impl<'a> Attributes<'a> {
    pub fn new(source: &'a Source, span: Span, options: &'a Options) -> Self {
        let mut pending: Vec<Span> = source
            .trees(span)
            .filter(|&at| source.at(at) == "[")
            .map(|at| source.inside(at))
            .collect();
        let mut contents = Vec::new();
        while let Some(content) = pending.pop() {
            if source.at(content.start) != "cfg_attr" {
                contents.push(content);
            } else if let [condition, rest @ ..] =
                &source.comma_separated(source.inside(content.start + 1))[..]
                && Condition::evaluate(source, condition.clone(), options) == Condition::Known(true)
            {
                pending.extend_from_slice(rest);
            }
        }
        Attributes { source, options, contents }
    }

    pub fn find(&self, name: &str) -> Option<Span> {
        self.contents.iter().find(|content| self.source.at(content.start) == name).cloned()
    }

    /// Whether what they are attached to is left out of the build.
    pub fn disable(&self) -> bool {
        self.contents.iter().any(|content| match self.source.at(content.start) {
            "test" | "bench" => content.len() == 1,
            "cfg" => {
                Condition::evaluate(
                    self.source,
                    self.source.inside(content.start + 1),
                    self.options,
                ) == Condition::Known(false)
            }
            _ => false,
        })
    }
}
