//! Fills in a rule's template.

use super::matching::{Binding, Bindings};
use super::{Definition, Fragment, RepeatedList, Repetition, Trace};
use crate::syntax::items::Shape;
use crate::syntax::{Kind, Source, Span, is_keyword};
use std::collections::HashMap;

/// What each `$name` stands for in the present iteration of each repetition.
type Scope<'a> = HashMap<&'a str, &'a Binding<'a>>;

/// A copy in which doc comments are attributes, as they are to a macro. Each token's `template` is
/// its position in `source`.
pub fn with_docs(source: &Source, positions: impl Iterator<Item = usize>) -> Source {
    let (mut copy, mut next) = (Source::empty(&source.path), 0);
    for at in positions {
        push(&mut copy, source, at, at == next, Trace { template: at, ..source.trace(at) });
        next = at + 1;
    }
    copy
}

fn push(output: &mut Source, source: &Source, at: usize, follows: bool, trace: Trace) {
    if source.doc_comments(at).is_some() {
        let (sign, open) = (Kind::Punctuation, Kind::Open(0));
        let kinds = [sign, open, Kind::Word, sign, Kind::Literal, Kind::Close];
        for (kind, text) in kinds.into_iter().zip(["#", "[", "doc", "=", "\"\"", "]"]) {
            output.push(kind, text, text != "#", trace);
        }
    }
    output.push(source.kind(at), source.at(at), follows && source.touches(at), trace);
}

pub fn write(
    definition: &Definition,
    template: usize,
    arguments: &Source,
    bindings: &Bindings,
    expansion_id: usize,
) -> Option<(Source, Vec<RepeatedList>)> {
    let output = Source::empty(&arguments.path);
    let mut writer =
        Writer { definition, arguments, expansion_id, output, runs: Vec::new(), depth: 0 };
    let mut scope = Scope::new();
    enter(&mut scope, bindings);
    writer.sequence(definition.source.inside(template), &scope)?;
    Some((writer.output, writer.runs))
}

fn enter<'a>(scope: &mut Scope<'a>, bindings: &'a Bindings<'a>) {
    for (names, binding) in bindings {
        scope.extend(names.iter().map(|&name| (name, binding)));
    }
}

struct Writer<'a> {
    definition: &'a Definition<'a>,
    arguments: &'a Source,
    expansion_id: usize,
    output: Source,
    runs: Vec<RepeatedList>,
    /// How many repetitions are being written.
    depth: usize,
}

