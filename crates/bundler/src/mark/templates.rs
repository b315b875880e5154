//! Prunes the definitions of macros that make items. The bundle keeps their calls as calls, so an
//! item of a template stays for all the kept calls or for none.

use super::Marker;
use crate::model::{ItemId, ItemKind};
use crate::syntax::Span;
use crate::syntax::macros::{self, Repetition};
use std::collections::BTreeSet;

impl Marker<'_> {
    /// The definition that makes an item, and the position there of the item's keyword.
    fn site_of(&self, id: ItemId) -> Option<(ItemId, usize)> {
        let keyword = self.codebase.items[id].shape.keyword;
        let template = self.codebase.template_of(id)?;
        Some((template.definition, self.codebase.source(id).trace(keyword).template))
    }

    /// Whether an item comes from a rule that must stay whole.
    pub(super) fn is_in_whole_rule(&self, id: ItemId) -> bool {
        self.codebase.template_of(id).is_some_and(|made| {
            let usage = self.marks.macros.get(&made.definition);
            usage.is_some_and(|usage| usage.rules.get(&made.rule) == Some(&true))
        })
    }

    fn removable_span(&self, id: ItemId) -> Option<Span> {
        let codebase = self.codebase;
        let template = codebase.template_of(id).filter(|_| !self.is_in_whole_rule(id))?;
        macros::site(
            codebase.source(template.definition),
            codebase.source(id),
            &codebase.items[id].shape,
        )
    }

    pub(super) fn keep_site(&mut self, id: ItemId) {
        self.sites.extend(self.site_of(id));
    }

    /// Whether a kept macro call makes this item even though nothing needs it.
    pub(super) fn is_made_anyway(&self, id: ItemId) -> bool {
        let item = &self.codebase.items[id];
        item.parent.is_some_and(|parent| self.is_kept(parent))
            && !matches!(item.kind, ItemKind::Disabled)
            && !self.is_from_unused_entry(id)
            && self
                .site_of(id)
                .is_some_and(|site| self.sites.contains(&site) || self.removable_span(id).is_none())
    }

    pub(super) fn list_unused_sites(&mut self) {
        let codebase = self.codebase;
        let mut unused = BTreeSet::new();
        for (id, item) in codebase.items.iter().enumerate() {
            if item.parent.is_some_and(|parent| self.is_kept(parent))
                && !matches!(item.kind, ItemKind::Disabled)
                && let Some(site) = self.site_of(id).filter(|site| !self.sites.contains(site))
                && let Some(span) = self.removable_span(id)
            {
                unused.insert((site.0, span.start, span.end));
            }
        }
        for (definition, start, end) in unused {
            self.marks.unused.entry(definition).or_default().push(start..end);
        }
        // A repetition that is left with nothing to repeat is an error.
        for (&definition, unused) in &mut self.marks.unused {
            let span = codebase.items[definition].shape.span.clone();
            for at in span.rev() {
                let is_gone = |at: usize| unused.iter().any(|span| span.contains(&at));
                if let Some(repetition) = Repetition::at(codebase.source(definition), at)
                    && !repetition.inside.is_empty()
                    && repetition.inside.clone().all(is_gone)
                {
                    unused.push(at..repetition.operator + 1);
                }
            }
        }
    }
}
