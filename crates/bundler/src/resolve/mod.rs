//! Resolves paths through modules, imports and globs. Where a name is ambiguous it returns every
//! meaning that the name may have.

mod globs;
mod macros;
mod traits;

use crate::model::{Codebase, CrateId, ItemId, ItemKind, ModuleId};
use crate::syntax::imports::{Import, Path};
use crate::syntax::macros::crate_number;
use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Module(ModuleId),
    Item(ItemId),
    /// Something in the standard library.
    Standard,
    /// Something in a crate that the judge has.
    Provided(CrateId),
    /// Something in a crate that cannot be inlined.
    Refused(CrateId),
}

impl Target {
    /// Whether it is in a crate that the bundle only names.
    pub fn is_external(self) -> bool {
        matches!(self, Target::Standard | Target::Provided(_))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    pub target: Target,
    /// The imports on the way there.
    pub via: Vec<ItemId>,
    /// How many of the path's segments lie beyond it: variants, methods or associated items.
    pub beyond: usize,
}

impl Found {
    pub fn new(target: Target) -> Self {
        Found { target, via: Vec::new(), beyond: 0 }
    }

    fn through(mut self, imports: &[ItemId]) -> Self {
        self.via.splice(..0, imports.iter().copied());
        self
    }
}

/// What kind of thing a name must be, given where it stands.
#[derive(Clone, Copy, PartialEq)]
pub enum Namespace {
    /// Before `::`.
    Scope,
    TypeOrValue,
    Macro,
    /// At the end of an import.
    Anything,
}

/// What the first segment of a longer path stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Head {
    Local,
    Crate(CrateId),
    Standard,
    Unknown,
}

/// The modules and enums that a module's globs import from, directly or not. Each comes with the
/// module that has the glob.
type GlobClosure = Rc<[(Found, Option<ModuleId>)]>;

pub struct Resolver<'a> {
    pub codebase: &'a Codebase,
    imports: RefCell<HashMap<ItemId, Vec<Found>>>,
    closures: RefCell<HashMap<(ModuleId, Option<ModuleId>), GlobClosure>>,
    /// The imports that are being resolved, so that a cycle of imports ends.
    following: RefCell<HashSet<ItemId>>,
}

impl<'a> Resolver<'a> {
    pub fn new(codebase: &'a Codebase) -> Self {
        Resolver {
            codebase,
            imports: Default::default(),
            closures: Default::default(),
            following: Default::default(),
        }
    }

    /// What a path in code means in `module`.
    pub fn path(&self, module: ModuleId, path: &Path, namespace: Namespace) -> Vec<Found> {
        let Some((head, rest)) = path.segments.split_first() else { return Vec::new() };
        let owner = self.codebase.crate_of(module);
        let first = if rest.is_empty() { namespace } else { Namespace::Scope };
        let start = match head.as_str() {
            "crate" | "$crate" => vec![Found::new(Target::Module(owner.root))],
            _ if let Some(id) = crate_number(head) => {
                vec![Found::new(Target::Module(self.codebase.crates[id].root))]
            }
            "self" | "super" => self.step(Found::new(Target::Module(module)), head, first),
            _ if path.is_global && owner.edition > 2015 => self.extern_crate(module, head),
            _ => {
                let module = if path.is_global { owner.root } else { module };
                let mut found = self.lookup(module, head, first, false);
                if matches!(first, Namespace::Scope | Namespace::Anything)
                    && self.declared(module, head, first, None).is_empty()
                {
                    found.extend(self.extern_crate(module, head));
                }
                found
            }
        };
        rest.iter().enumerate().fold(start, |found, (index, segment)| {
            let namespace = if index + 1 == rest.len() { namespace } else { Namespace::Scope };
            found.into_iter().flat_map(|found| self.step(found, segment, namespace)).collect()
        })
    }

    /// The path itself, and each full path that it may stand for under a block's `imports`.
    pub fn through_imports(&self, module: ModuleId, path: &Path, imports: &[&Import]) -> Vec<Path> {
        const MOST: usize = 64;
        let mut paths = vec![path.clone()];
        for import in imports.iter().rev() {
            for index in 0..paths.len().min(MOST) {
                let path: &Path = &paths[index];
                if !path.is_global && (import.is_glob || import.name() == path.head()) {
                    let rest = &path.segments[usize::from(!import.is_glob)..];
                    let is_global =
                        import.path.is_global || self.codebase.crate_of(module).edition == 2015;
                    paths
                        .push(Path { is_global, segments: [&import.path.segments, rest].concat() });
                }
            }
        }
        paths
    }

    /// What the path of a `use` means in `module`. In edition 2015 it starts at the crate's root.
    fn use_path(&self, module: ModuleId, path: &Path, namespace: Namespace) -> Vec<Found> {
        let is_global = path.is_global || self.codebase.crate_of(module).edition == 2015;
        self.path(module, &Path { is_global, segments: path.segments.clone() }, namespace)
    }

    fn step(&self, found: Found, name: &str, namespace: Namespace) -> Vec<Found> {
        let Target::Module(module) = found.target else {
            return vec![Found { beyond: found.beyond + 1, ..found }];
        };
        let next = match name {
            "self" => vec![Found::new(found.target)],
            "super" => self
                .codebase
                .parent(module)
                .map(Target::Module)
                .map(Found::new)
                .into_iter()
                .collect(),
            _ => self.lookup(module, name, namespace, true),
        };
        next.into_iter().map(|next| next.through(&found.via)).collect()
    }

