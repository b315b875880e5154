//! Follows paths through modules, imports and globs. In doubt it finds too much, never too little.

use crate::model::{CrateId, ItemId, ItemKind, ModuleId, Program};
use crate::syntax::imports::{Import, Path};
use crate::syntax::macros;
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
    pub fn is_unread(self) -> bool {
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
pub enum Want {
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

/// What globs bring into a module, each with the module whose glob it is.
type Closure = Rc<[(Found, Option<ModuleId>)]>;

pub struct Resolver<'a> {
    pub program: &'a Program,
    imports: RefCell<HashMap<ItemId, Vec<Found>>>,
    closures: RefCell<HashMap<(ModuleId, Option<ModuleId>), Closure>>,
    /// The imports that are being followed, none of which can lead through itself.
    following: RefCell<HashSet<ItemId>>,
}

impl<'a> Resolver<'a> {
    pub fn new(program: &'a Program) -> Self {
        Resolver {
            program,
            imports: Default::default(),
            closures: Default::default(),
            following: Default::default(),
        }
    }

    /// What a path in code means in `module`.
    pub fn path(&self, module: ModuleId, path: &Path, want: Want) -> Vec<Found> {
        let Some((head, rest)) = path.segments.split_first() else { return Vec::new() };
        let owner = self.program.crate_of(module);
        let first = if rest.is_empty() { want } else { Want::Scope };
        let start = match head.as_str() {
            "crate" | "$crate" => vec![Found::new(Target::Module(owner.root))],
            _ if let Some(id) = macros::crate_number(head) => {
                vec![Found::new(Target::Module(self.program.crates[id].root))]
            }
            "self" | "super" => self.step(Found::new(Target::Module(module)), head, first),
            _ if path.is_global && owner.edition > 2015 => self.extern_crate(module, head),
            _ => {
                let module = if path.is_global { owner.root } else { module };
                let mut found = self.lookup(module, head, first, false);
                if matches!(first, Want::Scope | Want::Anything)
                    && self.declared(module, head, first, None).is_empty()
                {
                    found.extend(self.extern_crate(module, head));
                }
                found
            }
        };
        rest.iter().enumerate().fold(start, |found, (index, segment)| {
            let want = if index + 1 == rest.len() { want } else { Want::Scope };
            found.into_iter().flat_map(|found| self.step(found, segment, want)).collect()
        })
    }

    /// The path as it stands, and as each of a block's `imports` may complete it.
    pub fn through_imports(&self, module: ModuleId, path: &Path, imports: &[&Import]) -> Vec<Path> {
        const MOST: usize = 64;
        let mut paths = vec![path.clone()];
        for import in imports.iter().rev() {
            for index in 0..paths.len().min(MOST) {
                let path: &Path = &paths[index];
                if !path.is_global && (import.is_glob || import.name() == path.head()) {
                    let rest = &path.segments[usize::from(!import.is_glob)..];
                    let is_global =
                        import.path.is_global || self.program.crate_of(module).edition == 2015;
                    paths
                        .push(Path { is_global, segments: [&import.path.segments, rest].concat() });
                }
            }
        }
        paths
    }

    /// What a macro's path means: in textual scope, or else by path, or else by `#[macro_use]`.
    pub fn macros(&self, module: ModuleId, last: Option<ItemId>, path: &Path) -> Vec<Found> {
        let [name] = &path.segments[..] else { return self.path(module, path, Want::Macro) };
        let textual = self.program.textual_macros(last, name);
        if !textual.is_empty() {
            return textual.into_iter().map(Target::Item).map(Found::new).collect();
        }
        let mut found = self.path(module, path, Want::Macro);
        if !found.iter().any(|found| matches!(found.target, Target::Item(_))) {
            found.extend(self.macro_use(module, name).into_iter().flat_map(|(_, found)| found));
        }
        found
    }

    /// The `#[macro_use]` crate that has a macro of that name, and the macro.
    pub fn macro_use(&self, module: ModuleId, name: &str) -> Option<(CrateId, Vec<Found>)> {
        self.program.crate_of(module).macro_uses.iter().rev().find_map(|&library| {
            let found = self.lookup(self.program.crates[library].root, name, Want::Macro, false);
            (!found.is_empty()).then_some((library, found))
        })
    }

    /// The `macro_rules!` among some meanings.
    pub fn definitions(&self, found: &[Found]) -> Vec<ItemId> {
        let mut definitions = Vec::new();
        for found in found {
            if let Target::Item(item) = found.target
                && matches!(self.program.items[item].kind, ItemKind::Macro { .. })
                && !definitions.contains(&item)
            {
                definitions.push(item);
            }
        }
        definitions
    }

    /// Whether a meaning is a procedural macro or its crate, of which the bundle has no trace.
    pub fn is_procedural(&self, found: &Found) -> bool {
        match found.target {
            Target::Item(item) => self.program.crates[self.program.owner(item)].is_procedural,
            Target::Module(module) => self.program.crate_of(module).is_procedural,
            _ => false,
        }
    }

    /// What the path of a `use` means in `module`. In edition 2015 it starts at the crate's root.
    fn use_path(&self, module: ModuleId, path: &Path, want: Want) -> Vec<Found> {
        let is_global = path.is_global || self.program.crate_of(module).edition == 2015;
        self.path(module, &Path { is_global, segments: path.segments.clone() }, want)
    }

    fn step(&self, found: Found, name: &str, want: Want) -> Vec<Found> {
        let Target::Module(module) = found.target else {
            return vec![Found { beyond: found.beyond + 1, ..found }];
        };
        let next = match name {
            "self" => vec![Found::new(found.target)],
            "super" => self
                .program
                .parent(module)
                .map(Target::Module)
                .map(Found::new)
                .into_iter()
                .collect(),
            _ => self.lookup(module, name, want, true),
        };
        next.into_iter().map(|next| next.through(&found.via)).collect()
    }

    fn extern_crate(&self, module: ModuleId, name: &str) -> Vec<Found> {
        let target = match self.program.crate_of(module).externs.get(name) {
            Some(&id) if self.program.crates[id].is_provided => Target::Provided(id),
            Some(&id) if self.program.crates[id].refusal.is_some() => Target::Refused(id),
            Some(&id) => Target::Module(self.program.crates[id].root),
            None if self.program.crate_of(module).standard_names.contains(name) => Target::Standard,
            None => return Vec::new(),
        };
        vec![Found::new(target)]
    }

    pub fn head(&self, module: ModuleId, name: &str, is_global: bool) -> Head {
        match self.program.crate_of(module).externs.get(name) {
            _ if !is_global && !self.declared(module, name, Want::Scope, None).is_empty() => {
                Head::Local
            }
            Some(&id) => Head::Crate(id),
            None if self.program.crate_of(module).standard_names.contains(name) => Head::Standard,
            None if !is_global && !self.lookup(module, name, Want::Scope, false).is_empty() => {
                Head::Local
            }
            None => Head::Unknown,
        }
    }

    /// What an import leads to; nothing while it is itself being followed.
    pub fn import(&self, id: ItemId) -> Vec<Found> {
        let item = &self.program.items[id];
        let ItemKind::Import(import) = &item.kind else { return Vec::new() };
        if let Some(known) = self.imports.borrow().get(&id) {
            return known.clone();
        }
        if !self.following.borrow_mut().insert(id) {
            return Vec::new();
        }
        let want = if import.is_glob || import.is_self { Want::Scope } else { Want::Anything };
        let mut found = self.use_path(item.module, &import.path, want);
        if let [name] = &import.path.segments[..] {
            let macros = self.program.textual_macros(item.last_macro, name);
            found.extend(macros.into_iter().map(Target::Item).map(Found::new));
        }
        self.following.borrow_mut().remove(&id);
        // Finding nothing may be due to another import that is being followed, so it is not kept.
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
        want: Want,
        viewer: Option<ModuleId>,
    ) -> Vec<Found> {
        let items = self.program.modules[module]
            .names
            .get(name.trim_start_matches("r#"))
            .into_iter()
            .flatten();
        let visible =
            items.filter(|&&item| viewer.is_none_or(|viewer| self.is_visible(item, viewer)));
        // What is declared only under a `cfg` may come from a macro call under the opposite one.
        let twins = self.program.modules[module].guessed_names.get(name).into_iter().flatten();
        let may_have_twins = visible.clone().any(|&item| self.is_conditional(item));
        visible
            .chain(twins.filter(|_| may_have_twins))
            .flat_map(|&item| self.meaning(item))
            .filter(|found| self.fits(found.target, want))
            .collect()
    }

    /// Whether an item is in its module only under a `cfg`, its own or a macro call's.
    fn is_conditional(&self, item: ItemId) -> bool {
        let mut makers = std::iter::successors(Some(item), |&id| self.program.items[id].parent);
        makers.any(|id| self.program.is_conditional(id))
    }

    fn meaning(&self, item: ItemId) -> Vec<Found> {
        match self.program.items[item].kind {
            ItemKind::Import(_) => self.import(item),
            ItemKind::Module(module) => vec![Found::new(Target::Module(module))],
            _ => vec![Found::new(Target::Item(item))],
        }
    }

    fn fits(&self, target: Target, want: Want) -> bool {
        match target {
            _ if want == Want::Anything => true,
            Target::Module(_) => want == Want::Scope,
            Target::Item(item) => match self.program.items[item].kind {
                ItemKind::Macro { .. } | ItemKind::Procedural { .. } => want == Want::Macro,
                ItemKind::Value => want == Want::TypeOrValue,
                _ => want != Want::Macro,
            },
            Target::Standard | Target::Provided(_) | Target::Refused(_) => true,
        }
    }

    fn is_visible(&self, id: ItemId, viewer: ModuleId) -> bool {
        let item = &self.program.items[id];
        match item.shape.visibility.len() {
            _ if matches!(item.kind, ItemKind::Macro { .. }) => true,
            0 => std::iter::successors(Some(viewer), |&module| self.program.parent(module))
                .any(|module| module == item.module),
            1 => true,
            _ => self.program.owner(id) == self.program.modules[viewer].owner,
        }
    }

    /// The first entry is the module itself.
    fn glob_closure(&self, module: ModuleId, viewer: Option<ModuleId>) -> Closure {
        if let Some(known) = self.closures.borrow().get(&(module, viewer)) {
            return known.clone();
        }
        let mut closure = vec![(Found::new(Target::Module(module)), viewer)];
        let mut next = 0;
        while let Some((Found { target, via, .. }, viewer)) = closure.get(next).cloned() {
            next += 1;
            let Target::Module(module) = target else { continue };
            let globs = self.program.modules[module].globs.iter();
            let visible =
                globs.filter(|&&glob| viewer.is_none_or(|viewer| self.is_visible(glob, viewer)));
            for found in visible.flat_map(|&glob| self.import(glob)) {
                let is_seen = |(seen, by): &(Found, Option<ModuleId>)| {
                    seen.target == found.target && by.is_none_or(|by| by == module)
                };
                if found.target.is_unread() || !closure.iter().any(is_seen) {
                    closure.push((found.through(&via), Some(module)));
                }
            }
        }
        let closure = Closure::from(closure);
        // While an import is being followed, what lies behind it is missing.
        if self.following.borrow().is_empty() {
            self.closures.borrow_mut().insert((module, viewer), closure.clone());
        }
        closure
    }

    /// What `name` means in `module`. A name that `must_exist` and is not to be found may come from
    /// a glob of a crate that was not read.
    pub fn lookup(&self, module: ModuleId, name: &str, want: Want, must_exist: bool) -> Vec<Found> {
        let declared = self.declared(module, name, want, None);
        // A glob still counts where a `cfg` is off, or for another kind of thing by the same name.
        let hides_globs = |found: &Found| match (found.via.first(), found.target) {
            (_, target) if target.is_unread() => false,
            (Some(&item), _) | (None, Target::Item(item)) => !self.is_conditional(item),
            _ => true,
        };
        if want != Want::Anything && declared.iter().any(hides_globs) {
            return declared;
        }
        let (mut found, mut guessed, mut unread) = (Vec::new(), Vec::new(), Vec::new());
        for (source, viewer) in self.glob_closure(module, None).iter().cloned() {
            match source.target {
                Target::Module(module) => {
                    let through = |found: Found| found.through(&source.via);
                    found
                        .extend(self.declared(module, name, want, viewer).into_iter().map(through));
                    let calls =
                        self.program.modules[module].guessed_names.get(name).into_iter().flatten();
                    guessed.extend(calls.map(|&call| through(Found::new(Target::Item(call)))));
                }
                Target::Item(item) => match &self.program.items[item].kind {
                    ItemKind::Type { variants }
                        if variants.iter().any(|variant| variant == name) =>
                    {
                        found.push(source)
                    }
                    ItemKind::Type { .. } => {}
                    _ => guessed.push(source),
                },
                Target::Standard | Target::Provided(_) => {
                    unread.extend(must_exist.then_some(source))
                }
                // A macro's argument is looked up as every kind of thing, and need be only one.
                Target::Refused(_) => {
                    if must_exist && self.lookup(module, name, Want::Anything, false).is_empty() {
                        unread.push(source);
                    }
                }
            }
        }
        guessed.retain(|_| want != Want::Macro);
        [found, guessed, unread].into_iter().find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// Whatever may be a trait among the names in `module`, or among those that a glob of it gives
    /// `viewer`. A trait's import is needed where its methods are called, but never named there.
    pub fn possible_traits(&self, module: ModuleId, viewer: Option<ModuleId>) -> Vec<Found> {
        let mut traits = Vec::new();
        for (source, viewer) in self.glob_closure(module, viewer).iter().cloned() {
            let Target::Module(module) = source.target else {
                traits.extend(source.target.is_unread().then_some(source));
                continue;
            };
            let module = &self.program.modules[module];
            let names = module
                .names
                .iter()
                .filter(|(name, _)| *name == "_" || name.starts_with(char::is_uppercase))
                .filter(|(name, items)| {
                    !is_standard_type(name) || items.iter().any(|&item| self.is_trait(item))
                });
            let items = names
                .flat_map(|(_, items)| items)
                .filter(|&&item| viewer.is_none_or(|viewer| self.is_visible(item, viewer)));
            let calls = module.guessed_names.values().flatten();
            let found = items.chain(calls).flat_map(|&item| self.meaning(item));
            traits.extend(
                found
                    .filter(|found| self.may_be_trait(found.target))
                    .map(|found| found.through(&source.via)),
            );
        }
        traits
    }

    fn is_trait(&self, item: ItemId) -> bool {
        self.meaning(item)
            .iter()
            .any(|found| !found.target.is_unread() && self.may_be_trait(found.target))
    }

    fn may_be_trait(&self, target: Target) -> bool {
        let Target::Item(item) = target else { return target.is_unread() };
        let (item, source) = (&self.program.items[item], self.program.source(item));
        match item.kind {
            ItemKind::Trait { .. } => true,
            ItemKind::Opaque => item.shape.span.clone().any(|at| source.at(at) == "trait"),
            _ => false,
        }
    }
}

/// Whether it is the name of one of the standard types that are imported the most.
fn is_standard_type(name: &str) -> bool {
    const NAMES: &str = "Arc BTreeMap BTreeSet BinaryHeap Bound Box BufReader BufWriter Cell Duration \
        Formatter HashMap HashSet Infallible ManuallyDrop MaybeUninit NonNull Ordering PhantomData \
        Range RangeInclusive Rc RefCell Reverse String UnsafeCell Vec VecDeque Wrapping";
    name.starts_with("NonZero")
        || name.starts_with("Atomic")
        || NAMES.split(' ').any(|other| other == name)
}
