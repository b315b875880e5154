//! Finds the items of the libraries that the user's code reaches.
//!
//! Most items are reached by a path (`scan`), perhaps one that a macro writes (`macros`). The rest
//! are never named, and are kept on a condition (`conditions`): an `impl` when its trait and type
//! are kept, a method when there are `mentions` of its name. A macro's definition loses the items
//! that no call needs (`templates`), and a call loses unused arguments (`lists`). Crates and macros
//! that were in scope without an import get one (`needs`).

mod conditions;
mod hints;
mod impls;
mod lists;
mod locals;
mod macros;
mod mentions;
mod needs;
mod scan;
mod templates;
mod variables;

pub use hints::{Hints, STEPS};
pub use needs::ExtraImport;

use crate::error::Result;
use crate::model::{Codebase, CrateId, ItemId, ItemKind, ModuleId, USER};
use crate::refusal::Refusal;
use crate::resolve::{Found, Resolver, Target};
use crate::syntax::Span;
use crate::syntax::imports::Import;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};

#[derive(Clone, Copy)]
pub enum Keep<'a> {
    Used(&'a Hints),
    /// All of every library that is used at all.
    Everything,
}

#[derive(Default)]
pub struct Marks {
    pub items: HashSet<ItemId>,
    pub crates: BTreeSet<CrateId>,
    pub needs: BTreeMap<ModuleId, BTreeSet<ExtraImport>>,
    pub macros: HashMap<ItemId, MacroUse>,
    /// The parts of macros' definitions and calls that produce only unused items.
    pub unused: HashMap<ItemId, Vec<Span>>,
}

#[derive(Default)]
pub struct MacroUse {
    pub callers: BTreeSet<CrateId>,
    /// The rules that some call matches, each with whether all of its output is needed.
    pub rules: BTreeMap<usize, bool>,
}

struct Marker<'a> {
    resolver: &'a Resolver<'a>,
    codebase: &'a Codebase,
    marks: Marks,
    /// Kept items that have yet to be scanned, the nearest to the user's code first.
    pending: VecDeque<ItemId>,
    /// The item that is being scanned, and for each kept item the one that led to it. They give a
    /// refusal its chain of callers.
    cause: Option<ItemId>,
    causes: HashMap<ItemId, ItemId>,
    /// The first crate that was reached and cannot be inlined, and the item that reached it.
    refused: Option<(CrateId, Refusal, Option<ItemId>)>,
    /// For each method name, the modules that mention it and an item there that does.
    mentions: HashMap<String, BTreeMap<ModuleId, Option<ItemId>>>,
    /// The names that are used on a value or type that is not known, as in `x.name()` or `T::name`.
    general_mentions: HashMap<String, Option<ItemId>>,
    /// The names that are used as `Type::name`, with that type.
    associated: HashMap<(ItemId, String), Option<ItemId>>,
    /// Every item with one of these names is kept, since their uses cannot be resolved.
    kept_by_name: BTreeSet<String>,
    /// For each module with kept code, the names in its scope that may be traits.
    traits: BTreeMap<ModuleId, Vec<Found>>,
    /// Traits used as bounds, whose methods can be called with no import.
    bounds: BTreeSet<ItemId>,
    locals: HashMap<ItemId, locals::Locals>,
    /// The imports among the statements of each `const _`.
    scopes: HashMap<ItemId, Vec<Import>>,
    /// The macros whose definitions were scanned in place of an expansion, each with the calling
    /// item.
    unexpanded: HashSet<(ItemId, ItemId)>,
    /// How many tokens the expansions have made.
    expanded_tokens: usize,
    /// The places in macros' definitions that make a kept item.
    sites: HashSet<(ItemId, usize)>,
    lists: lists::Lists,
}

