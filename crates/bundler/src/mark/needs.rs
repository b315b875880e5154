//! The imports that a module needs in the bundle, for names that were in scope without one under
//! Cargo.

use super::Marker;
use crate::model::{CrateId, ItemId, ModuleId, USER};
use crate::resolve::{Head, Namespace};
use crate::syntax::imports::Path;

/// The traits that edition 2021 added to the prelude: module, name and method.
const PRELUDE_2021: [(&str, &str, &str); 3] = [
    ("convert", "TryFrom", "try_from"),
    ("convert", "TryInto", "try_into"),
    ("iter", "FromIterator", "from_iter"),
];

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum ExtraImport {
    /// A crate, by the name that the module has for it.
    Crate(CrateId, String),
    /// A shared macro that was in textual scope.
    Macro(ItemId),
    /// A macro from a `#[macro_use]` crate.
    MacroOf(CrateId, String),
    /// Another name for the standard library.
    Standard(String),
    /// A module of the standard library, and a trait in it.
    Prelude(&'static str, &'static str),
}

impl Marker<'_> {
    pub(super) fn provide(&mut self, module: ModuleId, need: ExtraImport) {
        self.marks.needs.entry(module).or_default().insert(need);
    }

    /// Under Cargo a crate's name is in scope everywhere, but its module in the bundle has to be
    /// imported.
    pub(super) fn provide_head(&mut self, module: ModuleId, path: &Path) {
        self.provide_prelude_trait(module, path.head());
        if !path.is_global && path.segments.len() > 1 {
            self.provide_crate(module, path.head());
        }
    }

    /// Does nothing if `name` is not a crate's there.
    pub(super) fn provide_crate(&mut self, module: ModuleId, name: &str) {
        let codebase = self.codebase;
        match self.resolver.head(module, name, false) {
            Head::Crate(id) if self.marks.crates.contains(&id) => {
                let library = &codebase.crates[id];
                let is_in_scope = match library.is_provided {
                    true => name == library.name,
                    false => name == library.alias && module == codebase.crates[USER].root,
                };
                if !is_in_scope {
                    self.provide(module, ExtraImport::Crate(id, name.to_string()));
                }
            }
            Head::Standard if !matches!(name, "std" | "core") => {
                self.provide(module, ExtraImport::Standard(name.to_string()))
            }
            _ => {}
        }
    }

    pub(super) fn provide_prelude_trait(&mut self, module: ModuleId, word: &str) {
        for (parent, name, method) in PRELUDE_2021 {
            if (word == name || word == method)
                && self.resolver.lookup(module, name, Namespace::Anything, false).is_empty()
            {
                self.provide(module, ExtraImport::Prelude(parent, name));
            }
        }
    }
}
