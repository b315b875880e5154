//! Keeps what nothing names: `impl` blocks, methods, opaque items and the imports of traits.

use super::impls::{declarations, subjects};
use super::{Keep, Marker};
use crate::model::{Codebase, ItemId, ItemKind, ModuleId, USER};
use crate::resolve::{Found, Resolver, Target};
use crate::syntax::items::ImplHeader;

/// When an item is needed although no path leads to it.
pub enum When {
    Never,
    Always,
    /// The condition is worked out only once this `impl` of a trait is kept.
    After(ItemId),
    /// At least one item of each list is kept.
    Kept(Vec<Vec<ItemId>>),
    /// The same, and each of these types of the standard library is named.
    Named(Vec<Vec<ItemId>>, Vec<String>),
    /// At least one of each list is kept, and its own name is mentioned.
    Mentioned(Vec<Vec<ItemId>>),
}

pub fn of(resolver: &Resolver, id: ItemId, keep: Keep) -> (ItemId, When) {
    let codebase = resolver.codebase;
    let is_whole = codebase.owner(id) == USER || matches!(keep, Keep::Everything);
    let (item, source) = (&codebase.items[id], codebase.source(id));
    let has = |word: &str| item.shape.span.clone().any(|at| source.at(at) == word);
    let is_refused = |found: &Found| matches!(found.target, Target::Refused(_));
    let when = match item.kind {
        ItemKind::Import(_) if is_whole && codebase.owner(id) != USER => {
            let is_unusable = |found: &Found| is_refused(found) || resolver.is_procedural(found);
            if resolver.import(id).iter().all(is_unusable) { When::Never } else { When::Always }
        }
        _ if is_whole => When::Always,
        ItemKind::Member | ItemKind::Opaque if let Some(block) = item.block => {
            match codebase.items[block].kind {
                ItemKind::Impl { is_inherent: false, .. } => When::After(block),
                _ => of_member(resolver, id, block),
            }
        }
        ItemKind::Impl { is_inherent: false, .. } => {
            let header = ImplHeader::at(source, item.shape.keyword).subject;
            let rare = header.map(|at| source.at(at)).filter(|word| is_rare(word));
            When::Named(subjects(resolver, id), rare.map(String::from).collect())
        }
        ItemKind::Value if is_found_by_linker(codebase, id) => When::Always,
        ItemKind::Statement if has("impl") && !has("fn") => When::Always,
        ItemKind::Statement => {
            let is_scope = |&id: &ItemId| matches!(codebase.items[id].kind, ItemKind::Scope { .. });
            When::Kept(vec![codebase.ancestors(id).find(is_scope).into_iter().collect()])
        }
        ItemKind::Opaque => match item.shape.call(source) {
            Some((path, _)) if is_inert(path.segments.last()) => When::Never,
            // The macro's definition is not known, so it may make anything.
            Some(_) => When::Always,
            None if has("impl") || is_found_by_linker(codebase, id) => When::Always,
            None => When::Never,
        },
        _ => When::Never,
    };
    (id, when)
}

/// Whether it is a standard type that libraries have many `impl`s for, and that a program seldom
/// uses without naming it. Those `impl`s are kept only if the name appears.
pub fn is_rare(name: &str) -> bool {
    ["Wrapping", "Saturating", "NonZero", "Atomic", "__m", "f32", "f64"]
        .iter()
        .any(|start| name.starts_with(start))
}

/// Whether a call of this standard macro can be left out unless something names what it declares.
fn is_inert(name: Option<&String>) -> bool {
    const NAMES: [&str; 5] =
        ["thread_local", "compile_error", "assert", "assert_eq", "debug_assert"];
    name.is_some_and(|name| NAMES.contains(&name.as_str()))
}

/// Whether the compiler or the linker finds a function or a static by its attributes.
fn is_found_by_linker(codebase: &Codebase, item: ItemId) -> bool {
    const HOOKS: [&str; 5] =
        ["global_allocator", "no_mangle", "export_name", "link_section", "used"];
    codebase.items[item].shape.attributes().any(|at| HOOKS.contains(&codebase.source(item).at(at)))
}

fn of_member(resolver: &Resolver, id: ItemId, block: ItemId) -> When {
    let (codebase, item) = (resolver.codebase, &resolver.codebase.items[id]);
    let is_optional = matches!(item.kind, ItemKind::Member)
        && matches!(codebase.source(id).at(item.shape.keyword), "fn" | "const");
    match codebase.items[block].kind {
        ItemKind::Impl { is_inherent: true, .. } if is_optional => {
            When::Mentioned(subjects(resolver, block))
        }
        ItemKind::Impl { is_inherent: true, .. } => When::Kept(subjects(resolver, block)),
        ItemKind::Trait { .. } if is_optional => When::Never,
        // A method stays in its trait and in all the kept `impl`s of that, or in none.
        _ => match declarations(resolver, block, &item.name) {
            declared if is_optional && !declared.is_empty() => {
                When::Kept(vec![vec![block], declared])
            }
            _ => When::Kept(vec![vec![block]]),
        },
    }
}

