//! The kept items of one library, as a module: with their layout and comments, or minified.

use super::layout::Layout;
use super::minify::minify;
use super::rewrite::Rewriter;
use super::text::{Origin, Text};
use super::{Context, names};
use crate::error::Result;
use crate::model::{Body, Codebase, CrateId, ItemId, ItemKind, ModuleId};
use crate::refusal::Refusal;
use crate::syntax::edit::Edit;
use crate::syntax::imports::Import;
use crate::syntax::{Source, Span, attributes};
use std::collections::{BTreeMap, BTreeSet};

/// The leaves of imports, by the text before them, so that each group is one statement.
type Imports = BTreeMap<String, Vec<String>>;

pub fn print(context: &Context, id: CrateId) -> Result<Text> {
    let (codebase, library) = (context.resolver.codebase, &context.resolver.codebase.crates[id]);
    let mut printer = Printer {
        context,
        codebase,
        is_readable: context.is_readable(library),
        output: Text::default(),
        exports: BTreeSet::new(),
    };
    // Cargo hides a dependency's lints. The second is an error from edition 2024 on.
    printer.output.write("\n#[allow(warnings, static_mut_refs)]\n");
    printer.output.write(&format!("pub mod {} {{", library.alias));
    printer.module(library.root)?;
    let Printer { mut output, exports, is_readable, .. } = printer;
    output.write(&(exports.into_iter().collect::<String>() + "}\n"));
    if is_readable {
        return Ok(output);
    }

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
    is_readable: bool,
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

    /// Writes what stays of the comments and blanks before the item that starts at `position`.
    fn gap(&mut self, layout: &mut Layout, body: &Body, position: usize, is_kept: bool) {
        if !self.is_readable {
            return;
        }
        // An expansion has no line breaks of its own.
        let source = &self.codebase.files[body.file];
        let is_expansion = self.codebase.expansions.contains_key(&body.file);
        let gap = if is_expansion { "\n" } else { source.gap_before(position) };
        self.output.write(&layout.before_item(gap, is_kept));
    }

    /// Writes the comments at the end of a body, and returns the blanks after them.
    fn last_gap(&mut self, layout: Layout, body: &Body) -> String {
        if !self.is_readable {
            return String::new();
        }
        let source = &self.codebase.files[body.file];
        let (comments, space) = layout.at_end(source.gap_before(body.span.end));
        self.output.write(&comments);
        space
    }

    fn module(&mut self, module: ModuleId) -> Result<()> {
        let body = &self.codebase.modules[module].body;
        let (source, mut layout) = (&self.codebase.files[body.file], Layout::default());
        let is_whole_file = body.span.start == 0;
        if is_whole_file {
            self.output.write("\n");
        }
        let inner = source.trees(body.span.start..attributes::skip(source, body.span.start, "!"));
        for bracket in inner.filter(|&at| source.at(at) == "[") {
            let (span, is_kept) =
                (bracket - 2..source.after(bracket), source.at(bracket + 1) == "cfg");
            self.gap(&mut layout, body, span.start, is_kept);
            if is_kept {
                let mut edits =
                    Rewriter::for_module(self.context, module, source).edits(span.clone())?;
                self.output.copy(self.codebase, body.file, source.bytes(span), &mut edits);
            }
        }
        let mut imports = Imports::new();
        self.items(body, &mut layout, "", &mut imports)?;
        let closing_space = self.last_gap(layout, body);

        self.write_imports(imports);
        let needs = self.context.marks.needs.get(&module).into_iter().flatten();
        for import in needs.map(|need| names::import(self.codebase, need)).collect::<BTreeSet<_>>()
        {
            self.output.write(&format!("\nuse {import};"));
        }
        self.output.write(if is_whole_file { "\n" } else { &closing_space });
        Ok(())
    }

    fn write_imports(&mut self, imports: Imports) {
        let statements = imports.into_iter().map(|(start, leaves)| match &leaves[..] {
            [leaf] if leaf != "self" && !leaf.starts_with("self ") => format!("{start}{leaf};"),
            _ => format!("{start}{{{}}};", leaves.join(", ")),
        });
        let line = self.output.text.rsplit('\n').next().unwrap_or_default();
        let indentation = &line[..line.len() - line.trim_start().len()];
        let text = Vec::from_iter(statements).join(&format!("\n{indentation}"));
        self.output.write(&text);
    }

    /// `conditions` are those of the macro calls that the items are written out from. Imports that
    /// do not stay in their places are added to `imports`.
    fn items(
        &mut self,
        body: &Body,
        layout: &mut Layout,
        conditions: &str,
        imports: &mut Imports,
    ) -> Result<()> {
        let (codebase, marks) = (self.codebase, self.context.marks);
        let start_of = |id: &ItemId| codebase.items[*id].shape.span.start;
        // The names of one `use` are several items.
        for statement in body.items.chunk_by(|first, second| start_of(first) == start_of(second)) {
            let kept = Vec::from_iter(statement.iter().filter(|id| marks.items.contains(id)));
            // The docs of a call that is written out might be left with nothing to document.
            let has_text = kept.iter().any(|&&id| !codebase.is_written_out(id));
            self.gap(layout, body, start_of(&statement[0]), has_text);
            for &id in kept {
                self.item(id, conditions, imports)?;
            }
            if self.is_readable {
                self.write_imports(std::mem::take(imports));
            }
        }
        Ok(())
    }

    fn item(&mut self, id: ItemId, conditions: &str, imports: &mut Imports) -> Result<()> {
        let (item, source) = (&self.codebase.items[id], self.codebase.source(id));
        let shape = &item.shape;
        if let ItemKind::Import(import) = &item.kind {
            return self.import(id, import, conditions, imports);
        }
        if let ItemKind::Call(call) = &item.kind
            && call.is_written_out
        {
            for body in &call.bodies {
                let own = Rewriter::conditions_of_body(self.context, id, body)?;
                self.output.end_line();
                self.items(body, &mut Layout::default(), &format!("{conditions}{own}"), imports)?;
            }
            return Ok(());
        }

        self.output.write(conditions);
        match &item.kind {
            ItemKind::Module(module) => {
                self.copy(id, shape.span.start..shape.keyword + 2)?;
                self.output.write(" {");
                self.module(*module)?;
                self.output.write("}");
                Ok(())
            }
            ItemKind::Trait { body } | ItemKind::Impl { body, .. }
                if let Some(brace) = shape.brace(source) =>
            {
                self.block(id, brace, body, imports)
            }
            ItemKind::Scope { body, brace } => self.block(id, *brace, body, imports),
            ItemKind::Macro { is_shared, is_exported, .. } => {
                self.definition(id, *is_shared, *is_exported)
            }
            _ => self.copy(id, shape.span.clone()),
        }
    }

    fn block(
        &mut self,
        id: ItemId,
        brace: usize,
        members: &[ItemId],
        imports: &mut Imports,
    ) -> Result<()> {
        let (item, mut layout) = (&self.codebase.items[id], Layout::default());
        let span = self.codebase.source(id).inside(brace);
        let body = Body { file: item.file, span, items: members.to_vec() };
        self.copy(id, item.shape.span.start..brace + 1)?;
        self.items(&body, &mut layout, "", imports)?;
        let closing_space = self.last_gap(layout, &body);
        self.output.write(&closing_space);
        self.copy(id, body.span.end..item.shape.span.end)
    }

    fn definition(&mut self, id: ItemId, is_shared: bool, is_exported: bool) -> Result<()> {
        let (codebase, item) = (self.codebase, &self.codebase.items[id]);
        let (name, shared) =
            (codebase.source(id).at(item.shape.keyword + 2), names::shared_name(codebase, id));
        let attributes = self.rewritten(id, item.shape.attributes())?;
        self.output.write(&attributes);
        if self.is_readable && !item.shape.attributes().is_empty() {
            let gap = codebase.source(id).gap_before(item.shape.keyword);
            self.output.write(if attributes.is_empty() { gap.trim_start() } else { gap });
        }
        self.output.write(&match is_shared {
            true => format!("#[macro_export] macro_rules! {shared} "),
            false => format!("macro_rules! {name} "),
        });
        if is_exported {
            let conditions = Rewriter::all_conditions(self.context, id)?;
            self.exports.insert(format!("{conditions}pub use crate::{shared} as {name};\n"));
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

    /// Removes the rules that no call matches. One that comes before a used rule keeps its matcher,
    /// with a template that cannot compile: if rustc picks it after all, that is an error and not a
    /// silent change.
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
        let words = [attributes.trim(), visibility.trim(), &start];
        imports.entry(words.join(" ").trim_start().to_string()).or_default().push(leaf);
        Ok(())
    }
}
