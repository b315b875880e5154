//! Writes a function's blocks as `if`s and loops where they nest, and with `goto` where they do not.
//!
//! C allows a jump into any block, so wrapping a run of steps in one never changes what they mean.

use super::expression::Writer;
use super::tokens::local_name;
use crate::ir::{Exit, Expr, Function, Statement};
use crate::optimise::negate;
use crate::order::sort;
use fixedbitset::FixedBitSet;
use std::ops::Range;

/// Visual C++ 2008 gives up at 128 levels.
const DEEPEST_BLOCK: usize = 24;

/// The function as a flat list. Targets are positions in it, and its length is the end.
enum Step<'a> {
    Expression(String),
    Check(&'a Expr),
    Return(String),
    Jump(Option<Expr>, usize),
    /// Goes on to the next step when no case fits.
    Switch(&'a Expr, Vec<(usize, usize)>),
}

#[derive(PartialEq)]
enum Node {
    Label(usize),
    Expression(String),
    /// With no semicolon yet.
    Statement(String),
    Goto(usize),
    Switch(String, Vec<(usize, usize)>),
    If(Expr, Vec<Node>, Vec<Node>),
    /// With a condition, a `do` loop.
    Loop(Vec<Node>, Option<Expr>),
}

/// The positions that can be reached from here without a `goto`.
#[derive(Clone, Copy, Default)]
struct Context {
    /// Where running off the end of the range leads.
    after: usize,
    on_break: Option<usize>,
    on_continue: Option<usize>,
    depth: usize,
}

struct Builder<'a> {
    writer: &'a Writer<'a>,
    steps: Vec<Step<'a>>,
    placed: FixedBitSet,
    /// The positions that a `goto` leads to.
    labels: FixedBitSet,
}

pub fn body(function: &Function, writer: &Writer) -> String {
    let steps = flatten(function, writer);
    let end = steps.len();
    let none = FixedBitSet::with_capacity(end);
    let mut builder = Builder { writer, steps, placed: none.clone(), labels: none };
    let nodes = builder.build(0..end, Context { after: end, ..Context::default() });
    builder.write_all(&nodes)
}

fn flatten<'a>(function: &'a Function, writer: &Writer) -> Vec<Step<'a>> {
    let end = function.blocks.len();
    let (mut steps, mut starts) = (Vec::new(), Vec::new());
    for (index, block) in function.blocks.iter().enumerate() {
        starts.push(steps.len());
        steps.extend(block.statements.iter().map(|statement| match statement {
            Statement::Set(variable, value) => {
                Step::Expression(writer.assignment(*variable, value))
            }
            Statement::Do(value) => Step::Expression(writer.tested(value)),
            Statement::Check(condition) => Step::Check(condition),
        }));
        let jump = |target| (target != index + 1).then_some(Step::Jump(None, target));
        let (first, last) = match &block.exit {
            Exit::Jump(target) => (None, jump(*target)),
            Exit::Branch(condition, [next, other]) if *next == index + 1 => {
                (Some(Step::Jump(Some(negate(condition.clone())), *other)), None)
            }
            Exit::Branch(condition, [taken, other]) => {
                (Some(Step::Jump(Some(condition.clone()), *taken)), jump(*other))
            }
            Exit::Switch(value, targets) => {
                let default = targets[targets.len() - 1];
                let cases = targets.iter().copied().enumerate().filter(|case| case.1 != default);
                (Some(Step::Switch(value, cases.collect())), jump(default))
            }
            Exit::Return(Some(value)) => (None, Some(Step::Return(writer.converted(value)))),
            Exit::Return(None) => (None, jump(end)),
            Exit::Panic => (None, Some(Step::Expression("panic()".to_string()))),
        };
        steps.extend(first.into_iter().chain(last));
    }
    starts.push(steps.len());
    for step in &mut steps {
        match step {
            Step::Jump(_, target) => *target = starts[*target],
            Step::Switch(_, cases) => cases.iter_mut().for_each(|case| case.1 = starts[case.1]),
            _ => {}
        }
    }
    steps
}