impl Marker<'_> {
    /// Keeps the items whose conditions hold by now, and takes them off the list.
    pub(super) fn apply(&mut self, conditions: &mut Vec<(ItemId, When)>, keep: Keep) {
        let codebase = self.codebase;
        conditions.retain_mut(|(id, when)| {
            if let When::After(block) = *when
                && self.is_kept(block)
            {
                *when = of_member(self.resolver, *id, block);
            }
            if !self.is_kept(*id)
                && let Some(cause) = self.need(*id, when)
            {
                if let (When::Named(..), Keep::Used(hints)) = (&when, keep)
                    && hints.rule_out(self.resolver, *id)
                {
                    *when = When::Never;
                }
                if self.need(*id, when).is_some() {
                    self.cause = cause;
                    self.keep(*id);
                }
            }
            !self.is_kept(*id)
        });

        for bound in self.bounds.clone() {
            for &member in codebase.members(bound) {
                if let Some(cause) = self.find_mention(&codebase.items[member].name, None) {
                    self.cause = cause;
                    self.keep(member);
                }
            }
        }
        let mut traits = std::mem::take(&mut self.traits);
        for (&module, traits) in &mut traits {
            traits.retain(|found| !self.keep_if_called(module, found));
        }
        self.traits = traits;
    }

    /// `Some` if the item is needed. It holds the item that needs it, if that is known.
    fn need(&self, id: ItemId, when: &When) -> Option<Option<ItemId>> {
        let item = &self.codebase.items[id];
        let last_kept = |lists: &[Vec<ItemId>]| {
            let kept = |list: &Vec<ItemId>| list.iter().copied().find(|&item| self.is_kept(item));
            lists.iter().try_fold(None, |_, list| kept(list).map(Some))
        };
        let by_condition = match when {
            When::Never | When::After(_) => None,
            When::Always => Some(None),
            When::Kept(lists) => last_kept(lists),
            // A type argument may be inferred, so an error about a trait brings in all its `impl`s.
            When::Named(lists, _) if self.is_trait_in_hints(lists) => last_kept(&lists[..1]),
            When::Named(lists, names) => last_kept(lists)
                .filter(|_| names.iter().all(|name| self.find_mention(name, None).is_some())),
            // The `impl`'s type is not known, so any `Type::name` may mean this member.
            When::Mentioned(lists)
                if lists.is_empty() && self.mentions.contains_key(&item.name) =>
            {
                Some(None)
            }
            When::Mentioned(lists) => {
                let mut own_types = lists.first().into_iter().flatten();
                let by_path =
                    own_types.find_map(|&own| self.associated.get(&(own, item.name.clone())));
                let is_kept_by_name = self.kept_by_name.contains(&item.name);
                let needed =
                    &lists[..if is_kept_by_name { lists.len().min(1) } else { lists.len() }];
                by_path.copied().or(last_kept(needed).and(self.find_mention(&item.name, None)))
            }
        };
        let is_named = item.block.is_none()
            && self.kept_by_name.contains(&item.name)
            && self.codebase.modules[item.module]
                .names
                .get(&item.name)
                .is_some_and(|all| all.contains(&id))
            && !self.resolver.import(id).iter().any(|found| self.resolver.is_procedural(found));
        by_condition.or(is_named.then_some(None)).or(self.is_made_anyway(id).then_some(item.parent))
    }

    fn is_trait_in_hints(&self, subjects: &[Vec<ItemId>]) -> bool {
        subjects.first().into_iter().flatten().map(|&id| &self.codebase.items[id]).any(|item| {
            matches!(item.kind, ItemKind::Trait { .. }) && self.kept_by_name.contains(&item.name)
        })
    }

    /// Keeps a trait that is in `module`'s scope, if one of its methods is mentioned there or its
    /// methods are unknown. Returns true if the trait need not be looked at again.
    fn keep_if_called(&mut self, module: ModuleId, found: &Found) -> bool {
        let codebase = self.codebase;
        let members = match found.target {
            Target::Item(item) if matches!(codebase.items[item].kind, ItemKind::Trait { .. }) => {
                codebase.members(item)
            }
            _ => {
                self.cause = None;
                self.keep_found(found);
                return true;
            }
        };
        for &member in members {
            let is_unnamed = matches!(codebase.items[member].kind, ItemKind::Opaque);
            let mention = self.find_mention(&codebase.items[member].name, Some(module));
            if let Some(cause) = mention.or(is_unnamed.then_some(None)) {
                self.cause = cause;
                self.keep_found(found);
                self.keep(member);
            }
        }
        false
    }
}
