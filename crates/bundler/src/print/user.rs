//! The user's code as it was written, with its modules in place and without its tests.

use crate::edit::{self, Edit, Piece};
use crate::error::Result;
use crate::mark::Marks;
use crate::model::{Body, FileId, ItemId, ItemKind, ModuleId, USER};
use crate::resolve::Resolver;
use crate::rewrite::Rewriter;
use crate::syntax::attributes;
use std::ops::Range;

type Origins = Vec<Option<(FileId, usize)>>;

/// The text, and where each of its lines comes from.
pub fn print(resolver: &Resolver, marks: &Marks) -> Result<(String, Origins)> {
    let mut printer = Printer { resolver, marks, text: String::new(), origins: vec![None] };
    let root = resolver.program.crates[USER].root;
    let body = &resolver.program.modules[root].body;
    printer.module(root, 0..resolver.program.files[body.file].text.len())?;
    printer.end_line();
    Ok((printer.text, printer.origins))
}

struct Printer<'a> {
    resolver: &'a Resolver<'a>,
    marks: &'a Marks,
    text: String,
    origins: Origins,
}

impl Printer<'_> {
    fn write(&mut self, text: &str) {
        self.text += text;
        self.origins.extend(text.matches('\n').map(|_| None));
    }

    fn end_line(&mut self) {
        if !self.text.ends_with('\n') {
            self.write("\n");
        }
    }

    fn copy(&mut self, file: FileId, bytes: Range<usize>, edits: &mut [Edit]) {
        let source = &self.resolver.program.files[file];
        for piece in edit::apply(bytes, edits) {
            match piece {
                Piece::New(text) => self.write(text),
                Piece::Original(bytes) => {
                    for (text, line) in source.text[bytes.clone()]
                        .split_inclusive('\n')
                        .zip(source.line_of(bytes.start)..)
                    {
                        if let Some(origin) =
                            self.origins.last_mut().filter(|_| !text.trim().is_empty())
                        {
                            *origin = Some((file, line));
                        }
                        self.write(text);
                    }
                }
            }
        }
    }

    fn module(&mut self, module: ModuleId, bytes: Range<usize>) -> Result<()> {
        self.body(module, &self.resolver.program.modules[module].body, bytes)?;
        if let Some(imports) = self.marks.preludes.get(&module) {
            self.end_line();
            self.write("\n// For the bundle:\n");
            imports.iter().for_each(|import| {
                self.write(&format!("#[allow(unused_imports)]\nuse {import};\n"))
            });
        }
        Ok(())
    }

    fn body(&mut self, module: ModuleId, body: &Body, bytes: Range<usize>) -> Result<()> {
        let program = self.resolver.program;
        let source = &program.files[body.file];
        let inner_attributes = body.span.start..attributes::skip(source, body.span.start, "!");
        let mut edits =
            Rewriter::for_module(self.resolver, module, source).edits(inner_attributes)?;
        let mut done = bytes.start;
        let mut items = body.items.clone();
        // The names of one `use` are several items.
        items.dedup_by_key(|&mut item| program.items[item].shape.keyword);

        for id in items {
            let (shape, rewriter) =
                (&program.items[id].shape, Rewriter::for_item(self.resolver, id));
            let whole = source.bytes(shape.span.clone());
            match &program.items[id].kind {
                ItemKind::Disabled => edits.push(Edit::delete(source, shape.span.clone())),
                ItemKind::Import(_) if source.at(shape.keyword) == "crate" => {
                    edits.push(self.extern_crate(id))
                }
                ItemKind::Module(child) => {
                    edits.extend(rewriter.edits(shape.attributes())?);
                    if let Some(brace) = shape.brace(source) {
                        let start = source.bytes(brace..brace + 1).end;
                        self.copy(body.file, done..start, &mut std::mem::take(&mut edits));
                        self.module(*child, start..whole.end - 1)?;
                    } else {
                        self.copy(body.file, done..whole.end - 1, &mut std::mem::take(&mut edits));
                        self.write(" {\n");
                        self.module(
                            *child,
                            0..program.files[program.modules[*child].body.file].text.len(),
                        )?;
                        self.end_line();
                    }
                    self.write("}");
                    done = whole.end;
                }
                ItemKind::Include(included) => {
                    self.copy(body.file, done..whole.start, &mut std::mem::take(&mut edits));
                    self.body(module, included, 0..program.files[included.file].text.len())?;
                    self.end_line();
                    done = whole.end;
                }
                _ => edits.extend(rewriter.edits(shape.span.clone())?),
            }
        }
        self.copy(body.file, done..bytes.end, &mut edits);
        Ok(())
    }

    /// It becomes a `use`, or nothing where the library's module has that very name.
    fn extern_crate(&self, id: ItemId) -> Edit {
        let program = self.resolver.program;
        let (item, source) = (&program.items[id], program.source(id));
        let ItemKind::Import(import) = &item.kind else { unreachable!("only imports are passed") };
        let user = &program.crates[USER];
        let is_module = user.externs.get(&item.name).is_some_and(|&id| {
            program.crates[id].alias == item.name && !program.crates[id].is_provided
        });
        if is_module && item.module == user.root {
            return Edit::delete(source, item.shape.span.clone());
        }
        let path = Rewriter::for_item(self.resolver, id)
            .import_head(import)
            .unwrap_or(import.path.head().to_string());
        let statement =
            format!("{} use {path} as {};", source.slice(item.shape.visibility.clone()), item.name);
        Edit::replace(source, item.shape.span.clone(), statement.trim_start())
    }
}
