//! Shortens the lists among a macro call's arguments, as in `number!(u8, u16, u32)`, where each
//! entry makes items of its own.

use super::Marker;
use crate::model::{Codebase, Expansion, FileId, ItemId, ItemKind, USER};
use crate::syntax::Span;
use std::collections::{HashMap, HashSet};

/// Checking a list takes time by the square of its length.
const LONGEST: usize = 256;

/// A list from which entries may be removed, as long as one remains.
pub struct List {
    call: ItemId,
    /// The item whose text has it: the call, or the macro whose template has the call.
    holder: ItemId,
    entries: Vec<Span>,
}

#[derive(Default)]
pub struct Lists {
    all: Vec<List>,
    /// For each item that an entry makes, the list and the entry.
    makers: HashMap<ItemId, (usize, usize)>,
    /// The kept entries, by their holder and their first token. Calls that one template makes share
    /// their entries.
    kept: HashSet<(ItemId, usize)>,
}

impl Lists {
    pub fn new(codebase: &Codebase) -> Self {
        let mut by_file: HashMap<FileId, Vec<ItemId>> = HashMap::new();
        for id in (0..codebase.items.len()).filter(|&id| codebase.owner(id) != USER) {
            if codebase.template_of(id).is_some_and(|made| !made.runs.is_empty()) {
                by_file.entry(codebase.items[id].file).or_default().push(id);
            }
        }
        let mut lists = Lists::default();
        for (file, items) in by_file {
            let made = &codebase.expansions[&file];
            for (index, run) in made.runs.iter().enumerate() {
                if !made.runs[..index].iter().any(|earlier| earlier.iterations == run.iterations) {
                    lists.add(codebase, made, &run.iterations, &items);
                }
            }
        }
        lists
    }

    fn add(
        &mut self,
        codebase: &Codebase,
        made: &Expansion,
        iterations: &[Span],
        items: &[ItemId],
    ) -> Option<()> {
        let (call, source) = (&codebase.items[made.call], codebase.source(made.call));
        let runs = || made.runs.iter().filter(|run| run.iterations == iterations);
        let spans = || items.iter().map(|&id| &codebase.items[id].shape.span);
        let is_items = |output: &Span| {
            spans().any(|span| span.start == output.start)
                && spans().any(|span| span.end == output.end)
        };
        let arguments = source.inside(call.shape.call(source)?.1);
        let keeps_rule = |iteration: &Span| {
            let others = [
                arguments.start..iterations[0].start,
                iteration.clone(),
                iterations[iterations.len() - 1].end..arguments.end,
            ];
            codebase.definition(made.definition).rule_for(source, others.into_iter().flatten())
                == Some(made.rule)
        };
        let is_separable = (2..=LONGEST).contains(&iterations.len())
            && matches!(&call.kind, ItemKind::Call(call) if call.bodies.len() == 1)
            && runs().all(|run| run.is_alone && run.outputs.iter().all(is_items))
            && (made.rule == 0 || iterations.iter().all(keeps_rule));
        if !is_separable {
            return None;
        }

        let (holder, entries) = match codebase.template_of(made.call) {
            None => (made.call, iterations.to_vec()),
            Some(outer) => {
                let place = |at: usize| Some(source.trace(at)).filter(|trace| !trace.is_argument);
                let entry = |iteration: &Span| {
                    Some(place(iteration.start)?.template..place(iteration.end - 1)?.template + 1)
                };
                let entries: Vec<Span> = iterations.iter().map(entry).collect::<Option<_>>()?;
                let template = codebase.source(outer.definition);
                let is_plain = (entries[0].start..entries[entries.len() - 1].end)
                    .all(|at| template.at(at) != "$");
                let is_in_order = entries.is_sorted_by(|first, second| first.end <= second.start);
                (outer.definition, (is_plain && is_in_order).then_some(entries)?)
            }
        };
        for (entry, output) in runs().flat_map(|run| run.outputs.iter().enumerate()) {
            let inside =
                items.iter().filter(|&&id| output.contains(&codebase.items[id].shape.keyword));
            self.makers.extend(inside.map(|&id| (id, (self.all.len(), entry))));
        }
        self.all.push(List { call: made.call, holder, entries });
        Some(())
    }

    pub fn keep(&mut self, item: ItemId) {
        if let Some(&(list, entry)) = self.makers.get(&item) {
            self.kept.insert((self.all[list].holder, self.all[list].entries[entry].start));
        }
    }

    fn is_kept(&self, list: &List, entry: usize) -> bool {
        let is_kept = |entry: &Span| self.kept.contains(&(list.holder, entry.start));
        is_kept(&list.entries[entry]) || (entry == 0 && !list.entries.iter().any(is_kept))
    }
}

impl Marker<'_> {
    /// Whether an item comes from a list entry that nothing has needed yet.
    pub(super) fn is_from_unused_entry(&self, item: ItemId) -> bool {
        self.lists.makers.get(&item).is_some_and(|&(list, entry)| {
            let list = &self.lists.all[list];
            !self.lists.is_kept(list, entry) && !self.is_in_whole_rule(list.call)
        })
    }

    pub(super) fn list_unused_entries(&mut self) {
        for list in &self.lists.all {
            if !self.is_kept(list.call) || self.is_in_whole_rule(list.call) {
                continue;
            }
            let (entries, is_kept) =
                (&list.entries, |entry: usize| self.lists.is_kept(list, entry));
            let last = (0..entries.len()).rfind(|&entry| is_kept(entry)).unwrap_or(0);
            // Each unused entry is removed together with one separator.
            let unused =
                (0..entries.len()).filter(|&entry| !is_kept(entry)).map(|entry| {
                    match entry < last {
                        true => entries[entry].start..entries[entry + 1].start,
                        false => entries[entry - 1].end..entries[entry].end,
                    }
                });
            self.marks.unused.entry(list.holder).or_default().extend(unused);
        }
    }
}
