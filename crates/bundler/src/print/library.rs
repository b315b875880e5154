//! The kept items of one library, as a minified module.

use super::minify::minify;
use super::rewrite::Rewriter;
use super::text::{Origin, Text};
use super::{Context, names};
use crate::error::Result;
use crate::model::{Codebase, CrateId, ItemId, ItemKind, ModuleId};
use crate::refusal::Refusal;
use crate::syntax::edit::Edit;
use crate::syntax::imports::Import;
use crate::syntax::{Source, Span, attributes};
use std::collections::{BTreeMap, BTreeSet};

/// The leaves of a module's imports, by the text before them, so that each group is one statement.
type Imports = BTreeMap<String, Vec<String>>;

pub fn print(context: &Context, id: CrateId) -> Result<Text> {
    let (codebase, library) = (context.resolver.codebase, &context.resolver.codebase.crates[id]);
    let mut printer =
        Printer { context, codebase, output: Text::default(), exports: BTreeSet::new() };
    // Cargo hides a dependency's lints. The second is an error from edition 2024 on.
    printer
        .output
        .write(&format!("#[allow(warnings, static_mut_refs)] pub mod {} {{", library.alias));
    printer.module(library.root)?;
    let Printer { mut output, exports, .. } = printer;
    output.write(&(exports.into_iter().collect::<String>() + "}"));

    let source = Source::new(&library.root_file, output.text.clone())?;
    let (text, starts) = minify(&source);
    let moved = |at: usize| {
        Some(Origin { start: starts[at], ..output.origin(source.bytes(at..at).start)? })
    };
    let mut origins: Vec<Origin> = source.all().filter_map(moved).collect();
    origins.dedup_by_key(|origin| (origin.file, origin.byte));
    Ok(Text { text, origins })
}

struct Printer<'a> {
    context: &'a Context<'a>,
    codebase: &'a Codebase,
    output: Text,
    /// Gives the exported macros their old names, in the library's root.
    exports: BTreeSet<String>,
}

