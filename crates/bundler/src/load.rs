//! Reads each crate's files into modules and items, leaving out what `cfg` turns off.

use crate::error::{Error, Result};
use crate::model::{
    Body, Crate, CrateId, FileId, Item, ItemId, ItemKind, Module, ModuleId, Program, USER,
};
use crate::proconio;
use crate::rewrite::constant_string;
use crate::syntax::attributes::{self, Attributes};
use crate::syntax::imports::{self, Import, Path as UsePath};
use crate::syntax::items::{self, ImplHeader, Shape};
use crate::syntax::references::DECLARERS;
use crate::syntax::{Kind, Source, Span};
use std::path::{Path, PathBuf};

/// Only a file that includes itself nests more deeply.
const DEEPEST: usize = 64;

pub fn load(crates: Vec<Crate>) -> Result<Program> {
    let mut program = Program { crates, ..Program::default() };
    for id in 0..program.crates.len() {
        program.crates[id].root = program.modules.len();
        program.modules.push(Module { owner: id, ..Module::default() });
        if program.crates[id].refusal.is_none() {
            Loader { program: &mut program, owner: id, last_macro: None, depth: 0 }.load_root()?;
        }
    }
    choose_aliases(&mut program);
    Ok(program)
}

/// Each library's module takes the library's name, unless the user's root has a use for that name.
fn choose_aliases(program: &mut Program) {
    for id in 1..program.crates.len() {
        let user = &program.crates[USER];
        let is_own_declaration = |&item: &ItemId| {
            let Item { shape, kind, .. } = &program.items[item];
            program.source(item).at(shape.keyword) == "crate"
                && matches!(kind, ItemKind::Import(import) if import.rename.is_none())
        };
        let is_taken = |alias: &String| {
            program.modules[user.root]
                .names
                .get(alias)
                .is_some_and(|items| !items.iter().all(is_own_declaration))
                || user.externs.get(alias).is_some_and(|&other| other != id)
                || program.crates.iter().any(|other| other.alias == *alias)
        };
        let mut alias = program.crates[id].name.clone();
        while is_taken(&alias) {
            alias.push('_');
        }
        program.crates[id].alias = alias;
    }
}

/// Where the files of child modules are looked for.
struct Folders {
    for_name: PathBuf,
    for_path_attribute: PathBuf,
}

impl Folders {
    fn both(folder: &Path) -> Self {
        Folders { for_name: folder.into(), for_path_attribute: folder.into() }
    }
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

fn names_generated_files(source: &Source) -> bool {
    source.all().any(|at| source.at(at) == "\"OUT_DIR\"")
}

struct Loader<'a> {
    program: &'a mut Program,
    owner: CrateId,
    last_macro: Option<ItemId>,
    depth: usize,
}