impl Writer<'_> {
    fn sequence(&mut self, template: Span, scope: &Scope) -> Option<()> {
        let (source, mut at, mut follows) = (self.definition.source, template.start, false);
        while at < template.end {
            let opaque = source.trace(at).opaque;
            let trace =
                Trace { template: at, is_argument: false, expansion_id: self.expansion_id, opaque };
            let own_crate = || format!("$crate_{}", self.definition.owner);
            let followed = std::mem::take(&mut follows);
            if let Some(repetition) = Repetition::at(source, at) {
                self.repeat(&repetition, scope)?;
                at = repetition.operator;
            } else if let Some(binding) = scope.get(source.at(at)) {
                let Binding::One(fragment, span) = binding else { return None };
                self.substitute(*fragment, span.clone(), trace);
            } else if source.at(at) == "$crate" {
                self.output.push(Kind::Variable, &own_crate(), false, trace);
            } else {
                if self.definition.is_local_inner
                    && source.is_macro_call(at)
                    && source.before(at) != "::"
                {
                    self.output.push(Kind::Variable, &own_crate(), false, trace);
                    self.output.push(Kind::Punctuation, "::", true, trace);
                }
                push(&mut self.output, source, at, followed, trace);
                follows = true;
            }
            at += 1;
        }
        Some(())
    }

    fn repeat(&mut self, repetition: &Repetition, scope: &Scope) -> Option<()> {
        let source = self.definition.source;
        let lists: Vec<(&str, &Vec<(Span, Bindings)>)> = (repetition.inside.clone())
            .filter_map(|at| match scope.get_key_value(source.at(at))? {
                (name, Binding::Many(iterations)) => Some((*name, iterations)),
                _ => None,
            })
            .collect();
        let (mut inner, mut outputs) = (scope.clone(), Vec::new());
        self.depth += 1;
        for iteration in 0..lists.first()?.1.len() {
            if iteration > 0 {
                self.sequence(repetition.separator.clone(), scope)?;
            }
            for (name, iterations) in &lists {
                let bound =
                    iterations.get(iteration)?.1.iter().find(|(names, _)| names.contains(name))?;
                inner.insert(name, &bound.1);
            }
            let start = self.output.all().end;
            self.sequence(repetition.inside.clone(), &inner)?;
            outputs.push(start..self.output.all().end);
        }
        self.depth -= 1;
        if self.depth == 0 {
            let is_alone =
                lists.iter().all(|(_, iterations)| std::ptr::eq(*iterations, lists[0].1));
            for (_, iterations) in &lists[..if is_alone { 1 } else { lists.len() }] {
                let place = |at: usize| self.arguments.trace(at).template;
                let iterations =
                    iterations.iter().map(|(span, _)| place(span.start)..place(span.end - 1) + 1);
                let run = RepeatedList {
                    iterations: iterations.collect(),
                    outputs: outputs.clone(),
                    is_alone,
                };
                self.runs.push(run);
            }
        }
        Some(())
    }

    fn substitute(&mut self, fragment: Fragment, span: Span, place: Trace) {
        let (arguments, start) = (self.arguments, self.output.all().end);
        let place = Trace { is_argument: true, opaque: None, ..place };
        // The compiler treats a substituted expression as one operand. Written as text, it needs
        // parentheses for that.
        let is_loose = |at: usize| match (arguments.kind(at), arguments.operator(at)) {
            (_, "::" | "." | "?") => false,
            (_, "!") => at == span.start,
            (_, "-") if span.len() == 2 && arguments.kind(at + 1) == Kind::Literal => {
                self.definition.source.at(place.template + 1) == "."
            }
            (kind, text) => kind == Kind::Punctuation || is_keyword(text),
        };
        let needs_brackets = matches!(fragment, Fragment::Expression | Fragment::Literal)
            && arguments.trees(span.clone()).any(is_loose);
        if needs_brackets {
            self.output.push(Kind::Open(0), "(", false, place);
        }
        for at in span.clone() {
            let trace =
                Trace { template: place.template, is_argument: true, ..arguments.trace(at) };
            push(&mut self.output, arguments, at, at > span.start, trace);
        }
        if needs_brackets {
            self.output.push(Kind::Close, ")", true, place);
        }
        if fragment.is_opaque() && !span.is_empty() {
            self.output.make_opaque(start, fragment);
        }
    }
}

/// The part of the macro's `definition` that an item of its `expansion` is made from, if taking
/// that part out would take out the item and nothing else.
pub fn site(definition: &Source, expansion: &Source, item: &Shape) -> Option<Span> {
    let place = |at: usize| expansion.trace(at).template;
    let (first, last) = (place(item.span.start), place(item.span.end - 1));
    let is_spliced = |at: usize| expansion.trace(at).is_argument;
    let ends_here = !is_spliced(item.span.end - 1)
        || (definition.kind(last) == Kind::Variable && place(item.span.end) != last);
    let is_call = expansion.at(item.keyword + 1) == "!";
    if (is_spliced(item.keyword) && !is_call) || !ends_here {
        return None;
    }
    // Repetitions, as in `$(#[$attribute])*`, are taken whole.
    let keyword = place(item.keyword);
    let group = definition.enclosing(keyword)?;
    let mut trees = definition.trees(definition.inside(group));
    let start = trees.find(|&tree| definition.after(tree) > first).filter(|_| first > group)?;
    let start = start - usize::from(definition.at(start) == "(" && definition.before(start) == "$");
    // A `$visibility` that is empty here has left no token.
    let is_unseen = start - 1 != place(item.span.start.wrapping_sub(1));
    let start = start - usize::from(definition.kind(start - 1) == Kind::Variable && is_unseen);
    let is_level = definition.trees(start..last + 1).last().map(|tree| definition.after(tree));
    let shares_start = item.span.start > 0 && place(item.span.start - 1) == first;
    (is_level == Some(last + 1) && keyword <= last && !shares_start).then_some(start..last + 1)
}
