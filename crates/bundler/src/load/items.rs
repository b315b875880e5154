//! Splits one crate's files into modules and items.

use super::Replacements;
use crate::error::{Error, Result};
use crate::model::{
    Body, Codebase, CrateId, FileId, Item, ItemId, ItemKind, Module, ModuleId, USER,
};
use crate::refusal::Refusal;
use crate::syntax::attributes::{self, Attributes};
use crate::syntax::imports::{self, Import, Path as UsePath};
use crate::syntax::items::{self, ImplHeader, Shape};
use crate::syntax::{Kind, Source, Span};
use std::path::{Path, PathBuf};

/// Ends the loading of a file that includes itself.
const DEEPEST: usize = 64;

/// Where items are being put.
#[derive(Clone)]
pub struct Position {
    pub module: ModuleId,
    pub parent: Option<ItemId>,
    pub block: Option<ItemId>,
    pub is_in_scope: bool,
    /// Where the files of child modules are looked for: by name, and by `#[path]`.
    pub folders: (PathBuf, PathBuf),
    /// How many files, and how many macro calls, are around it.
    pub files: usize,
    pub calls: usize,
}

pub fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

pub struct Loader<'a> {
    pub codebase: &'a mut Codebase,
    pub owner: CrateId,
    pub replacements: &'a Replacements,
    pub last_macro: Option<ItemId>,
    /// The macro calls that are not expanded yet.
    pub waiting: Vec<(ItemId, Position)>,
    /// How many tokens the expansions have made.
    pub expanded_tokens: usize,
}

impl<'a> Loader<'a> {
    pub fn new(codebase: &'a mut Codebase, owner: CrateId, replacements: &'a Replacements) -> Self {
        Loader {
            codebase,
            owner,
            replacements,
            last_macro: None,
            waiting: Vec::new(),
            expanded_tokens: 0,
        }
    }

    pub fn load_root(&mut self) -> Result<()> {
        let owner = &self.codebase.crates[self.owner];
        let (module, folder) = (owner.root, folder_of(&owner.root_file).to_path_buf());
        let folders = (folder.clone(), folder);
        let position = Position {
            module,
            parent: None,
            block: None,
            is_in_scope: false,
            folders,
            files: 0,
            calls: 0,
        };
        let file = self.add_file(Source::read(&owner.root_file)?);
        self.codebase.modules[module].body =
            self.load_body(file, self.codebase.files[file].all(), &position)?;
        self.codebase.modules[module].last_macro = self.last_macro;
        Ok(())
    }

    pub fn add_file(&mut self, mut source: Source) -> FileId {
        while !self.replacements.is_empty()
            && let Some(newer) = self.replacements.get(&(source.path.clone(), source.text.clone()))
        {
            source = newer.clone();
        }
        let owner = &mut self.codebase.crates[self.owner];
        if owner.has_build_script()
            && !owner.is_procedural
            && source.all().any(|at| source.at(at) == "\"OUT_DIR\"")
        {
            owner.refusal = Some(Refusal::GeneratesCode);
        }
        self.codebase.files.push(source);
        self.codebase.files.len() - 1
    }

    pub fn load_body(&mut self, file: FileId, span: Span, position: &Position) -> Result<Body> {
        if position.files > DEEPEST {
            return Err(Error::DoesNotCompile(format!(
                "{}: modules are circular or over {DEEPEST} deep",
                self.codebase.place(file, span.start)
            )));
        }
        let mut items = Vec::new();
        for shape in items::split(&self.codebase.files[file], span.clone()) {
            let first = self.codebase.items.len();
            let count = self.load_item(file, &shape, position)?;
            items.extend(first..first + count);
        }
        Ok(Body { file, span, items })
    }