impl Builder<'_> {
    fn build(&mut self, range: Range<usize>, context: Context) -> Vec<Node> {
        let (mut nodes, mut position) = (Vec::new(), range.start);
        while position < range.end {
            self.place_label(position, &mut nodes);
            let nested = (context.depth < DEEPEST_BLOCK).then(|| {
                let rest = position..range.end;
                self.build_loop(rest.clone(), context).or_else(|| self.build_if(rest, context))
            });
            if let Some((node, next)) = nested.flatten() {
                nodes.push(node);
                position = next;
            } else {
                let is_last = position + 1 == range.end;
                if !(is_last
                    && matches!(self.steps[position], Step::Jump(None, to) if to == context.after))
                {
                    nodes.push(self.build_step(position, context));
                }
                position += 1;
            }
        }
        nodes
    }

    fn place_label(&mut self, position: usize, nodes: &mut Vec<Node>) {
        if !self.placed.put(position) {
            nodes.push(Node::Label(position));
        }
    }

    /// A loop up to the last jump back to the range's start, and the position after it.
    fn build_loop(&mut self, range: Range<usize>, outer: Context) -> Option<(Node, usize)> {
        let start = range.start;
        if outer.on_continue == Some(start) {
            return None;
        }
        let (last, condition) = range.rev().find_map(|position| match &self.steps[position] {
            Step::Jump(condition, target) if *target == start => {
                Some((position, condition.clone()))
            }
            _ => None,
        })?;
        let after = if condition.is_some() { last } else { start };
        let (on_break, on_continue) = (Some(last + 1), Some(after));
        let context = Context { after, on_break, on_continue, depth: outer.depth + 1 };
        let mut body = self.build(start..last, context);
        self.place_label(last, &mut body);
        Some((Node::Loop(body, condition), last + 1))
    }

    /// An `if` around what the range's first step may jump over, and the position after it.
    fn build_if(&mut self, range: Range<usize>, outer: Context) -> Option<(Node, usize)> {
        let Step::Jump(Some(condition), target) = &self.steps[range.start] else { return None };
        let condition = negate(condition.clone());
        let ahead = |from: usize, target: usize| match target {
            _ if from < target && target <= range.end => Some(target),
            _ => (target == outer.after).then_some(range.end),
        };
        let middle = ahead(range.start, *target)?;
        let end = match self.steps[middle - 1] {
            Step::Jump(None, target) if middle < range.end => ahead(middle, target),
            _ => None,
        };
        let next = end.unwrap_or(middle);
        let after = if next == range.end { outer.after } else { next };
        let context = Context { after, depth: outer.depth + 1, ..outer };
        // The jump over the second arm is not written, but others may lead to it.
        let last = middle - usize::from(end.is_some());
        let mut first = self.build(range.start + 1..last, context);
        if end.is_some() {
            self.place_label(last, &mut first);
        }
        Some((Node::If(condition, first, self.build(middle..next, context)), next))
    }

    fn build_step(&mut self, position: usize, context: Context) -> Node {
        let end = self.steps.len();
        match &self.steps[position] {
            Step::Expression(text) => Node::Expression(text.clone()),
            Step::Check(condition) => {
                let panic = Node::Expression("panic()".to_string());
                Node::If((*condition).clone(), vec![panic], Vec::new())
            }
            Step::Return(value) => Node::Statement(format!("return {value}")),
            Step::Jump(condition, target) => {
                let jump = match Some(*target) {
                    to if to == context.on_break => Node::Statement("break".to_string()),
                    to if to == context.on_continue => Node::Statement("continue".to_string()),
                    _ if *target == end => Node::Statement("return".to_string()),
                    _ => {
                        self.labels.insert(*target);
                        Node::Goto(*target)
                    }
                };
                match condition {
                    Some(condition) => Node::If(condition.clone(), vec![jump], Vec::new()),
                    None => jump,
                }
            }
            Step::Switch(value, cases) => {
                let mut cases = cases.clone();
                sort(&mut cases, |case| case.1 as isize);
                self.labels.extend(cases.iter().map(|case| case.1).filter(|&target| target != end));
                Node::Switch(self.writer.tested(value), cases)
            }
        }
    }

    fn without_unused_labels<'a>(&self, nodes: &'a [Node]) -> Vec<&'a Node> {
        let is_unused = |node: &Node| matches!(node, Node::Label(at) if !self.labels.contains(*at));
        nodes.iter().filter(|node| !is_unused(node)).collect()
    }

    fn label(&self, position: usize) -> String {
        local_name(self.labels.count_ones(..position))
    }

    fn write_all(&self, nodes: &[Node]) -> String {
        let nodes = self.without_unused_labels(nodes);
        let text: String = nodes.iter().map(|node| self.write(node)).collect();
        if matches!(nodes.last(), Some(Node::Label(_))) { text + ";" } else { text }
    }

    /// As one statement. Before an `else` it must not end in an `if` of its own.
    fn write_one(&self, nodes: &[Node], before_else: bool) -> String {
        let written = self.without_unused_labels(nodes);
        let expressions = written.iter().map(|node| match node {
            Node::Expression(text) => Some(text.as_str()),
            _ => None,
        });
        match (&written[..], expressions.collect::<Option<Vec<_>>>()) {
            (_, Some(expressions)) => expressions.join(",") + ";",
            ([Node::If(..) | Node::Loop(_, None)], _) if before_else => {
                format!("{{{}}}", self.write_all(nodes))
            }
            ([_], _) => self.write_all(nodes),
            _ => format!("{{{}}}", self.write_all(nodes)),
        }
    }

    fn write(&self, node: &Node) -> String {
        let tested = |condition: &Expr| self.writer.tested(condition);
        match node {
            Node::Label(position) => format!("{}:", self.label(*position)),
            Node::Expression(text) | Node::Statement(text) => format!("{text};"),
            Node::Goto(target) if *target == self.steps.len() => "return;".to_string(),
            Node::Goto(target) => format!("goto {};", self.label(*target)),
            Node::Switch(value, cases) => {
                let mut text = format!("switch({value}){{");
                for group in cases.chunk_by(|first, second| first.1 == second.1) {
                    text.extend(group.iter().map(|(case, _)| format!("case {case}:")));
                    text += &self.write(&Node::Goto(group[0].1));
                }
                text + "}"
            }
            Node::If(condition, first, second) if self.without_unused_labels(second).is_empty() => {
                format!("if({}){}", tested(condition), self.write_one(first, false))
            }
            Node::If(condition, first, second) if self.without_unused_labels(first).is_empty() => {
                let condition = tested(&negate(condition.clone()));
                format!("if({condition}){}", self.write_one(second, false))
            }
            Node::If(condition, first, second) => {
                let (first, second) = (self.write_one(first, true), self.write_one(second, false));
                format!("if({}){first}else {second}", tested(condition))
            }
            Node::Loop(body, Some(condition)) => {
                format!("do {}while({});", self.write_one(body, false), tested(condition))
            }
            Node::Loop(body, None) => match &body[..] {
                [Node::If(condition, first, second), rest @ ..]
                    if *first == [Node::Statement("break".to_string())] && second.is_empty() =>
                {
                    let condition = tested(&negate(condition.clone()));
                    format!("while({condition}){}", self.write_one(rest, false))
                }
                _ => format!("for(;;){}", self.write_one(body, false)),
            },
        }
    }
}
