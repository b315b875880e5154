//! Finds the temporary guards, such as `cell.borrow()`, that edition 2024 drops sooner than the
//! editions before it. Code that relies on that panics or deadlocks in an older edition.
//!
//! rustc has lints for this, but they pass over a temporary that is used through `Deref`, as every
//! guard is. So guards are found here by the names of what makes them.

use crate::syntax::edit::Edit;
use crate::syntax::items::{ImplHeader, Shape};
use crate::syntax::{Kind, Source, Span};
use std::collections::BTreeSet;

/// The standard types that give out guards, and the methods by which they do.
const STANDARD: [(&str, &[&str]); 3] = [
    ("RefCell", &["borrow", "borrow_mut", "try_borrow", "try_borrow_mut"]),
    ("Mutex", &["lock", "try_lock"]),
    ("RwLock", &["read", "write", "try_read", "try_write"]),
];

pub struct Guards<'a> {
    source: &'a Source,
    /// The methods, functions, macros and types whose use may make a guard.
    makers: BTreeSet<&'a str>,
}

/// An `if let` with an `else`, by its tokens' positions.
pub struct IfLet {
    pub keyword: usize,
    then_block: usize,
    else_keyword: usize,
    last: usize,
}

impl<'a> Guards<'a> {
    pub fn new(source: &'a Source) -> Self {
        let positions_of = |word: &'a str| source.all().filter(move |&at| source.at(at) == word);
        // Standard input has a lock too.
        let mut makers = BTreeSet::from(["lock"]);
        for (name, methods) in STANDARD {
            if positions_of(name).next().is_some() {
                makers.extend(methods);
            }
        }
        let mut types = BTreeSet::from(["Ref", "RefMut"]);
        for keyword in positions_of("impl") {
            let subject = ImplHeader::at(source, keyword).subject;
            let is_drop = |&at: &usize| (source.at(at), source.at(at + 1)) == ("Drop", "for");
            types.extend(subject.into_iter().find(is_drop).map(|at| source.at(at + 2)));
        }
        let is_guard_type = |at| types.contains(source.at(at)) || source.at(at).ends_with("Guard");
        for keyword in positions_of("fn") {
            let shape = Shape::at(source, keyword);
            let signature = keyword..shape.brace(source).unwrap_or(shape.span.end);
            let arrow = source.trees(signature.clone()).find(|&at| source.at(at) == "->");
            if arrow.is_some_and(|arrow| (arrow..signature.end).any(is_guard_type)) {
                makers.insert(source.at(keyword + 1));
            }
        }
        makers.extend(&types);
        for keyword in positions_of("macro_rules") {
            if source.inside(keyword + 3).any(|at| makers.contains(source.at(at))) {
                makers.insert(source.at(keyword + 2));
            }
        }
        Guards { source, makers }
    }

    /// Whether an expression may make a guard, other than in a closure.
    fn are_made_in(&self, expression: Span) -> bool {
        let source = self.source;
        for at in source.trees(expression) {
            let is_closure =
                source.at(at) == "|" && matches!(source.before(at), "(" | "," | "move");
            if is_closure {
                return false;
            }
            let is_used = matches!(source.at(at + 1), "(" | "::" | "!" | "{");
            if (is_used && self.makers.contains(source.at(at)))
                || self.are_made_in(source.inside(at))
            {
                return true;
            }
        }
        false
    }

    /// Each `if let` that holds a guard during its `else`, unless the edition is 2024.
    pub fn in_if_lets(&self) -> impl Iterator<Item = IfLet> {
        let source = self.source;
        source.all().filter_map(move |keyword| {
            if (source.at(keyword), source.at(keyword + 1)) != ("if", "let") {
                return None;
            }
            let then_block = block_of(source, keyword)?;
            let else_keyword = source.after(then_block);
            if source.at(else_keyword) != "else" || !self.are_made_in(keyword..then_block) {
                return None;
            }
            let mut end = else_keyword;
            while source.at(end) == "else" {
                end = match source.at(end + 1) {
                    "if" => source.after(block_of(source, end + 1)?),
                    _ => source.after(end + 1),
                };
            }
            Some(IfLet { keyword, then_block, else_keyword, last: end - 1 })
        })
    }

    /// The last expression of each block that is an operand, if it makes a guard. Before edition
    /// 2024 that is held until the whole statement ends.
    pub fn in_block_tails(&self) -> impl Iterator<Item = usize> {
        const BEFORE_OPERAND: &str = "( [ , . = + - * / % ^ & < if in match unsafe while";
        let source = self.source;
        source.all().filter_map(move |open| {
            let before = source.before(open);
            if source.at(open) != "{" || !BEFORE_OPERAND.split(' ').any(|token| token == before) {
                return None;
            }
            let start = open - usize::from(before == "unsafe");
            let earlier = (0..start).rev().map(|at| source.at(at));
            let mut statement = earlier.take_while(|token| !matches!(*token, ";" | "{" | "}"));
            let is_whole_value = source.before(start) == "="
                && source.at(source.after(open)) == ";"
                && statement.any(|token| token == "let");
            let is_statement = matches!(source.before(start), ";" | "{" | "}");
            let inside = source.inside(open);
            let semicolon = source.trees(inside.clone()).filter(|&at| source.at(at) == ";").last();
            let tail = semicolon.map_or(inside.start, |at| at + 1);
            (!is_whole_value && !is_statement && self.are_made_in(tail..inside.end)).then_some(tail)
        })
    }
}

impl IfLet {
    /// Moves the `else` out of the `if let`, so that it means in any edition what it does in 2024:
    /// `{ 'l: { if let P = E { break 'l { A }; }; break 'l { B }; } }`.
    pub fn edits(&self, source: &Source, number: usize) -> [Edit; 4] {
        let label = format!("'if_let_{number}");
        let replace = |at: usize, text: String| Edit::replace(source, at..at + 1, text);
        [
            replace(self.keyword, format!("{{ {label}: {{ if")),
            replace(self.then_block, format!("{{ break {label} {{")),
            replace(self.else_keyword, format!("; }}; break {label}")),
            Edit::after(source, self.last, "; } }".to_string()),
        ]
    }
}

/// The position of the brace that opens the block of the `if` at `keyword`.
fn block_of(source: &Source, keyword: usize) -> Option<usize> {
    let mut trees = source.trees(keyword + 1..usize::MAX);
    if source.at(keyword + 1) == "let" {
        // The pattern may have braces.
        trees.find(|&at| source.at(at) == "=" && source.before(at) != ".")?;
    }
    // So may the condition, each after a keyword or an operator.
    let mut inner_blocks = 0;
    for at in trees {
        let follows_operator = source.kind(at - 1) == Kind::Punctuation
            && !matches!(source.before(at), "?" | ">" | ".");
        match source.at(at) {
            "match" | "unsafe" | "loop" | "if" | "else" if source.at(at + 1) != "if" => {
                inner_blocks += 1
            }
            "{" if follows_operator => {}
            "{" if inner_blocks == 0 => return Some(at),
            "{" => inner_blocks -= 1,
            ";" => return None,
            _ => {}
        }
    }
    None
}
