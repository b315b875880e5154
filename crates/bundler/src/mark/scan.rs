//! Keeps what a kept item names.

use super::variables::{self, Name};
use super::{Marker, conditions};
use crate::model::{ItemId, ItemKind, ModuleId};
use crate::refusal::Refusal;
use crate::resolve::{Found, Head, Target, Want};
use crate::syntax::attributes::{self, Attributes};
use crate::syntax::imports::{Import, Path};
use crate::syntax::references::{self, Reference, Usage};
use crate::syntax::{Kind, Source, Span, is_primitive};
use std::collections::HashSet;

/// What the blocks of one item declare, taken to hold for all of it.
#[derive(Default)]
pub struct Locals {
    imports: Vec<Import>,
    pub macros: HashSet<String>,
}

/// A stretch of an item's code, or of what a macro makes there.
#[derive(Clone, Copy)]
pub struct Code<'a> {
    pub item: ItemId,
    pub module: ModuleId,
    pub source: &'a Source,
    /// The macro whose definition this is, if it is read without being expanded.
    pub definition: Option<ItemId>,
    /// How many expansions are around it.
    pub depth: usize,
    /// The variables that are in force there.
    pub variables: &'a [Name<'a>],
}

impl Marker<'_> {
    pub(super) fn scan_item(&mut self, id: ItemId) {
        let (program, item) = (self.program, &self.program.items[id]);
        let (module, source, shape) = (item.module, program.source(id), &item.shape);
        let code = Code { item: id, module, source, definition: None, depth: 0, variables: &[] };
        match &item.kind {
            ItemKind::Import(import) => {
                let found = self.resolver.import(id);
                if !found.iter().all(|found| self.resolver.is_procedural(found)) {
                    self.keep_named_crate(module, &import.path);
                }
                found.iter().for_each(|found| self.keep_found(found));
                // Its type is then named without its own name.
                if let Some(last) = import.path.segments.last().filter(|_| import.rename.is_some())
                {
                    self.mention(module, last);
                }
            }
            ItemKind::Trait { .. } | ItemKind::Impl { .. } => {
                self.scan(code, shape.span.start..shape.brace(source).unwrap_or(shape.span.end));
                // Its own trait is in scope in an `impl`.
                let own = conditions::traits(self.resolver, id).into_iter().map(Target::Item);
                self.bring_into_scope(module, own.map(Found::new).collect());
            }
            ItemKind::Member => {
                // An `impl` may define only what its trait still has.
                if let Some(block) = item.block {
                    let declared = conditions::declarations(self.resolver, block, &item.name);
                    declared.into_iter().for_each(|member| self.keep(member));
                }
                self.scan(code, shape.span.clone());
            }
            ItemKind::Opaque => {
                let says =
                    |at: usize, words: [&str; 2]| [source.at(at), source.at(at + 2)] == words;
                if shape.span.clone().any(|at| says(at, ["mod", ";"])) {
                    self.refuse(program.owner(id), Refusal::HiddenModule);
                } else if shape.attributes().any(|at| says(at, ["link", "name"])) {
                    self.refuse(program.owner(id), Refusal::NativeCode);
                }
                self.scan(code, shape.span.clone())
            }
            ItemKind::Value | ItemKind::Type { .. } | ItemKind::Alias | ItemKind::Statement => {
                self.scan(code, shape.span.clone())
            }
            ItemKind::Module(_) => {
                let is_path = |at: usize| source.at(at) == "path" && source.before(at) == ",";
                let options = &program.crate_of(module).options;
                if Attributes::new(source, shape.attributes(), options).find("path").is_none()
                    && shape
                        .attributes()
                        .any(|at| is_path(at) && attributes::may_hold(source, at, options))
                {
                    self.refuse(program.owner(id), Refusal::ConditionalPath);
                }
            }
            ItemKind::Call(call) if !call.is_written_out => self.keep_called(code, call),
            _ => {}
        }
    }

    fn keep_member(&mut self, id: ItemId, name: &str) {
        let (program, name) = (self.program, name.trim_start_matches("r#"));
        let members = program.members(id).iter().copied();
        members
            .filter(|&member| program.items[member].name == name)
            .for_each(|member| self.keep(member));
    }

    pub(super) fn scan(&mut self, code: Code, span: Span) {
        let (program, module) = (self.program, code.module);
        let mut references =
            references::find(code.source, span.clone(), &program.crate_of(module).options);
        if let Some(definition) = code.definition {
            references.iter_mut().for_each(|one| one.set_crate(program.owner(definition)));
        }
        self.note_locals(code, span.clone(), &references);
        self.mention_rare_types(code, span.clone());
        self.loosen_splices(code, span.clone());
        let variables = variables::find(code.source, span);
        self.traits.entry(module).or_insert_with(|| self.resolver.possible_traits(module, None));

        // The arguments of a call that is expanded count only where the expansion puts them.
        let mut expanded_until = 0;
        for reference in &references {
            match reference {
                Reference::Member(name) => self.mention(module, name),
                Reference::Defined(name, at) if !self.is_own_name(code, *at) => {
                    self.mention(module, name)
                }
                Reference::Defined(..) => {}
                Reference::Import(import) => self.follow_import(code, import),
                Reference::Path { span, .. } if span.start < expanded_until => {}
                Reference::Path { path, span, usage } => {
                    let own = variables.iter().filter(|(_, scope)| scope.contains(&span.start));
                    let variables: Vec<Name> =
                        own.map(|(name, _)| name).chain(code.variables).copied().collect();
                    let code = Code { variables: &variables, ..code };
                    let is_local = span.len() == 1
                        && !path.head().starts_with(char::is_uppercase)
                        && (variables.contains(&variables::name_at(code.source, span.start))
                            || (*usage == Usage::Plain && code.source.at(span.end) == ":"));
                    if matches!(usage, Usage::Plain | Usage::Argument) && !is_local {
                        self.follow_path(code, path, span.end);
                    }
                    if *usage != Usage::Plain && self.follow_macro(code, path, span.end, *usage) {
                        expanded_until = code.source.after(span.end + 1);
                    }
                    self.keep_named_crate(module, path);
                    self.provide_head(module, path);
                }
            }
        }
    }

    fn mention_rare_types(&mut self, code: Code, span: Span) {
        for at in span {
            let (kind, text) = (code.source.kind(at), code.source.at(at));
            let is_number = kind == Kind::Literal
                && text.starts_with(char::is_numeric)
                && code.source.before(at) != ".";
            let is_float = is_number
                && !text.starts_with("0x")
                && (text.contains(['.', 'f']) || text.contains('e') && !text.contains("size"));
            if is_float
                || (kind == Kind::Word && (text.ends_with("_f32") || text.ends_with("_f64")))
            {
                ["f32", "f64"].iter().for_each(|name| self.mention(code.module, name));
            } else if kind == Kind::Word && conditions::is_rare(text) {
                self.mention(code.module, text);
            }
        }
    }

    fn is_own_name(&self, code: Code, position: usize) -> bool {
        code.depth == 0 && position == self.program.items[code.item].shape.keyword + 1
    }

    fn note_locals(&mut self, code: Code, span: Span, references: &[Reference]) {
        let (program, source) = (self.program, code.source);
        let mut imports: Vec<Import> =
            references::imports(references).into_iter().cloned().collect();
        // The statements of a `const _` around it.
        let is_scope = |&id: &ItemId| matches!(program.items[id].kind, ItemKind::Scope { .. });
        let around = program.ancestors(code.item).filter(|id| code.depth == 0 && is_scope(id));
        for scope in around {
            let imports_of = |&id: &ItemId| {
                let (source, shape) = (program.source(id), &program.items[id].shape);
                let is_import = matches!(source.at(shape.keyword), "use" | "crate");
                let span = if is_import { shape.span.clone() } else { 0..0 };
                let references =
                    references::find(source, span, &program.crate_of(code.module).options);
                references::imports(&references).into_iter().cloned().collect::<Vec<_>>()
            };
            let own = self.scopes.entry(scope);
            imports.extend_from_slice(
                own.or_insert_with(|| program.members(scope).iter().flat_map(imports_of).collect()),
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
        let macros = span.filter(|&at| source.at(at) == "macro_rules" && source.at(at + 1) == "!");
        locals.macros.extend(macros.map(|at| source.at(at + 2).to_string()));
        // What a macro declares holds for the code after its call too.
        if code.depth > 0 && known != (locals.imports.len(), locals.macros.len()) {
            self.pending.push_back(code.item);
        }
    }

    /// In a macro that is not expanded, `x.$name` and `path::$name` may be any word that the item
    /// has, and `$path::name` may be any item of that name.
    fn loosen_splices(&mut self, code: Code, span: Span) {
        let (source, own) = (code.source, self.program.source(code.item));
        let is_variable =
            |at: usize| source.kind(at) == Kind::Variable && !source.at(at).starts_with("$crate");
        if !span.clone().any(is_variable) {
            return;
        }
        let mut words = Vec::new();
        if span.clone().any(|at| is_variable(at) && matches!(source.before(at), "." | "::")) {
            words.extend(self.program.items[code.item].shape.span.clone().map(|at| own.at(at)));
            words
                .extend(span.clone().filter(|_| code.definition.is_none()).map(|at| source.at(at)));
        }
        let is_path = span.clone().any(|at| is_variable(at) && source.before(at) == "::");
        for word in words {
            self.mention(code.module, word);
            self.loose.extend(is_path.then(|| word.to_string()));
        }
        let follows_splice = |&at: &usize| {
            source.before(at) == "::"
                && (is_variable(at - 2) || matches!(source.at(at - 2), "+" | "*"))
        };
        self.loose.extend(span.filter(follows_splice).map(|at| source.at(at).to_string()));
    }

    /// A path into a crate uses it even if it leads to nothing in sight, so that the compiler
    /// complains of the true cause and not of a missing crate.
    pub(super) fn keep_named_crate(&mut self, module: ModuleId, path: &Path) {
        if path.segments.len() > 1
            && let Head::Crate(id) = self.resolver.head(module, path.head(), path.is_global)
        {
            self.keep_crate(id);
        }
    }

    /// Every meaning that a path may have: as it stands, and through each import in a block.
    pub(super) fn meanings(&self, code: Code, path: &Path, want: Want) -> Vec<Found> {
        let imports = self.locals.get(&code.item).into_iter().flat_map(|locals| &locals.imports);
        let paths = self.resolver.through_imports(code.module, path, &imports.collect::<Vec<_>>());
        let resolve = |(index, path): (usize, &Path)| {
            let mut found = self.resolver.path(code.module, path, want);
            // A name need not come from a glob, so it is no sign that a refused crate is used.
            found.retain(|found| index == 0 || !matches!(found.target, Target::Refused(_)));
            found
        };
        paths.iter().enumerate().flat_map(resolve).collect()
    }

    fn follow_import(&mut self, code: Code, import: &Import) {
        let module = code.module;
        let is_global = import.path.is_global || self.program.crate_of(module).edition == 2015;
        let want = if import.is_glob { Want::Scope } else { Want::Anything };
        let meanings = self.meanings(code, &Path { is_global, ..import.path.clone() }, want);
        if !meanings.iter().any(|found| self.resolver.is_procedural(found)) {
            self.keep_named_crate(module, &import.path);
        }
        for found in meanings {
            self.keep_found(&found);
            let traits = match found.target {
                Target::Module(source) if import.is_glob => {
                    self.resolver.possible_traits(source, Some(module))
                }
                _ => vec![found],
            };
            self.bring_into_scope(module, traits);
        }
    }

    fn bring_into_scope(&mut self, module: ModuleId, traits: Vec<Found>) {
        let known = self.traits.entry(module).or_default();
        for found in traits {
            if !known.contains(&found) {
                known.push(found);
            }
        }
    }

    fn follow_path(&mut self, code: Code, path: &Path, end: usize) {
        let found = self.meanings(code, path, Want::TypeOrValue);
        let last = path.segments.last().map_or("", String::as_str);
        if path.segments.len() > 1 {
            self.mention_through(code.module, path, &found);
        }
        let is_implemented = matches!(self.program.items[code.item].kind, ItemKind::Impl { .. })
            && code.source.at(end) == "for";
        for found in found {
            self.keep_found(&found);
            match found.target {
                Target::Item(item) if found.beyond > 0 => self.keep_member(item, last),
                Target::Item(item) if !is_implemented => drop(self.bounds.insert(item)),
                _ => {}
            }
        }
    }

    /// Notes the last name of a longer path, for the types that the rest of it may stand for.
    fn mention_through(&mut self, module: ModuleId, path: &Path, found: &[Found]) {
        const STANDARD: &str =
            "Box Option Result String Vec Default From Into IntoIterator Iterator Clone";
        let name = path.segments[path.segments.len() - 1].trim_start_matches("r#");
        if found.is_empty() {
            let is_standard =
                is_primitive(path.head()) || STANDARD.split(' ').any(|word| word == path.head());
            return if is_standard {
                self.mention_in_scope(module, name)
            } else {
                self.mention(module, name)
            };
        }
        for found in found.iter().filter(|found| found.beyond > 0) {
            match found.target {
                Target::Item(item) if found.beyond == 1 => match self.program.items[item].kind {
                    ItemKind::Trait { .. }
                        if self
                            .program
                            .members(item)
                            .iter()
                            .any(|&id| self.program.items[id].name == name) => {}
                    ItemKind::Type { .. } => {
                        self.associated.entry((item, name.to_string())).or_insert(self.cause);
                        self.mention_in_scope(module, name);
                    }
                    _ => self.mention(module, name),
                },
                // An import that leads to nothing in sight is taken for the standard library's too.
                Target::Standard if found.via.iter().all(|&import| self.is_standard(import)) => {
                    self.mention_in_scope(module, name)
                }
                _ => self.mention(module, name),
            }
        }
    }

    fn is_standard(&self, import: ItemId) -> bool {
        let (program, item) = (self.program, &self.program.items[import]);
        let names = &program.crate_of(item.module).standard_names;
        matches!(&item.kind, ItemKind::Import(import) if names.contains(import.path.head()))
    }

    pub(super) fn mention(&mut self, module: ModuleId, name: &str) {
        let name = name.trim_start_matches("r#");
        self.general_mentions.entry(name.to_string()).or_insert(self.cause);
        self.mention_in_scope(module, name);
    }

    /// Such a mention can be of a trait's method only if the trait is in scope.
    fn mention_in_scope(&mut self, module: ModuleId, name: &str) {
        let modules = self.mentions.entry(name.to_string()).or_default();
        if let std::collections::btree_map::Entry::Vacant(entry) = modules.entry(module) {
            entry.insert(self.cause);
            self.provide_prelude_trait(module, name);
        }
    }
}