    fn attributes(&self, file: FileId, span: Span) -> Attributes<'_> {
        Attributes::new(&self.codebase.files[file], span, &self.codebase.crates[self.owner].options)
    }

    fn add(&mut self, file: FileId, shape: &Shape, position: &Position, kind: ItemKind) -> ItemId {
        let (id, &Position { module, parent, block, .. }) = (self.codebase.items.len(), position);
        let name = match &kind {
            ItemKind::Import(import) => import.name(),
            _ => shape.name(&self.codebase.files[file]),
        };
        let (name, root) = (name.to_string(), self.codebase.crates[self.owner].root);
        let modules = &mut self.codebase.modules;
        match &kind {
            ItemKind::Import(Import { is_glob: true, .. }) => modules[module].globs.push(id),
            ItemKind::Macro { is_exported: true, .. } => {
                modules[root].names.entry(name.clone()).or_default().push(id)
            }
            ItemKind::Value
            | ItemKind::Type { .. }
            | ItemKind::Alias
            | ItemKind::Trait { .. }
            | ItemKind::Import(_)
            | ItemKind::Module(_) => {
                modules[module].names.entry(name.clone()).or_default().push(id)
            }
            _ => {}
        }
        let (shape, last_macro) = (shape.clone(), self.last_macro);
        self.codebase.items.push(Item {
            module,
            file,
            shape,
            name,
            kind,
            parent,
            block,
            members: Vec::new(),
            last_macro,
        });
        id
    }

    /// Returns how many items it added, as a `use` adds one for each name. Items inside it are
    /// added after those, and not counted.
    fn load_item(&mut self, file: FileId, shape: &Shape, position: &Position) -> Result<usize> {
        let (source, attributes) =
            (&self.codebase.files[file], self.attributes(file, shape.attributes()));
        let kind = match (source.at(shape.keyword), source.at(shape.keyword + 1)) {
            _ if attributes.disable() => ItemKind::Disabled,
            (";", _) if shape.span.len() == 1 && self.codebase.expansions.contains_key(&file) => {
                ItemKind::Disabled
            }
            ("macro_rules", "!") => {
                let export = attributes.find("macro_export");
                let is_exported = export.is_some();
                let is_local_inner =
                    export.is_some_and(|span| source.slice(span).contains("local_inner_macros"));
                let kind = ItemKind::Macro { is_exported, is_shared: is_exported, is_local_inner };
                self.last_macro = Some(self.add(file, shape, position, kind));
                return Ok(1);
            }
            _ if shape.call(source).is_some() => {
                let call = self.add(file, shape, position, ItemKind::Opaque);
                return self.load_call(call, position).map(|()| 1);
            }
            _ if position.block.is_some() => ItemKind::Member,
            ("trait", _) if position.is_in_scope => ItemKind::Statement,
            ("trait" | "impl", _) => return self.load_block(file, shape, position).map(|()| 1),
            _ if let Some(brace) = shape.scope(source).filter(|_| self.owner != USER) => {
                return self.load_scope(file, shape, brace, position).map(|()| 1);
            }
            ("mod", _) => return self.load_module(file, shape, position).map(|()| 1),
            _ if position.is_in_scope => ItemKind::Statement,
            ("use", _) => {
                let imports = imports::parse(source, shape.keyword + 1).into_iter();
                let ids = imports.map(|one| self.add(file, shape, position, ItemKind::Import(one)));
                return Ok(ids.count());
            }
            ("crate", _) => self.extern_crate(file, shape, position.module),
            ("fn" | "const" | "static", name) if name != "_" => ItemKind::Value,
            ("struct" | "union", _) => ItemKind::Type { variants: Vec::new() },
            ("enum", _) => {
                let list = shape.brace(source).map_or(0..0, |brace| source.inside(brace));
                let words = source.trees(list).filter(|&at| source.kind(at) == Kind::Word);
                ItemKind::Type { variants: words.map(|at| source.at(at).to_string()).collect() }
            }
            ("type", _) => ItemKind::Alias,
            _ => ItemKind::Opaque,
        };
        self.add(file, shape, position, kind);
        Ok(1)
    }

    fn load_module(&mut self, file: FileId, shape: &Shape, outer: &Position) -> Result<()> {
        let (source, attributes) =
            (&self.codebase.files[file], self.attributes(file, shape.attributes()));
        let path = attributes.find("path").and_then(|span| source.string(span.start + 2));
        let path = path.map(|path| outer.folders.1.join(path));
        let folder = outer.folders.0.join(shape.name(source));
        let mut shares_macros = attributes.find("macro_use").is_some();
        let (module, outer_macro) = (self.codebase.modules.len(), self.last_macro);

        let (body_file, span, folders) = if let Some(brace) = shape.brace(source) {
            let folder = path.unwrap_or(folder);
            (file, source.inside(brace), (folder.clone(), folder))
        } else {
            let flat = folder.with_extension("rs");
            let is_flat = path.is_none() && flat.is_file();
            let path = path.unwrap_or_else(|| if is_flat { flat } else { folder.join("mod.rs") });
            if !path.is_file() {
                return self.load_missing_module(file, shape, outer);
            }
            let (body, beside) = (self.add_file(Source::read(&path)?), folder_of(&path));
            let by_name = if is_flat { folder } else { beside.into() };
            (body, self.codebase.files[body].all(), (by_name, beside.into()))
        };
        let inner = span.start..attributes::skip(&self.codebase.files[body_file], span.start, "!");
        let inner = self.attributes(body_file, inner);
        shares_macros |= inner.find("macro_use").is_some();
        if inner.disable() {
            self.add(file, shape, outer, ItemKind::Disabled);
            return Ok(());
        }

        let declaration = Some(self.add(file, shape, outer, ItemKind::Module(module)));
        self.codebase.modules.push(Module { owner: self.owner, declaration, ..Module::default() });
        let position = Position {
            module,
            parent: None,
            is_in_scope: false,
            folders,
            files: outer.files + 1,
            ..*outer
        };
        self.codebase.modules[module].body = self.load_body(body_file, span, &position)?;
        self.codebase.modules[module].last_macro = self.last_macro;
        if !shares_macros {
            self.last_macro = outer_macro;
        }
        Ok(())
    }

    /// A library may be published without the files for a `cfg` that is never set.
    fn load_missing_module(&mut self, file: FileId, shape: &Shape, outer: &Position) -> Result<()> {
        let (id, codebase) = (self.add(file, shape, outer, ItemKind::Disabled), &*self.codebase);
        if codebase.ancestors(id).any(|id| codebase.is_conditional(id)) {
            return Ok(());
        }
        let (place, name) = (codebase.place(file, shape.keyword), &codebase.items[id].name);
        Err(Error::DoesNotCompile(format!("{place}: no file for the module `{name}`")))
    }

    fn extern_crate(&mut self, file: FileId, shape: &Shape, module: ModuleId) -> ItemKind {
        let Some(import) = imports::parse(&self.codebase.files[file], shape.keyword + 1).pop()
        else {
            return ItemKind::Opaque;
        };
        if self.owner == USER && import.name() == "std" {
            // The bundle's root has it already.
            return ItemKind::Disabled;
        }
        let uses_macros = self.attributes(file, shape.attributes()).find("macro_use").is_some();
        let owner = &mut self.codebase.crates[self.owner];
        let target = if import.path.head() == "self" {
            Some(self.owner)
        } else {
            owner.externs.get(import.path.head()).copied()
        };
        if let Some(target) = target.filter(|_| module == owner.root) {
            owner.externs.insert(import.name().to_string(), target);
            owner.macro_uses.extend(uses_macros.then_some(target));
        }
        if module == owner.root && owner.standard_names.contains(import.path.head()) {
            owner.standard_names.insert(import.name().to_string());
        }
        let is_global = import.path.head() != "self";
        let segments =
            if is_global { import.path.segments.clone() } else { vec!["crate".to_string()] };
        ItemKind::Import(Import { path: UsePath { is_global, segments }, ..import })
    }

    fn load_scope(
        &mut self,
        file: FileId,
        shape: &Shape,
        brace: usize,
        outer: &Position,
    ) -> Result<()> {
        let (id, outer_macro) = (self.add(file, shape, outer, ItemKind::Opaque), self.last_macro);
        let position = Position { parent: Some(id), is_in_scope: true, ..outer.clone() };
        let body = self.load_body(file, self.codebase.files[file].inside(brace), &position)?.items;
        (self.codebase.items[id].kind, self.last_macro) =
            (ItemKind::Scope { body, brace }, outer_macro);
        Ok(())
    }

    /// A trait or an `impl`, and its members.
    fn load_block(&mut self, file: FileId, shape: &Shape, outer: &Position) -> Result<()> {
        let source = &self.codebase.files[file];
        let span = shape.brace(source).map_or(0..0, |brace| source.inside(brace));
        let kind = if source.at(shape.keyword) == "trait" {
            ItemKind::Trait { body: Vec::new() }
        } else {
            let is_inherent = !ImplHeader::at(source, shape.keyword).has_trait;
            ItemKind::Impl { body: Vec::new(), is_inherent }
        };
        let id = self.add(file, shape, outer, kind);
        let position = Position { parent: Some(id), block: Some(id), ..outer.clone() };
        let members = self.load_body(file, span, &position)?.items;
        if let ItemKind::Trait { body } | ItemKind::Impl { body, .. } =
            &mut self.codebase.items[id].kind
        {
            *body = members;
        }
        Ok(())
    }
}
