//! Finds macros, which have scopes of their own.

use super::{Found, Namespace, Resolver, Target};
use crate::model::{CrateId, ItemId, ItemKind, ModuleId};
use crate::syntax::imports::Path;

impl Resolver<'_> {
    /// What a macro's path means: in textual scope, or else by path, or else by `#[macro_use]`.
    pub fn macros(&self, module: ModuleId, last: Option<ItemId>, path: &Path) -> Vec<Found> {
        let [name] = &path.segments[..] else { return self.path(module, path, Namespace::Macro) };
        let textual = self.codebase.textual_macros(last, name);
        if !textual.is_empty() {
            return textual.into_iter().map(Target::Item).map(Found::new).collect();
        }
        let mut found = self.path(module, path, Namespace::Macro);
        if !found.iter().any(|found| matches!(found.target, Target::Item(_))) {
            found.extend(self.macro_use(module, name).into_iter().flat_map(|(_, found)| found));
        }
        found
    }

    /// The `#[macro_use]` crate that has a macro of that name, and the macro.
    pub fn macro_use(&self, module: ModuleId, name: &str) -> Option<(CrateId, Vec<Found>)> {
        self.codebase.crate_of(module).macro_uses.iter().rev().find_map(|&library| {
            let found =
                self.lookup(self.codebase.crates[library].root, name, Namespace::Macro, false);
            (!found.is_empty()).then_some((library, found))
        })
    }

    /// The `macro_rules!` among some meanings.
    pub fn definitions(&self, found: &[Found]) -> Vec<ItemId> {
        let mut definitions = Vec::new();
        for found in found {
            if let Target::Item(item) = found.target
                && matches!(self.codebase.items[item].kind, ItemKind::Macro { .. })
                && !definitions.contains(&item)
            {
                definitions.push(item);
            }
        }
        definitions
    }

    /// Whether a meaning is a procedural macro or its crate. Neither is in the bundle.
    pub fn is_procedural(&self, found: &Found) -> bool {
        match found.target {
            Target::Item(item) => self.codebase.crates[self.codebase.owner(item)].is_procedural,
            Target::Module(module) => self.codebase.crate_of(module).is_procedural,
            _ => false,
        }
    }
}
