//! The user's code as it was written, with its modules in place and without its tests.

use super::rewrite::Rewriter;
use super::text::Text;
use super::{Context, names};
use crate::error::Result;
use crate::model::{Body, Codebase, ItemId, ItemKind, ModuleId, USER};
use crate::syntax::attributes::{self, Attributes};
use crate::syntax::edit::Edit;
use crate::syntax::imports::Import;
use std::collections::BTreeSet;
use std::ops::Range;

pub fn print(context: &Context) -> Result<Text> {
    let codebase = context.resolver.codebase;
    let mut printer = Printer { context, codebase, output: Text::default() };
    let root = codebase.crates[USER].root;
    printer.module(root, 0..codebase.files[codebase.modules[root].body.file].text.len())?;
    printer.output.end_line();
    Ok(printer.output)
}

struct Printer<'a> {
    context: &'a Context<'a>,
    codebase: &'a Codebase,
    output: Text,
}

impl Printer<'_> {
    fn module(&mut self, module: ModuleId, bytes: Range<usize>) -> Result<()> {
        self.body(module, &self.codebase.modules[module].body, bytes, "")?;
        if let Some(needs) = self.context.marks.needs.get(&module) {
            self.output.end_line();
            self.output.write("\n// For the bundle:\n");
            let imports = needs.iter().map(|need| names::import(self.codebase, need));
            for import in imports.collect::<BTreeSet<_>>() {
                self.output.write(&format!("#[allow(unused_imports)]\nuse {import};\n"));
            }
        }
        Ok(())
    }

    /// `conditions` are those of the macro calls that it is written out from.
    fn body(
        &mut self,
        module: ModuleId,
        body: &Body,
        bytes: Range<usize>,
        conditions: &str,
    ) -> Result<()> {
        let (codebase, source) = (self.codebase, &self.codebase.files[body.file]);
        let inner_attributes = body.span.start..attributes::skip(source, body.span.start, "!");
        let mut edits =
            Rewriter::for_module(self.context, module, source).edits(inner_attributes)?;
        let mut done = bytes.start;
        let is_written_out = |&id: &ItemId| codebase.is_written_out(id);
        let mut items = body.items.clone();
        // The names of one `use` are several items.
        items.dedup_by_key(|&mut item| codebase.items[item].shape.keyword);

        for id in items {
            let (shape, rewriter) =
                (&codebase.items[id].shape, Rewriter::for_item(self.context, id));
            let whole = source.bytes(shape.span.clone());
            if !conditions.is_empty()
                && !is_written_out(&id)
                && !matches!(codebase.items[id].kind, ItemKind::Disabled)
            {
                edits.push(Edit { bytes: whole.start..whole.start, text: conditions.to_string() });
            }
            let mut copy_until = |printer: &mut Self, end: usize, edits: &mut Vec<Edit>| {
                printer.output.copy(codebase, body.file, done..end, &mut std::mem::take(edits));
                done = whole.end;
            };
            match &codebase.items[id].kind {
                ItemKind::Disabled => edits.push(Edit::delete(source, shape.span.clone())),
                ItemKind::Import(import) if source.at(shape.keyword) == "crate" => {
                    edits.push(self.extern_crate(id, import)?)
                }
                ItemKind::Module(child) => {
                    edits.extend(rewriter.edits(shape.attributes())?);
                    if let Some(brace) = shape.brace(source) {
                        let start = source.bytes(brace..brace + 1).end;
                        copy_until(self, start, &mut edits);
                        self.module(*child, start..whole.end - 1)?;
                    } else {
                        copy_until(self, whole.end - 1, &mut edits);
                        self.output.write(" {\n");
                        let file = &codebase.files[codebase.modules[*child].body.file];
                        self.module(*child, 0..file.text.len())?;
                        self.output.end_line();
                    }
                    self.output.write("}");
                }
                ItemKind::Call(call) if call.is_written_out => {
                    copy_until(self, whole.start, &mut edits);
                    for made in &call.bodies {
                        let own = Rewriter::conditions_of_body(self.context, id, made)?;
                        let bytes = 0..codebase.files[made.file].text.len();
                        self.body(module, made, bytes, &format!("{conditions}{own}"))?;
                        self.output.end_line();
                    }
                }
                ItemKind::Trait { body: members } | ItemKind::Impl { body: members, .. }
                    if let Some(brace) =
                        shape.brace(source).filter(|_| members.iter().any(is_written_out)) =>
                {
                    let start = source.bytes(brace..brace + 1).end;
                    edits.extend(rewriter.edits(shape.span.start..brace)?);
                    copy_until(self, start, &mut edits);
                    let inside = Body {
                        file: body.file,
                        span: source.inside(brace),
                        items: members.clone(),
                    };
                    self.body(module, &inside, start..whole.end, "")?;
                }
                _ => edits.extend(rewriter.edits(shape.span.clone())?),
            }
        }
        self.output.copy(codebase, body.file, done..bytes.end, &mut edits);
        Ok(())
    }

    /// Turns an `extern crate` into a `use`, or removes it if the library's module already has that
    /// name.
    fn extern_crate(&self, id: ItemId, import: &Import) -> Result<Edit> {
        let (codebase, user) = (self.codebase, &self.codebase.crates[USER]);
        let (item, source) = (&codebase.items[id], codebase.source(id));
        let library = user.externs.get(import.path.head()).map(|&id| &codebase.crates[id]);
        let attributes = Attributes::new(source, item.shape.attributes(), &user.options);
        let is_module = |alias: &str| alias == item.name && item.module == user.root;
        let rewriter = Rewriter::for_item(self.context, id);
        let start =
            Rewriter::conditions(self.context, id)? + source.slice(item.shape.visibility.clone());
        let statement = match library {
            Some(library) if library.is_provided => {
                let macros =
                    attributes.find("macro_use").map(|span| format!("#[{}]", source.slice(span)));
                format!(
                    "{}{start} extern crate {} as {};",
                    macros.unwrap_or_default(),
                    library.name,
                    item.name
                )
            }
            Some(library) if library.is_procedural || is_module(&library.alias) => {
                return Ok(Edit::delete(source, item.shape.span.clone()));
            }
            _ => {
                let path = rewriter.import_head(import).unwrap_or(import.path.head().to_string());
                format!("{start} use {path} as {};", item.name)
            }
        };
        Ok(Edit::replace(source, item.shape.span.clone(), statement.trim_start()))
    }
}
