//! Finds the items of the libraries that the user's code reaches.
//!
//! Most items are reached by a path (`scan`). The rest are never named, and are kept on a condition
//! (`conditions`): an `impl` when its trait and type are kept, a method when its name is mentioned.

mod conditions;
mod scan;

use crate::error::{Error, Result};
use crate::model::{CrateId, ItemId, ItemKind, ModuleId, Program, USER};
use crate::resolve::{Found, Resolver, Target};
use scan::Scope;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    Used,
    /// All of every library that is used at all.
    Everything,
}

#[derive(Default)]
pub struct Marks {
    pub items: HashSet<ItemId>,
    pub crates: BTreeSet<CrateId>,
    /// The imports that each module needs in the bundle, for names that it used to get for free.
    pub preludes: BTreeMap<ModuleId, BTreeSet<String>>,
}

struct Marker<'a> {
    resolver: &'a Resolver<'a>,
    program: &'a Program,
    marks: Marks,
    /// Kept items that have yet to be scanned.
    pending: Vec<ItemId>,
    /// Where each method name is mentioned.
    mentions: HashMap<String, HashSet<ModuleId>>,
    /// For each module with kept code, what may be a trait in its scope.
    traits: BTreeMap<ModuleId, Vec<Found>>,
    /// Traits used as bounds, whose methods can be called with no import.
    bounds: HashSet<ItemId>,
    /// Each macro's body is scanned once for each scope that calls it.
    expanded: HashSet<(ItemId, Scope)>,
}

pub fn mark(resolver: &Resolver, keep: Keep) -> Result<Marks> {
    let program = resolver.program;
    let mut marker = Marker {
        resolver,
        program,
        marks: Marks::default(),
        pending: Vec::new(),
        mentions: HashMap::new(),
        traits: BTreeMap::new(),
        bounds: HashSet::new(),
        expanded: HashSet::new(),
    };
    let conditions = conditions::list(resolver);
    marker.marks.crates.insert(USER);
    loop {
        for item in 0..program.items.len() {
            let owner = program.owner(item);
            if owner == USER
                || (keep == Keep::Everything
                    && marker.marks.crates.contains(&owner)
                    && !marker.is_refused(item))
            {
                marker.keep(item);
            }
        }
        marker.apply(&conditions);
        if marker.pending.is_empty() {
            break;
        }
        while let Some(item) = marker.pending.pop() {
            marker.scan_item(item);
        }
    }
    for used in marker.marks.crates.iter().map(|&id| &program.crates[id]) {
        if let Some(reason) = used.refusal.clone() {
            return Err(Error::CannotInline { name: used.package.name.to_string(), reason });
        }
    }
    Ok(marker.marks)
}

impl Marker<'_> {
    fn is_kept(&self, item: ItemId) -> bool {
        self.marks.items.contains(&item)
    }

    fn is_refused(&self, import: ItemId) -> bool {
        self.resolver.import(import).iter().any(|found| matches!(found.target, Target::Refused(_)))
    }

    fn keep(&mut self, id: ItemId) {
        let item = &self.program.items[id];
        if !matches!(item.kind, ItemKind::Disabled)
            && !self.program.is_provided(id)
            && self.marks.items.insert(id)
        {
            self.pending.push(id);
            self.keep_module(item.module);
        }
    }

    fn keep_module(&mut self, module: ModuleId) {
        self.marks.crates.insert(self.program.modules[module].owner);
        if let Some(declaration) = self.program.modules[module].declaration {
            self.keep(declaration);
        }
    }

    /// Keeps what a path leads to and through, as far as a crate that the judge has.
    fn keep_found(&mut self, found: &Found) {
        for &import in &found.via {
            self.keep_module(self.program.items[import].module);
            if self.program.is_provided(import) {
                return;
            }
            self.keep(import);
        }
        match found.target {
            Target::Module(module) => self.keep_module(module),
            Target::Item(item) => {
                self.keep_module(self.program.items[item].module);
                self.keep(item);
            }
            Target::Refused(id) => drop(self.marks.crates.insert(id)),
            Target::Standard => {}
        }
    }
}
