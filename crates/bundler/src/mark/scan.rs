//! Keeps what a kept item names.

use super::variables::{self, Name};
use super::{Marker, impls};
use crate::model::{ItemId, ItemKind, ModuleId};
use crate::refusal::Refusal;
use crate::resolve::{Found, Head, Namespace, Target};
use crate::syntax::attributes::{self, Attributes};
use crate::syntax::imports::{Import, Path};
use crate::syntax::references::{self, Reference, Usage};
use crate::syntax::{Source, Span};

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
        let (codebase, item) = (self.codebase, &self.codebase.items[id]);
        let (module, source, shape) = (item.module, codebase.source(id), &item.shape);
        let code = Code { item: id, module, source, definition: None, depth: 0, variables: &[] };
        match &item.kind {
            ItemKind::Import(import) => {
                let found = self.resolver.import(id);
                if !found.iter().all(|found| self.resolver.is_procedural(found)) {
                    self.keep_named_crate(module, &import.path);
                }
                found.iter().for_each(|found| self.keep_found(found));
                // Code may now use the type by its new name alone, so the old name counts as
                // mentioned.
                if let Some(last) = import.path.segments.last().filter(|_| import.rename.is_some())
                {
                    self.mention(module, last);
                }
            }
            ItemKind::Trait { .. } | ItemKind::Impl { .. } => {
                self.scan(code, shape.span.start..shape.brace(source).unwrap_or(shape.span.end));
                // Its own trait is in scope in an `impl`.
                let own = impls::traits(self.resolver, id).into_iter().map(Target::Item);
                self.bring_into_scope(module, own.map(Found::new).collect());
            }
            ItemKind::Member => {
                // An `impl` may define only what its trait still has.
                if let Some(block) = item.block {
                    let declared = impls::declarations(self.resolver, block, &item.name);
                    declared.into_iter().for_each(|member| self.keep(member));
                }
                self.scan(code, shape.span.clone());
            }
            ItemKind::Opaque => {
                let says =
                    |at: usize, words: [&str; 2]| [source.at(at), source.at(at + 2)] == words;
                if shape.span.clone().any(|at| says(at, ["mod", ";"])) {
                    self.refuse(codebase.owner(id), Refusal::HiddenModule);
                } else if shape.attributes().any(|at| says(at, ["link", "name"])) {
                    self.refuse(codebase.owner(id), Refusal::NativeCode);
                }
                self.scan(code, shape.span.clone())
            }
            ItemKind::Value | ItemKind::Type { .. } | ItemKind::Alias | ItemKind::Statement => {
                self.scan(code, shape.span.clone())
            }
            ItemKind::Module(_) => {
                let is_path = |at: usize| source.at(at) == "path" && source.before(at) == ",";
                let options = &codebase.crate_of(module).options;
                if Attributes::new(source, shape.attributes(), options).find("path").is_none()
                    && shape
                        .attributes()
                        .any(|at| is_path(at) && attributes::may_hold(source, at, options))
                {
                    self.refuse(codebase.owner(id), Refusal::ConditionalPath);
                }
            }
            ItemKind::Call(call) if !call.is_written_out => self.keep_called(code, call),
            _ => {}
        }
    }

    fn keep_member(&mut self, id: ItemId, name: &str) {
        let (codebase, name) = (self.codebase, name.trim_start_matches("r#"));
        let members = codebase.members(id).iter().copied();
        members
            .filter(|&member| codebase.items[member].name == name)
            .for_each(|member| self.keep(member));
    }

    pub(super) fn scan(&mut self, code: Code, span: Span) {
        let (codebase, module) = (self.codebase, code.module);
        let mut references =
            references::find(code.source, span.clone(), &codebase.crate_of(module).options);
        if let Some(definition) = code.definition {
            references.iter_mut().for_each(|one| one.set_crate(codebase.owner(definition)));
        }
        self.note_locals(code, span.clone(), &references);
        self.mention_rare_types(code, span.clone());
        self.keep_spliced_names(code, span.clone());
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

    fn is_own_name(&self, code: Code, position: usize) -> bool {
        code.depth == 0 && position == self.codebase.items[code.item].shape.keyword + 1
    }

    /// Keeps the crate that a path starts with, even if the rest of the path cannot be resolved.
    /// The compiler then reports the misspelt name, and not a missing crate.
    pub(super) fn keep_named_crate(&mut self, module: ModuleId, path: &Path) {
        if path.segments.len() > 1
            && let Head::Crate(id) = self.resolver.head(module, path.head(), path.is_global)
        {
            self.keep_crate(id);
        }
    }

    fn follow_import(&mut self, code: Code, import: &Import) {
        let module = code.module;
        let is_global = import.path.is_global || self.codebase.crate_of(module).edition == 2015;
        let namespace = if import.is_glob { Namespace::Scope } else { Namespace::Anything };
        let meanings = self.meanings(code, &Path { is_global, ..import.path.clone() }, namespace);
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
        // An import that a macro starts with its argument cannot be edited, so the crate that it
        // names has to be in scope.
        let trace = |at: usize| code.source.trace(at);
        let (head, keyword) = (trace(import.head.start), trace(import.keyword));
        if head.is_argument && head.template != keyword.template {
            self.provide_crate(module, import.path.head());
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
        let found = self.meanings(code, path, Namespace::TypeOrValue);
        let last = path.segments.last().map_or("", String::as_str);
        if path.segments.len() > 1 {
            self.mention_through(code.module, path, &found);
        }
        let is_implemented = matches!(self.codebase.items[code.item].kind, ItemKind::Impl { .. })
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
}
