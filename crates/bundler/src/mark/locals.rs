//! The imports, macros and modules inside an item's blocks.

use super::Marker;
use super::scan::Code;
use crate::model::{ItemId, ItemKind};
use crate::resolve::{Found, Namespace, Target};
use crate::syntax::Span;
use crate::syntax::imports::{Import, Path};
use crate::syntax::references::{self, Reference};
use std::collections::HashSet;

/// What the blocks of one item declare. For simplicity it counts as in scope in the whole item.
#[derive(Default)]
pub struct Locals {
    imports: Vec<Import>,
    pub macros: HashSet<String>,
    /// In a module there, `super` is the module around the item.
    has_module: bool,
}

impl Marker<'_> {
    pub(super) fn note_locals(&mut self, code: Code, span: Span, references: &[Reference]) {
        let (codebase, source) = (self.codebase, code.source);
        let mut imports: Vec<Import> =
            references::imports(references).into_iter().cloned().collect();
        // The statements of a `const _` around it.
        let is_scope = |&id: &ItemId| matches!(codebase.items[id].kind, ItemKind::Scope { .. });
        let around = codebase.ancestors(code.item).filter(|id| code.depth == 0 && is_scope(id));
        for scope in around {
            let imports_of = |&id: &ItemId| {
                let (source, shape) = (codebase.source(id), &codebase.items[id].shape);
                let is_import = matches!(source.at(shape.keyword), "use" | "crate");
                let span = if is_import { shape.span.clone() } else { 0..0 };
                let references =
                    references::find(source, span, &codebase.crate_of(code.module).options);
                references::imports(&references).into_iter().cloned().collect::<Vec<_>>()
            };
            let own = self.scopes.entry(scope);
            imports.extend_from_slice(
                own.or_insert_with(|| {
                    codebase.members(scope).iter().flat_map(imports_of).collect()
                }),
            );
        }

        let locals = self.locals.entry(code.item).or_default();
        let known = (locals.imports.len(), locals.macros.len());
        for import in imports {
            let is_same = |other: &Import| {
                (&other.path, other.name(), other.is_glob)
                    == (&import.path, import.name(), import.is_glob)
            };
            if !locals.imports.iter().any(is_same) {
                locals.imports.push(import);
            }
        }
        locals.has_module |= span.clone().any(|at| source.at(at) == "mod");
        let macros = span.filter(|&at| source.at(at) == "macro_rules" && source.at(at + 1) == "!");
        locals.macros.extend(macros.map(|at| source.at(at + 2).to_string()));
        // What a macro declares holds for the code after its call too.
        if code.depth > 0 && known != (locals.imports.len(), locals.macros.len()) {
            self.pending.push_back(code.item);
        }
    }

    /// Every meaning that a path may have: as it stands, and through each import in a block.
    pub(super) fn meanings(&self, code: Code, path: &Path, namespace: Namespace) -> Vec<Found> {
        let imports = self.locals.get(&code.item).into_iter().flat_map(|locals| &locals.imports);
        let mut paths =
            self.resolver.through_imports(code.module, path, &imports.collect::<Vec<_>>());
        if self.locals.get(&code.item).is_some_and(|locals| locals.has_module) {
            for mut path in paths.clone().into_iter().filter(|path| path.head() == "super") {
                path.segments[0] = "self".to_string();
                paths.push(path);
            }
        }
        let resolve = |(index, path): (usize, &Path)| {
            let mut found = self.resolver.path(code.module, path, namespace);
            // Any name might come from a glob import, so that alone does not show that a refused
            // crate is used.
            found.retain(|found| index == 0 || !matches!(found.target, Target::Refused(_)));
            found
        };
        paths.iter().enumerate().flat_map(resolve).collect()
    }
}
