//! The crates, modules and items that a bundle is made from.

use crate::syntax::attributes::Options;
use crate::syntax::imports::Import;
use crate::syntax::items::Shape;
use crate::syntax::{Source, Span};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

pub type CrateId = usize;
pub type FileId = usize;
pub type ModuleId = usize;
pub type ItemId = usize;

/// The binary. Every other crate is a library.
pub const USER: CrateId = 0;

#[derive(Default)]
pub struct Program {
    pub crates: Vec<Crate>,
    pub files: Vec<Source>,
    pub modules: Vec<Module>,
    pub items: Vec<Item>,
}

pub struct Crate {
    pub package: cargo_metadata::Package,
    pub name: String,
    pub root_file: PathBuf,
    pub is_edition_2015: bool,
    pub options: Options,
    /// Whether the judge has it.
    pub is_provided: bool,
    /// Why it cannot be inlined, which matters only if it is used.
    pub refusal: Option<String>,
    /// The crates that it can name, by the names that it has for them.
    pub externs: BTreeMap<String, CrateId>,
    /// The names that it has for `std`, `core` and `alloc`, all of which become `std`.
    pub standard_names: BTreeSet<String>,
    /// Those of its `#[macro_use] extern crate` items.
    pub macro_uses: Vec<CrateId>,
    pub root: ModuleId,
    /// The name of its module in the bundle.
    pub alias: String,
}

impl Crate {
    pub fn has_build_script(&self) -> bool {
        self.package.targets.iter().any(cargo_metadata::Target::is_custom_build)
    }
}

#[derive(Default)]
pub struct Module {
    pub owner: CrateId,
    /// The `mod` item that declares it, unless it is a crate's root.
    pub declaration: Option<ItemId>,
    pub body: Body,
    /// The items that bind each name, imports included.
    pub names: BTreeMap<String, Vec<ItemId>>,
    /// Macro calls, by the names that they may define.
    pub guessed_names: BTreeMap<String, Vec<ItemId>>,
    pub globs: Vec<ItemId>,
}

/// A run of items in one file.
#[derive(Clone, Default)]
pub struct Body {
    pub file: FileId,
    pub span: Span,
    pub items: Vec<ItemId>,
}

pub struct Item {
    pub module: ModuleId,
    pub file: FileId,
    pub shape: Shape,
    pub name: String,
    pub kind: ItemKind,
    /// The last `macro_rules!` in scope here, whose own `last_macro` is the one before.
    pub last_macro: Option<ItemId>,
}

pub enum ItemKind {
    /// A function, a constant or a static.
    Value,
    /// A struct, a union or an enum.
    Type {
        variants: Vec<String>,
    },
    Alias,
    Trait {
        members: Vec<ItemId>,
    },
    Impl {
        members: Vec<ItemId>,
        is_inherent: bool,
    },
    /// Of a trait or an `impl`. An optional one is kept only if its name is mentioned.
    Member {
        parent: ItemId,
        is_optional: bool,
    },
    /// One name of a `use`, or an `extern crate`.
    Import(Import),
    Module(ModuleId),
    /// A shared macro can be reached by path, and so gets a new name in the bundle.
    Macro {
        is_exported: bool,
        is_shared: bool,
        is_local_inner: bool,
    },
    /// A macro call, or anything else whose effect is not plain to see.
    Call,
    Include(Body),
    /// Test code, or code for a feature that is off.
    Disabled,
}

impl Program {
    pub fn source(&self, item: ItemId) -> &Source {
        &self.files[self.items[item].file]
    }

    pub fn crate_of(&self, module: ModuleId) -> &Crate {
        &self.crates[self.modules[module].owner]
    }

    pub fn owner(&self, item: ItemId) -> CrateId {
        self.modules[self.items[item].module].owner
    }

    pub fn is_provided(&self, item: ItemId) -> bool {
        self.crates[self.owner(item)].is_provided
    }

    /// Whether a member has to stay for as long as its trait or `impl` does.
    pub fn is_required(&self, member: ItemId) -> bool {
        matches!(self.items[member].kind, ItemKind::Member { is_optional: false, .. })
    }

    pub fn parent(&self, module: ModuleId) -> Option<ModuleId> {
        self.modules[module].declaration.map(|item| self.items[item].module)
    }

    /// How the bundle names a crate's root.
    pub fn crate_path(&self, id: CrateId) -> String {
        match &self.crates[id] {
            _ if id == USER => "crate".to_string(),
            library if library.is_provided => format!("::{}", library.name),
            library => format!("crate::{}", library.alias),
        }
    }

    /// The name of a shared macro. They all land in the bundle's root, so each must be unique.
    pub fn shared_name(&self, id: ItemId) -> String {
        let (item, alias) = (&self.items[id], &self.crates[self.owner(id)].alias);
        match item.kind {
            ItemKind::Macro { is_exported: true, .. } => format!("__{alias}_{}", item.name),
            _ => {
                format!("__{alias}_{}_{}", item.name, item.module - self.crate_of(item.module).root)
            }
        }
    }

    /// The `macro_rules!` of that name in textual scope, nearest first. Under different `cfg`s
    /// there may be several.
    pub fn textual_macros(&self, last: Option<ItemId>, name: &str) -> Vec<ItemId> {
        let in_scope = std::iter::successors(last, |&item| self.items[item].last_macro);
        in_scope.filter(|&item| self.items[item].name == name).collect()
    }

    /// All that a macro call may expand from: the call itself, and the definitions of the crate's
    /// own macros that it reaches.
    pub fn call_texts(&self, call: ItemId) -> Vec<(&Source, Span)> {
        let mut reached = vec![call];
        let mut texts = Vec::new();
        while let Some(&id) = reached.get(texts.len()) {
            let (source, shape) = (self.source(id), &self.items[id].shape);
            let span = shape.keyword..shape.span.end;
            for at in span.clone().filter(|&at| source.at(at + 1) == "!") {
                let mut called = self.textual_macros(self.items[call].last_macro, source.at(at));
                called.retain(|other| !reached.contains(other));
                reached.extend(called);
            }
            texts.push((source, span));
        }
        texts
    }
}