impl Loader<'_> {
    fn load_root(&mut self) -> Result<()> {
        let Crate { root, root_file, .. } = &self.program.crates[self.owner];
        let (root, folders) = (*root, Folders::both(folder_of(root_file)));
        let first_file = self.program.files.len();
        let mut body = self.load_file(root, Source::read(root_file)?, &folders)?;
        if let Some(stand_ins) = proconio::stand_ins(&self.program.crates[self.owner]) {
            body.items.extend(self.load_file(root, stand_ins?, &folders)?.items);
        }
        self.program.modules[root].body = body;

        let Program { crates, files, .. } = &mut *self.program;
        let owner = &mut crates[self.owner];
        if owner.has_build_script() && files[first_file..].iter().any(names_generated_files) {
            owner.refusal = Some("its build script generates code".to_string());
        }
        Ok(())
    }

    fn load_file(&mut self, module: ModuleId, source: Source, folders: &Folders) -> Result<Body> {
        let span = source.all();
        self.program.files.push(source);
        self.load_body(module, self.program.files.len() - 1, span, folders)
    }

    fn load_body(
        &mut self,
        module: ModuleId,
        file: FileId,
        span: Span,
        folders: &Folders,
    ) -> Result<Body> {
        let source = &self.program.files[file];
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err(Error::DoesNotCompile(format!(
                "{}: modules are circular or over {DEEPEST} deep",
                source.place(span.start)
            )));
        }
        let mut items = Vec::new();
        for shape in items::split(source, span.clone()) {
            items.extend(self.load_item(module, file, shape, folders)?);
        }
        self.depth -= 1;
        Ok(Body { file, span, items })
    }

    fn attributes(&self, file: FileId, span: Span) -> Attributes<'_> {
        Attributes::new(&self.program.files[file], span, &self.program.crates[self.owner].options)
    }

    fn add(&mut self, module: ModuleId, file: FileId, shape: &Shape, kind: ItemKind) -> ItemId {
        let id = self.program.items.len();
        let name = match &kind {
            ItemKind::Import(import) => import.name(),
            _ => shape.name(&self.program.files[file]),
        };
        let (name, root) = (name.to_string(), self.program.crates[self.owner].root);
        let modules = &mut self.program.modules;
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
        self.program.items.push(Item {
            module,
            file,
            shape: shape.clone(),
            name,
            kind,
            last_macro: self.last_macro,
        });
        id
    }

    fn load_item(
        &mut self,
        module: ModuleId,
        file: FileId,
        shape: Shape,
        folders: &Folders,
    ) -> Result<Vec<ItemId>> {
        let (source, attributes) =
            (&self.program.files[file], self.attributes(file, shape.attributes()));
        let kind = match (source.at(shape.keyword), source.at(shape.keyword + 1)) {
            _ if attributes.disable() => ItemKind::Disabled,
            ("mod", _) => return Ok(vec![self.load_module(module, file, &shape, folders)?]),
            ("use", _) => return Ok(self.load_use(module, file, &shape)),
            ("crate", next) if next != "::" => self.extern_crate(module, file, &shape),
            ("trait" | "impl", _) => return Ok(vec![self.load_block(module, file, &shape)]),
            ("macro_rules", "!") => {
                let export = attributes.find("macro_export");
                let is_local_inner = export
                    .clone()
                    .is_some_and(|span| source.slice(span).contains("local_inner_macros"));
                let kind = ItemKind::Macro {
                    is_exported: export.is_some(),
                    is_shared: export.is_some(),
                    is_local_inner,
                };
                self.last_macro = Some(self.add(module, file, &shape, kind));
                return Ok(self.last_macro.into_iter().collect());
            }
            ("include", "!")
                if let Some(name) = constant_string(
                    source,
                    shape.keyword + 3,
                    &self.program.crates[self.owner],
                ) =>
            {
                let included = Source::read(&folder_of(&source.path).join(name))?;
                let folders = Folders::both(folder_of(&included.path));
                ItemKind::Include(self.load_file(module, included, &folders)?)
            }
            (_, "!" | "::") => ItemKind::Call,
            ("fn" | "const" | "static", name) if name != "_" => ItemKind::Value,
            ("struct" | "union", _) => ItemKind::Type { variants: Vec::new() },
            ("enum", _) => {
                let list = shape.brace(source).map_or(0..0, |brace| source.inside(brace));
                let words = source.trees(list).filter(|&at| source.kind(at) == Kind::Word);
                ItemKind::Type { variants: words.map(|at| source.at(at).to_string()).collect() }
            }
            ("type", _) => ItemKind::Alias,
            _ => ItemKind::Call,
        };
        let id = self.add(module, file, &shape, kind);
        if matches!(self.program.items[id].kind, ItemKind::Call) {
            for name in guess_names(self.program, id) {
                self.program.modules[module].guessed_names.entry(name).or_default().push(id);
            }
        }
        Ok(vec![id])
    }

    fn load_module(
        &mut self,
        parent: ModuleId,
        file: FileId,
        shape: &Shape,
        folders: &Folders,
    ) -> Result<ItemId> {
        let (source, attributes) =
            (&self.program.files[file], self.attributes(file, shape.attributes()));
        let path = attributes.find("path").and_then(|span| source.string(span.start + 2));
        let path = path.map(|path| folders.for_path_attribute.join(path));
        let folder = folders.for_name.join(shape.name(source));
        let mut shares_macros = attributes.find("macro_use").is_some();

        let (body_file, span, folders) = if let Some(brace) = shape.brace(source) {
            (file, source.inside(brace), Folders::both(&path.unwrap_or(folder)))
        } else {
            let flat = folder.with_extension("rs");
            let is_flat = path.is_none() && flat.is_file();
            let path = path.unwrap_or_else(|| if is_flat { flat } else { folder.join("mod.rs") });
            if !path.is_file() {
                let name = shape.name(source);
                return Err(Error::DoesNotCompile(format!(
                    "{}: no file for the module `{name}`",
                    source.place(shape.keyword)
                )));
            }
            let (body, beside) = (Source::read(&path)?, folder_of(&path).to_path_buf());
            let span = body.all();
            self.program.files.push(body);
            let for_name = if is_flat { folder } else { beside.clone() };
            (self.program.files.len() - 1, span, Folders { for_name, for_path_attribute: beside })
        };
        let inner = self.attributes(
            body_file,
            span.start..attributes::skip(&self.program.files[body_file], span.start, "!"),
        );
        shares_macros |= inner.find("macro_use").is_some();
        if inner.disable() {
            return Ok(self.add(parent, file, shape, ItemKind::Disabled));
        }

        let (module, outer_macro) = (self.program.modules.len(), self.last_macro);
        let item = self.add(parent, file, shape, ItemKind::Module(module));
        self.program.modules.push(Module {
            owner: self.owner,
            declaration: Some(item),
            ..Module::default()
        });
        self.program.modules[module].body = self.load_body(module, body_file, span, &folders)?;
        if !shares_macros {
            self.last_macro = outer_macro;
        }
        Ok(item)
    }

    fn load_use(&mut self, module: ModuleId, file: FileId, shape: &Shape) -> Vec<ItemId> {
        let mut ids = Vec::new();
        for import in imports::parse(&self.program.files[file], shape.keyword + 1) {
            if let [name] = &import.path.segments[..] {
                for id in self.program.textual_macros(self.last_macro, name) {
                    if let ItemKind::Macro { is_shared, .. } = &mut self.program.items[id].kind {
                        *is_shared = true;
                    }
                }
            }
            ids.push(self.add(module, file, shape, ItemKind::Import(import)));
        }
        ids
    }

    fn extern_crate(&mut self, module: ModuleId, file: FileId, shape: &Shape) -> ItemKind {
        let Some(import) = imports::parse(&self.program.files[file], shape.keyword + 1).pop()
        else {
            return ItemKind::Call;
        };
        if self.owner == USER && import.name() == "std" {
            // The bundle's root has it already.
            return ItemKind::Disabled;
        }
        let uses_macros = self.attributes(file, shape.attributes()).find("macro_use").is_some();
        let owner = &mut self.program.crates[self.owner];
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

    /// A trait or an `impl`, and its members.
    fn load_block(&mut self, module: ModuleId, file: FileId, shape: &Shape) -> ItemId {
        let source = &self.program.files[file];
        let is_trait = source.at(shape.keyword) == "trait";
        let is_inherent = !is_trait && !ImplHeader::at(source, shape.keyword).has_trait;
        let mut shapes = shape
            .brace(source)
            .map(|brace| items::split(source, source.inside(brace)))
            .unwrap_or_default();
        shapes.retain(|member| !self.attributes(file, member.attributes()).disable());

        let parent = self.program.items.len();
        let members = (parent + 1..=parent + shapes.len()).collect();
        self.add(
            module,
            file,
            shape,
            if is_trait {
                ItemKind::Trait { members }
            } else {
                ItemKind::Impl { members, is_inherent }
            },
        );
        for member in shapes {
            let source = &self.program.files[file];
            let is_method = source.at(member.keyword) == "fn" && member.brace(source).is_some();
            self.add(
                module,
                file,
                &member,
                ItemKind::Member { parent, is_optional: is_method && (is_trait || is_inherent) },
            );
        }
        parent
    }
}