impl Printer<'_> {
    fn copy(&mut self, item: ItemId, span: Span) -> Result<()> {
        self.output
            .append(Rewriter::for_item(self.context, item).text(span, self.unused_parts(item))?);
        Ok(())
    }

    fn rewritten(&self, item: ItemId, span: Span) -> Result<String> {
        Ok(Rewriter::for_item(self.context, item).text(span, Vec::new())?.text)
    }

    fn module(&mut self, module: ModuleId) -> Result<()> {
        let (body, mut imports) = (&self.codebase.modules[module].body, Imports::new());
        let source = &self.codebase.files[body.file];
        let inner = source.trees(body.span.start..attributes::skip(source, body.span.start, "!"));
        for bracket in inner.filter(|&at| source.at(at) == "[" && source.at(at + 1) == "cfg") {
            let span = bracket - 2..source.after(bracket);
            let mut edits =
                Rewriter::for_module(self.context, module, source).edits(span.clone())?;
            self.output.copy(self.codebase, body.file, source.bytes(span), &mut edits);
        }
        self.items(&body.items, "", &mut imports)?;
        for (start, leaves) in imports {
            self.output.write(&match &leaves[..] {
                [leaf] if leaf != "self" && !leaf.starts_with("self ") => format!("{start}{leaf};"),
                _ => format!("{start}{{{}}};", leaves.join(",")),
            });
        }
        let needs = self.context.marks.needs.get(&module).into_iter().flatten();
        for import in needs.map(|need| names::import(self.codebase, need)).collect::<BTreeSet<_>>()
        {
            self.output.write(&format!("use {import};"));
        }
        Ok(())
    }

    /// `conditions` are those of the macro calls that they are written out from.
    fn items(&mut self, items: &[ItemId], conditions: &str, imports: &mut Imports) -> Result<()> {
        let codebase = self.codebase;
        for &id in items.iter().filter(|id| self.context.marks.items.contains(id)) {
            let (item, source) = (&codebase.items[id], codebase.source(id));
            let shape = &item.shape;
            match &item.kind {
                ItemKind::Import(import) => self.import(id, import, conditions, imports)?,
                ItemKind::Call(call) if call.is_written_out => {
                    for body in &call.bodies {
                        let own = Rewriter::conditions_of_body(self.context, id, body)?;
                        self.items(&body.items, &format!("{conditions}{own}"), imports)?;
                    }
                }
                kind => {
                    self.output.write(conditions);
                    match kind {
                        ItemKind::Module(module) => {
                            self.copy(id, shape.span.start..shape.keyword + 2)?;
                            self.output.write("{");
                            self.module(*module)?;
                            self.output.write("}");
                        }
                        ItemKind::Trait { body } | ItemKind::Impl { body, .. }
                            if let Some(brace) = shape.brace(source) =>
                        {
                            self.block(id, brace, body, imports)?
                        }
                        ItemKind::Scope { body, brace } => self.block(id, *brace, body, imports)?,
                        ItemKind::Macro { is_shared, is_exported, .. } => {
                            self.definition(id, *is_shared, *is_exported)?
                        }
                        _ => self.copy(id, shape.span.clone())?,
                    }
                }
            }
        }
        Ok(())
    }

    fn block(
        &mut self,
        id: ItemId,
        brace: usize,
        body: &[ItemId],
        imports: &mut Imports,
    ) -> Result<()> {
        let span = &self.codebase.items[id].shape.span;
        self.copy(id, span.start..brace + 1)?;
        self.items(body, "", imports)?;
        self.copy(id, self.codebase.source(id).after(brace) - 1..span.end)
    }

    fn definition(&mut self, id: ItemId, is_shared: bool, is_exported: bool) -> Result<()> {
        let (codebase, item) = (self.codebase, &self.codebase.items[id]);
        let (name, shared) =
            (codebase.source(id).at(item.shape.keyword + 2), names::shared_name(codebase, id));
        self.output.write(&self.rewritten(id, item.shape.attributes())?);
        self.output.write(&match is_shared {
            true => format!("#[macro_export] macro_rules! {shared}"),
            false => format!("macro_rules! {name}"),
        });
        if is_exported {
            let conditions = Rewriter::all_conditions(self.context, id)?;
            self.exports.insert(format!("{conditions} pub use crate::{shared} as {name};"));
        }

        // A `cfg` in a macro is decided by the features of the crate that calls it.
        let usage = self.context.marks.macros.get(&id);
        let mut callers: Vec<CrateId> =
            usage.into_iter().flat_map(|usage| usage.callers.clone()).collect();
        callers.extend(callers.is_empty().then(|| codebase.owner(id)));
        let rules = item.shape.keyword + 3..item.shape.span.end;
        let text_for = |caller: CrateId| {
            let rewriter = Rewriter::for_item(self.context, id).called_from(caller);
            rewriter.text(rules.clone(), self.unused_rules(id))
        };
        let text = text_for(callers[0])?;
        for &caller in &callers[1..] {
            if text_for(caller)?.text != text.text {
                return Err(codebase
                    .crate_of(item.module)
                    .refuse(&Refusal::CallersDiffer(item.name.clone()), &[]));
            }
        }
        self.output.append(text);
        Ok(())
    }

    fn unused_parts(&self, id: ItemId) -> Vec<Edit> {
        let (source, spans) = (self.codebase.source(id), self.context.marks.unused.get(&id));
        spans.into_iter().flatten().map(|span| Edit::delete(source, span.clone())).collect()
    }

    /// A rule that no call takes has to stay if it comes before one that is taken, but is made an
    /// error: should the compiler take it after all, nothing is silently different.
    fn unused_rules(&self, id: ItemId) -> Vec<Edit> {
        let (definition, source) = (self.codebase.definition(id), self.codebase.source(id));
        let usage = self.context.marks.macros.get(&id);
        let mut edits = self.unused_parts(id);
        let last = usage.and_then(|usage| usage.rules.keys().last()).copied().unwrap_or(0);
        for (number, rule) in definition.rules().into_iter().enumerate() {
            if number > last {
                edits.push(Edit::replace(
                    source,
                    rule.matcher..source.inside(definition.body).end,
                    "",
                ));
            } else if usage.is_none_or(|usage| !usage.rules.contains_key(&number)) {
                edits.push(Edit::replace(
                    source,
                    rule.template..source.after(rule.template),
                    "{@}",
                ));
            }
        }
        edits
    }

    fn import(
        &self,
        id: ItemId,
        import: &Import,
        conditions: &str,
        imports: &mut Imports,
    ) -> Result<()> {
        let (shape, mut segments) = (&self.codebase.items[id].shape, import.path.segments.clone());
        if let Some(head) = Rewriter::for_item(self.context, id).import_head(import) {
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
        let attributes = conditions.to_string() + &Rewriter::conditions(self.context, id)?;
        let visibility = self.rewritten(id, shape.visibility.clone())?;
        // Edition 2015 does not let a `use` re-export the standard library itself.
        let is_std = segments.concat().is_empty() && leaf.split(' ').next() == Some("std");
        let prefix: String = segments.iter().map(|segment| format!("{segment}::")).collect();
        let (start, leaf) = match is_std {
            true => (format!("extern crate {leaf}"), String::new()),
            false => (format!("use {prefix}"), leaf),
        };
        let leaves = imports
            .entry(format!("{}\n{} {start}", attributes.trim(), visibility.trim()))
            .or_default();
        leaves.push(leaf);
        Ok(())
    }
}
