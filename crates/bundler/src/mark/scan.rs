//! Keeps what a kept item names.

use super::Marker;
use crate::model::{CrateId, ItemId, ItemKind, ModuleId, Program, USER};
use crate::resolve::{Found, Head, Target, Want};
use crate::syntax::imports::{Import, Path};
use crate::syntax::references::{self, Reference, Usage};
use crate::syntax::{Kind, Span};

/// The traits that edition 2021 added to the prelude: module, name and method.
const PRELUDE_2021: [(&str, &str, &str); 3] = [
    ("convert", "TryFrom", "try_from"),
    ("convert", "TryInto", "try_into"),
    ("iter", "FromIterator", "from_iter"),
];

/// Where names are looked up. For a macro's body that is where the macro is called.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Scope {
    module: ModuleId,
    last_macro: Option<ItemId>,
}

/// A stretch of one item's code.
struct Code<'a> {
    item: ItemId,
    scope: Scope,
    /// The imports in its blocks, taken to hold for all of it.
    imports: Vec<&'a Import>,
}

fn as_macro(program: &Program, found: &Found) -> Option<ItemId> {
    let Target::Item(item) = found.target else { return None };
    matches!(program.items[item].kind, ItemKind::Macro { .. }).then_some(item)
}

impl Marker<'_> {
    pub(super) fn scan_item(&mut self, id: ItemId) {
        let item = &self.program.items[id];
        let scope = Scope { module: item.module, last_macro: item.last_macro };
        match &item.kind {
            ItemKind::Import(import) => {
                self.keep_named_crate(item.module, &import.path);
                self.resolver.import(id).iter().for_each(|found| self.keep_found(found))
            }
            ItemKind::Trait { members } | ItemKind::Impl { members, .. } => {
                let header_end =
                    item.shape.brace(self.program.source(id)).unwrap_or(item.shape.span.end);
                self.scan(id, item.shape.span.start..header_end, scope);
                for &member in members {
                    if self.program.is_required(member) {
                        self.keep(member);
                    }
                }
                self.keep_overridden(id, members);
            }
            ItemKind::Member { parent, .. } => {
                self.keep(*parent);
                self.scan(id, item.shape.span.clone(), scope);
            }
            ItemKind::Value | ItemKind::Type { .. } | ItemKind::Alias | ItemKind::Call => {
                self.scan(id, item.shape.span.clone(), scope)
            }
            ItemKind::Module(_)
            | ItemKind::Macro { .. }
            | ItemKind::Include(_)
            | ItemKind::Disabled => {}
        }
    }

    /// An `impl` may define only what its trait still has.
    fn keep_overridden(&mut self, id: ItemId, members: &[ItemId]) {
        for subject in super::conditions::subjects(self.resolver, id).into_iter().flatten() {
            for &member in members {
                self.keep_member(subject, &self.program.items[member].name);
            }
        }
    }

    pub(super) fn keep_member(&mut self, id: ItemId, name: &str) {
        if let ItemKind::Trait { members } = &self.program.items[id].kind {
            members
                .iter()
                .filter(|&&member| self.program.items[member].name == name)
                .for_each(|&member| self.keep(member));
        }
    }

    fn scan(&mut self, item: ItemId, span: Span, scope: Scope) {
        let options = &self.program.crates[self.program.owner(item)].options;
        let references = references::find(self.program.source(item), span, options);
        let imports = references.iter().filter_map(|reference| match reference {
            Reference::Import(import) => Some(import),
            _ => None,
        });
        let code = Code { item, scope, imports: imports.collect() };
        self.traits
            .entry(scope.module)
            .or_insert_with(|| self.resolver.possible_traits(scope.module, None));
        for reference in &references {
            match reference {
                Reference::Member(name) => self.mention(scope.module, name),
                Reference::Import(import) => {
                    self.keep_named_crate(scope.module, &import.path);
                    self.follow_import(&code, import);
                }
                Reference::Path { path, span, usage } => {
                    if *usage != Usage::Macro {
                        self.follow_path(&code, path, span.end);
                    }
                    if *usage != Usage::Plain {
                        self.follow_macro(&code, path, span.end);
                    }
                    self.keep_named_crate(scope.module, path);
                    self.provide_head(scope.module, path);
                }
            }
        }
    }

    /// A path into a crate uses it even if it leads to nothing in sight, so that the compiler
    /// complains of the true cause and not of a missing crate.
    fn keep_named_crate(&mut self, module: ModuleId, path: &Path) {
        if path.segments.len() > 1
            && let Head::Crate(id) = self.resolver.head(module, path.head(), path.is_global)
        {
            self.keep_module(self.program.crates[id].root);
        }
    }

    /// Every meaning that a path may have: as it stands, and through each import in a block.
    fn meanings(&self, code: &Code, path: &Path, want: Want) -> Vec<Found> {
        let mut paths = vec![path.clone()];
        for import in code.imports.iter().rev() {
            for index in 0..paths.len().min(64) {
                let path: &Path = &paths[index];
                if !path.is_global && (import.is_glob || import.name() == path.head()) {
                    let rest = &path.segments[usize::from(!import.is_glob)..];
                    let is_global = import.path.is_global
                        || self.program.crate_of(code.scope.module).is_edition_2015;
                    paths
                        .push(Path { is_global, segments: [&import.path.segments, rest].concat() });
                }
            }
        }
        let home = self.program.items[code.item].module;
        let resolve = |(index, path): (usize, &Path)| {
            let mut found = self.resolver.path(
                if path.head() == "$crate" { home } else { code.scope.module },
                path,
                want,
            );
            if path.head() == "crate" && home != code.scope.module {
                found.extend(self.resolver.path(home, path, want));
            }
            // A name need not come from a glob, so it is no sign that a refused crate is used.
            found.retain(|found| index == 0 || !matches!(found.target, Target::Refused(_)));
            found
        };
        paths.iter().enumerate().flat_map(resolve).collect()
    }

    fn follow_import(&mut self, code: &Code, import: &Import) {
        let module = code.scope.module;
        let is_global = import.path.is_global
            || self.program.crates[self.program.owner(code.item)].is_edition_2015;
        let want = if import.is_glob { Want::Scope } else { Want::Anything };
        for found in self.meanings(code, &Path { is_global, ..import.path.clone() }, want) {
            self.keep_found(&found);
            let traits = match found.target {
                Target::Module(source) if import.is_glob => {
                    self.resolver.possible_traits(source, Some(module))
                }
                _ => vec![found],
            };
            self.traits.entry(module).or_default().extend(traits);
        }
    }

    fn follow_path(&mut self, code: &Code, path: &Path, end: usize) {
        let found = self.meanings(code, path, Want::TypeOrValue);
        let last = path.segments.last().map_or("", String::as_str);
        if path.segments.len() > 1 && found.iter().all(|found| found.beyond > 0) {
            self.mention(code.scope.module, last);
        }
        let is_implemented = matches!(self.program.items[code.item].kind, ItemKind::Impl { .. })
            && self.program.source(code.item).at(end) == "for";
        for found in found {
            self.keep_found(&found);
            match found.target {
                Target::Item(item) if found.beyond > 0 => self.keep_member(item, last),
                Target::Item(item) if !is_implemented => drop(self.bounds.insert(item)),
                _ => {}
            }
        }
    }

    fn follow_macro(&mut self, code: &Code, path: &Path, end: usize) {
        let found = match &path.segments[..] {
            [_] => self.bare_macro(code, path),
            _ => self.meanings(code, path, Want::Macro),
        };
        for found in found {
            self.keep_found(&found);
            if let Some(item) = as_macro(self.program, &found)
                && self.is_kept(item)
            {
                self.expand(code, item, end + 1);
            }
        }
    }

    /// The meanings of a macro's bare name. Textual scope and `#[macro_use]` do not survive the
    /// renaming of shared macros, so those get an import.
    fn bare_macro(&mut self, code: &Code, path: &Path) -> Vec<Found> {
        let Scope { module, last_macro } = code.scope;
        let (program, resolver, name) = (self.program, self.resolver, path.head());
        let exported = |library: CrateId| {
            resolver.lookup(program.crates[library].root, name, Want::Macro, false)
        };
        let has_macro =
            |found: &[Found]| found.iter().any(|found| as_macro(program, found).is_some());
        if matches!(name, "write" | "writeln") {
            self.mention(module, "write_fmt");
        }

        let mut found = match program.items[code.item].kind {
            ItemKind::Macro { is_local_inner: true, .. } => exported(program.owner(code.item)),
            _ => self.meanings(code, path, Want::Macro),
        };
        let textual = program.textual_macros(last_macro, name);
        match textual.first() {
            _ if has_macro(&found) => {}
            Some(&nearest) => {
                let is_shared =
                    matches!(program.items[nearest].kind, ItemKind::Macro { is_shared: true, .. });
                if is_shared && program.owner(nearest) != USER {
                    self.provide(
                        module,
                        format!("crate::{} as {name}", program.shared_name(nearest)),
                    );
                }
            }
            None => {
                let mut libraries = program.crate_of(module).macro_uses.iter().rev();
                if let Some(&library) = libraries.find(|&&library| has_macro(&exported(library))) {
                    self.provide(module, format!("{}::{name}", program.crate_path(library)));
                    found.extend(exported(library));
                }
            }
        }
        found.extend(textual.into_iter().map(Target::Item).map(Found::new));
        found
    }

    fn expand(&mut self, code: &Code, definition: ItemId, arguments: usize) {
        let (source, shape) =
            (self.program.source(definition), &self.program.items[definition].shape);
        let body = shape.keyword + 3..shape.span.end;
        let takes_method = body
            .clone()
            .any(|at| source.kind(at) == Kind::Variable && matches!(source.before(at), "." | "::"));
        if takes_method {
            let caller = self.program.source(code.item);
            caller.inside(arguments).for_each(|at| self.mention(code.scope.module, caller.at(at)));
        }
        if self.expanded.insert((definition, code.scope)) {
            self.scan(definition, body, code.scope);
        }
    }

    fn mention(&mut self, module: ModuleId, name: &str) {
        let name = name.trim_start_matches("r#");
        if self.mentions.entry(name.to_string()).or_default().insert(module) {
            self.provide_prelude_trait(module, name);
        }
    }

    fn provide(&mut self, module: ModuleId, import: String) {
        self.marks.preludes.entry(module).or_default().insert(import);
    }

    /// A crate could be named from anywhere, but its module in the bundle has to be imported.
    fn provide_head(&mut self, module: ModuleId, path: &Path) {
        let (program, name) = (self.program, path.head());
        self.provide_prelude_trait(module, name);
        if path.is_global || path.segments.len() == 1 {
            return;
        }
        match self.resolver.head(module, name, false) {
            Head::Crate(id) => {
                let library = &program.crates[id];
                let has_same_name =
                    name == if library.is_provided { &library.name } else { &library.alias };
                if !has_same_name {
                    self.provide(module, format!("{} as {name}", program.crate_path(id)));
                } else if !library.is_provided && module != program.crates[USER].root {
                    self.provide(module, program.crate_path(id));
                }
            }
            Head::Standard if !matches!(name, "std" | "core") => {
                self.provide(module, format!("std as {name}"))
            }
            _ => {}
        }
    }

    fn provide_prelude_trait(&mut self, module: ModuleId, word: &str) {
        for (parent, name, method) in PRELUDE_2021 {
            if (word == name || word == method)
                && self.resolver.lookup(module, name, Want::Anything, false).is_empty()
            {
                self.provide(module, format!("std::{parent}::{name}"));
            }
        }
    }
}