/// The names that a macro call may define, judged by its arguments and its definition.
fn guess_names(program: &Program, call: ItemId) -> Vec<String> {
    let (mut names, mut takes_names) = (Vec::new(), false);
    for (source, span) in program.call_texts(call) {
        for at in items::item_level(source, span) {
            if source.at(at) == "use" {
                names.extend(
                    imports::parse(source, at + 1).iter().map(|import| import.name().into()),
                );
            } else if DECLARERS.contains(&source.at(at)) {
                let name =
                    source.at(at + 1 + usize::from(matches!(source.at(at + 1), "mut" | "ref")));
                takes_names |= name.starts_with('$');
                names.push(name.to_string());
            }
        }
    }
    let (source, shape) = (program.source(call), &program.items[call].shape);
    let is_foreign =
        program.textual_macros(program.items[call].last_macro, source.at(shape.keyword)).is_empty();
    if takes_names || is_foreign {
        // A single small letter is far more often a local variable.
        let is_name = |word: &&str| word.len() > 1 || word.starts_with(char::is_uppercase);
        let words = (shape.keyword + 2..shape.span.end).filter(|&at| source.kind(at) == Kind::Word);
        names.extend(words.map(|at| source.at(at)).filter(is_name).map(String::from));
    }
    names.sort();
    names.dedup();
    names
}
