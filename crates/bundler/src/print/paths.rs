//! The edits that make paths, imports and visibilities mean in the bundle what they meant in a crate.

use super::names::{crate_path, shared_name};
use super::rewrite::Rewriter;
use crate::model::{ItemKind, USER};
use crate::resolve::{Head, Namespace};
use crate::syntax::edit::Edit;
use crate::syntax::imports::{self, Import, Path};
use crate::syntax::items::Shape;
use crate::syntax::references::Usage;
use crate::syntax::{Span, macros};

impl Rewriter<'_> {
    fn own_path(&self) -> String {
        crate_path(self.resolver.codebase, self.resolver.codebase.modules[self.module].owner)
    }

    fn is_exported_macro(&self) -> bool {
        matches!(self.kind(), Some(ItemKind::Macro { is_exported: true, .. }))
    }

    /// Narrows a library's `pub(crate)` to its own module. Otherwise it would mean the whole
    /// bundle, and could change which method a call picks.
    pub(super) fn edit_visibility(&self, position: usize) -> Option<Edit> {
        let (codebase, span) = (self.resolver.codebase, position..position + 4);
        let words = span.clone().map(|at| self.source.at(at));
        if self.is_user || !words.eq(["pub", "(", "crate", ")"]) || self.source.at(span.end) == "]"
        {
            return None;
        }
        // Inside a macro or a nested module, the item's own module is not known.
        let is_in_place =
            !matches!(self.kind()?, ItemKind::Macro { .. } | ItemKind::Call(_) | ItemKind::Opaque)
                && !(codebase.items[self.item?].shape.keyword..position)
                    .any(|at| self.source.at(at) == "mod");
        let text = match codebase.parent(self.module) {
            _ if self.is_exported_macro() => match self.only_caller()? {
                USER => return None,
                caller => format!("pub(in {})", crate_path(codebase, caller)),
            },
            None if is_in_place => return Some(Edit::delete_with_blanks(self.source, span)),
            Some(parent) if is_in_place && parent == self.owner.root => "pub(super)".to_string(),
            _ => format!("pub(in {})", self.own_path()),
        };
        Some(Edit::replace(self.source, span, text))
    }

    fn only_caller(&self) -> Option<usize> {
        let callers = &self.context.marks.macros.get(&self.item?)?.callers;
        callers.first().copied().filter(|_| callers.len() == 1)
    }

    /// The libraries follow the user's code, so its macros would hide those of the same name.
    fn unhide_macro(&self, path: &Path) -> Option<String> {
        let (codebase, name) = (self.resolver.codebase, path.head());
        codebase
            .textual_macros(codebase.modules[codebase.crates[USER].root].last_macro, name)
            .first()?;
        let item = &codebase.items[self.item?];
        let is_local = (item.shape.keyword + 1..item.shape.span.end)
            .any(|at| self.source.at(at) == "macro_rules" && self.source.at(at + 2) == name);
        if is_local || (self.is_exported_macro() && self.only_caller() == Some(USER)) {
            return None;
        }
        let in_macro = matches!(item.kind, ItemKind::Macro { .. });
        let last_macro = if in_macro && item.name == name { self.item } else { item.last_macro };
        let found = self.resolver.macros(self.module, last_macro, path);
        match self.resolver.definitions(&found).first() {
            Some(&id)
                if matches!(codebase.items[id].kind, ItemKind::Macro { is_shared: true, .. }) =>
            {
                Some(format!("crate::{}", shared_name(codebase, id)))
            }
            Some(_) => None,
            None if found.is_empty() => Some(format!("::std::{name}")),
            None => Some(format!("self::{name}")),
        }
    }

    pub(super) fn edit_path(&self, path: &Path, span: Span, usage: Usage) -> Option<Edit> {
        let head = path.head();
        let is_local_inner =
            matches!(self.kind(), Some(ItemKind::Macro { is_local_inner: true, .. }));
        let is_exported =
            || !self.resolver.lookup(self.owner.root, head, Namespace::Macro, false).is_empty();
        let text = match head {
            _ if path.is_global => self.global_head(head)?,
            "crate" if path.segments.len() == 1 => return None,
            "crate" | "$crate" => self.crate_head(path)?,
            _ if let Some(id) = macros::crate_number(head) => {
                crate_path(self.resolver.codebase, id)
            }
            _ if is_local_inner
                && !self.is_user
                && usage == Usage::Macro
                && path.segments.len() == 1
                && is_exported() =>
            {
                format!("{}::{head}", self.own_path())
            }
            _ if usage == Usage::Macro && !self.is_user && path.segments.len() == 1 => {
                self.unhide_macro(path)?
            }
            _ => return None,
        };
        Some(Edit::replace(
            self.source,
            span.start..span.start + 1 + usize::from(path.is_global),
            text,
        ))
    }

    fn crate_head(&self, path: &Path) -> Option<String> {
        if path.head() == "$crate" || !self.is_exported_macro() {
            return (!self.is_user).then(|| self.own_path());
        }
        // In an exported macro a bare `crate` means the caller's crate. With several callers, it is
        // taken as the library's if the path exists there.
        match self.only_caller() {
            _ if self.is_user => None,
            Some(caller) => Some(crate_path(self.resolver.codebase, caller)),
            None => self
                .resolver
                .path(self.module, path, Namespace::Anything)
                .first()
                .map(|_| self.own_path()),
        }
    }

    /// What `::name` becomes.
    fn global_head(&self, name: &str) -> Option<String> {
        let codebase = self.resolver.codebase;
        let root = &codebase.modules[self.owner.root];
        // A library's macro may name the library as its callers do.
        let own = (name == self.owner.name && !self.is_user).then_some(root.owner);
        match self.owner.externs.get(name).copied() {
            Some(id) => Some(crate_path(codebase, id)),
            None if self.owner.standard_names.contains(name) => {
                (name != "std").then(|| "::std".to_string())
            }
            None if self.owner.edition == 2015 => Some(format!("{}::{name}", self.own_path())),
            None => own.map(|id| crate_path(codebase, id)),
        }
    }

    /// What the first segment of an import becomes, with any `::` before it. Edition 2015 starts
    /// imports at the root and the later ones in the module, so none may be left ambiguous.
    pub fn import_head(&self, import: &Import) -> Option<String> {
        let (codebase, name) = (self.resolver.codebase, import.path.head());
        let is_alone = import.path.segments.len() == 1 && !import.is_glob;
        let is_crate =
            self.owner.externs.contains_key(name) || self.owner.standard_names.contains(name);
        let in_macro = matches!(self.kind(), Some(ItemKind::Macro { .. }));
        let at_top = self.module == codebase.crates[USER].root && !in_macro;
        let last_macro = self.item.and_then(|item| codebase.items[item].last_macro);
        match name {
            "self" | "super" => None,
            "crate" | "$crate" => self.crate_head(&import.path),
            _ if let Some(id) = macros::crate_number(name) => Some(crate_path(codebase, id)),
            _ if name.starts_with('$') => None,
            _ if import.path.is_global || self.owner.edition == 2015 => self.global_head(name),
            _ if is_alone
                && let Some(&item) = codebase.textual_macros(last_macro, name).first() =>
            {
                (!self.is_user).then(|| format!("crate::{}", shared_name(codebase, item)))
            }
            _ => match self.resolver.head(self.module, name, is_alone && is_crate) {
                Head::Crate(id) if at_top && !is_alone && codebase.crates[id].alias == name => None,
                Head::Crate(id) => Some(crate_path(codebase, id)),
                Head::Standard => (name != "std").then(|| "std".to_string()),
                Head::Local if at_top || in_macro => None,
                Head::Local => Some(format!("self::{name}")),
                Head::Unknown if matches!(name, "Option" | "Result") => {
                    Some(format!("std::prelude::v1::{name}"))
                }
                Head::Unknown => self.global_head(name),
            },
        }
    }

    /// Whether an import is only of procedural macros, which are expanded by now.
    fn is_procedural_import(&self, import: &Import) -> bool {
        let is_global = import.path.is_global || self.owner.edition == 2015;
        let namespace =
            if import.is_glob || import.is_self { Namespace::Scope } else { Namespace::Anything };
        let found =
            self.resolver.path(self.module, &Path { is_global, ..import.path.clone() }, namespace);
        !found.is_empty() && found.iter().all(|found| self.resolver.is_procedural(found))
    }

    pub(super) fn edit_import(&self, import: &Import) -> Vec<Edit> {
        let (source, keyword) = (self.source, import.keyword);
        let is_extern = source.at(keyword) == "crate";
        if self.is_procedural_import(import) {
            if !imports::parse(source, keyword + 1)
                .iter()
                .all(|other| self.is_procedural_import(other))
            {
                return vec![Edit::delete_with_blanks(source, import.branch.clone())];
            }
            let own = self.item.map(|item| &self.resolver.codebase.items[item].shape);
            let statement = match own.filter(|shape| shape.keyword == keyword) {
                Some(shape) => shape.span.clone(),
                None => Shape::at(source, keyword - usize::from(is_extern)).span,
            };
            return vec![Edit::delete(source, statement)];
        }
        let Some(mut head) = self.import_head(import) else { return Vec::new() };
        if is_extern {
            head = format!("use {head} as {}", import.name());
            return vec![Edit::replace(
                source,
                keyword - 1..Shape::at(source, keyword).span.end - 1,
                head,
            )];
        }
        let loses_name =
            import.path.segments.len() == 1 && !import.is_glob && import.rename.is_none();
        let rename = loses_name
            .then(|| Edit::after(self.source, import.leaf, format!(" as {}", import.name())));
        [Edit::replace(self.source, import.head.clone(), head)].into_iter().chain(rename).collect()
    }
}