pub fn mark(resolver: &Resolver, keep: Keep) -> Result<Marks> {
    let codebase = resolver.codebase;
    let mut marker = Marker {
        resolver,
        codebase,
        marks: Marks::default(),
        pending: VecDeque::new(),
        cause: None,
        causes: HashMap::new(),
        refused: None,
        mentions: HashMap::new(),
        kept_by_name: BTreeSet::new(),
        traits: BTreeMap::new(),
        bounds: BTreeSet::new(),
        locals: HashMap::new(),
        scopes: HashMap::new(),
        unexpanded: HashSet::new(),
        expanded_tokens: 0,
        sites: HashSet::new(),
        lists: lists::Lists::new(codebase),
        general_mentions: HashMap::new(),
        associated: HashMap::new(),
    };
    if let Keep::Used(hints) = keep {
        marker.kept_by_name = hints.names.clone();
    }
    marker.keep_crate(USER);
    let (mut conditions, mut listed) = (Vec::new(), BTreeSet::new());
    loop {
        for id in marker.marks.crates.clone().into_iter().filter(|&id| listed.insert(id)) {
            let items = (0..codebase.items.len()).filter(|&item| codebase.owner(item) == id);
            conditions.extend(items.map(|item| conditions::of(resolver, item, keep)));
        }
        let kept = marker.marks.items.len();
        marker.apply(&mut conditions, keep);
        while let Some(item) = marker.pending.pop_front() {
            marker.cause = Some(item);
            marker.scan_item(item);
        }
        if let Some((id, refusal, item)) = &marker.refused {
            return Err(codebase.crates[*id].refuse(refusal, &marker.path_to(*item)));
        }
        if marker.marks.items.len() == kept && listed.len() == marker.marks.crates.len() {
            marker.list_unused_entries();
            marker.list_unused_sites();
            return Ok(marker.marks);
        }
    }
}

impl Marker<'_> {
    fn is_kept(&self, item: ItemId) -> bool {
        self.marks.items.contains(&item)
    }

    fn keep(&mut self, id: ItemId) {
        let item = &self.codebase.items[id];
        if !matches!(item.kind, ItemKind::Disabled) && self.marks.items.insert(id) {
            self.causes.extend(self.cause.map(|cause| (id, cause)));
            self.pending.push_back(id);
            self.keep_site(id);
            self.lists.keep(id);
            match item.parent {
                Some(parent) => self.keep(parent),
                None => self.keep_module(item.module),
            }
        }
    }

    fn keep_module(&mut self, module: ModuleId) {
        match self.codebase.modules[module].declaration {
            Some(declaration) => self.keep(declaration),
            None => self.keep_crate(self.codebase.modules[module].owner),
        }
    }

    fn keep_crate(&mut self, id: CrateId) {
        let library = &self.codebase.crates[id];
        match &library.refusal {
            _ if library.is_provided => {}
            _ if library.is_procedural => return self.refuse(id, Refusal::unexpanded()),
            Some(refusal) => self.refuse(id, refusal.clone()),
            None => {}
        }
        self.marks.crates.insert(id);
        // Which macros these give is unknown.
        let uses =
            library.macro_uses.iter().filter(|&&used| self.codebase.crates[used].is_provided);
        self.marks.crates.extend(uses);
    }

    fn refuse(&mut self, id: CrateId, refusal: Refusal) {
        self.refused.get_or_insert((id, refusal, self.cause));
    }

    /// Keeps what a path names, and the imports that it goes through.
    fn keep_found(&mut self, found: &Found) {
        if self.resolver.is_procedural(found) {
            return;
        }
        found.via.iter().for_each(|&import| self.keep(import));
        match found.target {
            Target::Module(module) => self.keep_module(module),
            Target::Item(item) => self.keep(item),
            Target::Provided(id) | Target::Refused(id) => self.keep_crate(id),
            Target::Standard => {}
        }
    }

    /// The functions and types that lead from the user's code to an item, with their places.
    fn path_to(&self, item: Option<ItemId>) -> Vec<String> {
        let codebase = self.codebase;
        let chain = std::iter::successors(item, |item| self.causes.get(item).copied());
        let describe = |id: ItemId| {
            let item = &codebase.items[id];
            let is_step = |&id: &ItemId| {
                use ItemKind::*;
                matches!(
                    codebase.items[id].kind,
                    Value | Member | Type { .. } | Trait { .. } | Module(_)
                )
            };
            let steps = codebase.ancestors(id).filter(is_step);
            let mut names: Vec<&str> = steps.map(|id| codebase.items[id].name.as_str()).collect();
            names.push(&codebase.crate_of(item.module).name);
            names.reverse();
            format!("{} ({})", names.join("::"), codebase.place(item.file, item.shape.keyword))
        };
        let mut path: Vec<String> = chain.map(describe).collect();
        path.reverse();
        path
    }
}