    fn extern_crate(&self, module: ModuleId, name: &str) -> Vec<Found> {
        let target = match self.codebase.crate_of(module).externs.get(name) {
            Some(&id) if self.codebase.crates[id].is_provided => Target::Provided(id),
            Some(&id) if self.codebase.crates[id].refusal.is_some() => Target::Refused(id),
            Some(&id) => Target::Module(self.codebase.crates[id].root),
            None if self.codebase.crate_of(module).standard_names.contains(name) => {
                Target::Standard
            }
            None => return Vec::new(),
        };
        vec![Found::new(target)]
    }

    pub fn head(&self, module: ModuleId, name: &str, is_global: bool) -> Head {
        match self.codebase.crate_of(module).externs.get(name) {
            _ if !is_global && !self.declared(module, name, Namespace::Scope, None).is_empty() => {
                Head::Local
            }
            Some(&id) => Head::Crate(id),
            None if self.codebase.crate_of(module).standard_names.contains(name) => Head::Standard,
            None if !is_global
                && !self.lookup(module, name, Namespace::Scope, false).is_empty() =>
            {
                Head::Local
            }
            None => Head::Unknown,
        }
    }

    /// What an import leads to; nothing while it is itself being followed.
    pub fn import(&self, id: ItemId) -> Vec<Found> {
        let item = &self.codebase.items[id];
        let ItemKind::Import(import) = &item.kind else { return Vec::new() };
        if let Some(known) = self.imports.borrow().get(&id) {
            return known.clone();
        }
        if !self.following.borrow_mut().insert(id) {
            return Vec::new();
        }
        let namespace =
            if import.is_glob || import.is_self { Namespace::Scope } else { Namespace::Anything };
        let mut found = self.use_path(item.module, &import.path, namespace);
        if let [name] = &import.path.segments[..] {
            let macros = self.codebase.textual_macros(item.last_macro, name);
            found.extend(macros.into_iter().map(Target::Item).map(Found::new));
        }
        self.following.borrow_mut().remove(&id);
        // The cause may be another import that is still being resolved, so this result is not
        // cached.
        if found.is_empty() {
            return vec![Found::new(Target::Standard).through(&[id])];
        }
        let found: Vec<Found> =
            found.into_iter().map(|found| Found { beyond: 0, ..found.through(&[id]) }).collect();
        self.imports.borrow_mut().insert(id, found.clone());
        found
    }

    /// What `module` itself declares or imports by that name, as far as `viewer` may see it.
    fn declared(
        &self,
        module: ModuleId,
        name: &str,
        namespace: Namespace,
        viewer: Option<ModuleId>,
    ) -> Vec<Found> {
        let items = self.codebase.modules[module]
            .names
            .get(name.trim_start_matches("r#"))
            .into_iter()
            .flatten();
        let visible =
            items.filter(|&&item| viewer.is_none_or(|viewer| self.is_visible(item, viewer)));
        // If the name is declared under a `cfg`, an unexpanded macro call may declare it for the
        // other case.
        let twins = self.codebase.modules[module].guessed_names.get(name).into_iter().flatten();
        let may_have_twins = visible.clone().any(|&item| self.is_conditional(item));
        visible
            .chain(twins.filter(|_| may_have_twins))
            .flat_map(|&item| self.meaning(item))
            .filter(|found| self.fits(found.target, namespace))
            .collect()
    }

    /// Whether an item is in its module only under a `cfg`, its own or a macro call's.
    fn is_conditional(&self, item: ItemId) -> bool {
        let mut makers = std::iter::successors(Some(item), |&id| self.codebase.items[id].parent);
        makers.any(|id| self.codebase.is_conditional(id))
    }

    fn meaning(&self, item: ItemId) -> Vec<Found> {
        match self.codebase.items[item].kind {
            ItemKind::Import(_) => self.import(item),
            ItemKind::Module(module) => vec![Found::new(Target::Module(module))],
            _ => vec![Found::new(Target::Item(item))],
        }
    }

    fn fits(&self, target: Target, namespace: Namespace) -> bool {
        match target {
            _ if namespace == Namespace::Anything => true,
            Target::Module(_) => namespace == Namespace::Scope,
            Target::Item(item) => match self.codebase.items[item].kind {
                ItemKind::Macro { .. } | ItemKind::Procedural { .. } => {
                    namespace == Namespace::Macro
                }
                ItemKind::Value => namespace == Namespace::TypeOrValue,
                _ => namespace != Namespace::Macro,
            },
            Target::Standard | Target::Provided(_) | Target::Refused(_) => true,
        }
    }

    fn is_visible(&self, id: ItemId, viewer: ModuleId) -> bool {
        let item = &self.codebase.items[id];
        match item.shape.visibility.len() {
            _ if matches!(item.kind, ItemKind::Macro { .. }) => true,
            0 => std::iter::successors(Some(viewer), |&module| self.codebase.parent(module))
                .any(|module| module == item.module),
            1 => true,
            _ => self.codebase.owner(id) == self.codebase.modules[viewer].owner,
        }
    }
}
