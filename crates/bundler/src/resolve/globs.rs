//! Looks a name up in a module and in all that its globs bring in.

use super::{Found, GlobClosure, Namespace, Resolver, Target};
use crate::model::{ItemKind, ModuleId};

impl Resolver<'_> {
    /// The first entry is the module itself.
    pub(super) fn glob_closure(&self, module: ModuleId, viewer: Option<ModuleId>) -> GlobClosure {
        if let Some(known) = self.closures.borrow().get(&(module, viewer)) {
            return known.clone();
        }
        let mut closure = vec![(Found::new(Target::Module(module)), viewer)];
        let mut next = 0;
        while let Some((Found { target, via, .. }, viewer)) = closure.get(next).cloned() {
            next += 1;
            let Target::Module(module) = target else { continue };
            let globs = self.codebase.modules[module].globs.iter();
            let visible =
                globs.filter(|&&glob| viewer.is_none_or(|viewer| self.is_visible(glob, viewer)));
            for found in visible.flat_map(|&glob| self.import(glob)) {
                let is_seen = |(seen, by): &(Found, Option<ModuleId>)| {
                    seen.target == found.target && by.is_none_or(|by| by == module)
                };
                if found.target.is_external() || !closure.iter().any(is_seen) {
                    closure.push((found.through(&via), Some(module)));
                }
            }
        }
        let closure = GlobClosure::from(closure);
        // While an import is being resolved the result lacks what that import brings in, so it is
        // not cached.
        if self.following.borrow().is_empty() {
            self.closures.borrow_mut().insert((module, viewer), closure.clone());
        }
        closure
    }

    /// What `name` means in `module`. A name that `must_exist` and is not to be found may come from
    /// a glob of a crate that was not read.
    pub fn lookup(
        &self,
        module: ModuleId,
        name: &str,
        namespace: Namespace,
        must_exist: bool,
    ) -> Vec<Found> {
        let declared = self.declared(module, name, namespace, None);
        // A glob still counts where a `cfg` is off, or for another kind of thing by the same name.
        let hides_globs = |found: &Found| match (found.via.first(), found.target) {
            (_, target) if target.is_external() => false,
            (Some(&item), _) | (None, Target::Item(item)) => !self.is_conditional(item),
            _ => true,
        };
        if namespace != Namespace::Anything && declared.iter().any(hides_globs) {
            return declared;
        }
        let (mut found, mut guessed, mut unread) = (Vec::new(), Vec::new(), Vec::new());
        for (source, viewer) in self.glob_closure(module, None).iter().cloned() {
            match source.target {
                Target::Module(module) => {
                    let through = |found: Found| found.through(&source.via);
                    found.extend(
                        self.declared(module, name, namespace, viewer).into_iter().map(through),
                    );
                    let calls =
                        self.codebase.modules[module].guessed_names.get(name).into_iter().flatten();
                    guessed.extend(calls.map(|&call| through(Found::new(Target::Item(call)))));
                }
                Target::Item(item) => match &self.codebase.items[item].kind {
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
                // A macro's argument is looked up in every namespace. The glob counts only if the
                // name is in none of them.
                Target::Refused(_) => {
                    if must_exist
                        && self.lookup(module, name, Namespace::Anything, false).is_empty()
                    {
                        unread.push(source);
                    }
                }
            }
        }
        guessed.retain(|_| namespace != Namespace::Macro);
        [found, guessed, unread].into_iter().find(|found| !found.is_empty()).unwrap_or_default()
    }
}
