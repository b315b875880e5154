//! The kept items of one library, as a minified module.

use super::minify::minify;
use crate::edit::{self, Piece};
use crate::error::Result;
use crate::mark::Marks;
use crate::model::{CrateId, ItemId, ItemKind, ModuleId};
use crate::resolve::Resolver;
use crate::rewrite::Rewriter;
use crate::syntax::imports::Import;
use crate::syntax::{Source, Span};
use std::collections::BTreeMap;

/// The leaves of a module's imports, by the text before them, so that each group is one statement.
type Imports = BTreeMap<String, Vec<String>>;

pub fn print(resolver: &Resolver, marks: &Marks, id: CrateId) -> Result<String> {
    let library = &resolver.program.crates[id];
    let mut printer = Printer { resolver, marks, text: String::new(), exports: String::new() };
    printer.module(library.root)?;
    let Printer { text, exports, .. } = printer;
    // Cargo hides a dependency's lints. The second is an error from edition 2024 on.
    let module = format!(
        "#[allow(warnings, static_mut_refs)] pub mod {} {{ {text} {exports} }}",
        library.alias
    );
    Ok(minify(&Source::new(&library.root_file, module)?))
}

struct Printer<'a> {
    resolver: &'a Resolver<'a>,
    marks: &'a Marks,
    text: String,
    /// Gives the exported macros their old names, in the library's root.
    exports: String,
}

impl Printer<'_> {
    fn rewritten(&self, item: ItemId, span: Span) -> Result<String> {
        let source = self.resolver.program.source(item);
        let mut edits = Rewriter::for_item(self.resolver, item).edits(span.clone())?;
        let pieces =
            edit::apply(source.bytes(span), &mut edits).into_iter().map(|piece| match piece {
                Piece::Original(bytes) => &source.text[bytes],
                Piece::New(text) => text,
            });
        // What is left of it may end in a line comment.
        Ok(pieces.chain(["\n"]).collect())
    }

    fn copy(&mut self, item: ItemId, span: Span) -> Result<()> {
        self.text += &self.rewritten(item, span)?;
        Ok(())
    }

    fn module(&mut self, module: ModuleId) -> Result<()> {
        let mut imports = Imports::new();
        self.items(&self.resolver.program.modules[module].body.items, &mut imports)?;
        for (start, leaves) in imports {
            self.text += &match &leaves[..] {
                [leaf] if leaf != "self" && !leaf.starts_with("self ") => format!("{start}{leaf};"),
                _ => format!("{start}{{{}}};", leaves.join(",")),
            };
        }
        for import in self.marks.preludes.get(&module).into_iter().flatten() {
            self.text += &format!("use {import};");
        }
        Ok(())
    }

    fn items(&mut self, items: &[ItemId], imports: &mut Imports) -> Result<()> {
        let program = self.resolver.program;
        for &id in items {
            let (item, source) = (&program.items[id], program.source(id));
            let shape = &item.shape;
            match &item.kind {
                ItemKind::Include(body) => self.items(&body.items, imports)?,
                _ if !self.marks.items.contains(&id) => {}
                ItemKind::Import(import) => self.import(id, import, imports)?,
                ItemKind::Module(module) => {
                    self.copy(id, shape.span.start..shape.keyword + 2)?;
                    self.text += "{";
                    self.module(*module)?;
                    self.text += "}";
                }
                ItemKind::Trait { members } | ItemKind::Impl { members, .. }
                    if let Some(brace) = shape.brace(source) =>
                {
                    self.copy(id, shape.span.start..brace + 1)?;
                    self.items(members, imports)?;
                    self.text += "}";
                }
                ItemKind::Macro { is_shared: true, is_exported, .. } => {
                    let (attributes, name) =
                        (self.rewritten(id, shape.attributes())?, program.shared_name(id));
                    self.text += &format!("{attributes} #[macro_export] macro_rules! {name}");
                    self.copy(id, shape.keyword + 3..shape.span.end)?;
                    if *is_exported {
                        let conditions = self.enclosing_conditions(id)?;
                        self.exports += &format!(
                            "{conditions} pub use crate::{name} as {};",
                            source.at(shape.keyword + 2)
                        );
                    }
                }
                _ => self.copy(id, shape.span.clone())?,
            }
        }
        Ok(())
    }

    /// The `cfg` attributes of an item and of the modules around it.
    fn enclosing_conditions(&self, item: ItemId) -> Result<String> {
        let program = self.resolver.program;
        let mut conditions = String::new();
        for id in std::iter::successors(Some(item), |&id| {
            program.modules[program.items[id].module].declaration
        }) {
            let source = program.source(id);
            for at in source
                .trees(program.items[id].shape.attributes())
                .filter(|&at| source.at(at + 1) == "cfg")
            {
                conditions += &self.rewritten(id, at - 1..source.after(at))?;
            }
        }
        Ok(conditions)
    }

    fn import(&self, id: ItemId, import: &Import, imports: &mut Imports) -> Result<()> {
        let program = self.resolver.program;
        let (shape, mut segments) = (&program.items[id].shape, import.path.segments.clone());
        if let Some(head) = Rewriter::for_item(self.resolver, id).import_head(import) {
            segments.splice(..1, head.split("::").map(String::from));
        }
        let mut leaf = match import {
            Import { is_glob: true, .. } => "*".to_string(),
            Import { is_self: true, .. } => "self".to_string(),
            _ => segments.pop().unwrap_or_default(),
        };
        let name =
            import.rename.as_ref().or(import.path.segments.last()).filter(|_| !import.is_glob);
        if let Some(name) = name.filter(|&name| {
            Some(name) != if import.is_self { segments.last() } else { Some(&leaf) }
        }) {
            leaf += &format!(" as {name}");
        }
        let attributes = self.rewritten(id, shape.attributes())?.replace("#[macro_use]", "");
        let visibility = self.rewritten(id, shape.visibility.clone())?;
        // Edition 2015 does not let a `use` re-export the standard library itself.
        let is_std = segments.concat().is_empty() && leaf.split(' ').next() == Some("std");
        let prefix: String = segments.iter().map(|segment| format!("{segment}::")).collect();
        let (start, leaf) = match is_std {
            true => (format!("extern crate {leaf}"), String::new()),
            false => (format!("use {prefix}"), leaf),
        };
        let leaves =
            imports.entry(format!("{}\n{visibility} {start}", attributes.trim())).or_default();
        leaves.push(leaf);
        Ok(())
    }
}
