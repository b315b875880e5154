//! Records the names of methods and associated items, which cannot be resolved without knowing
//! types.

use super::scan::Code;
use super::{Marker, conditions};
use crate::model::{ItemId, ItemKind, ModuleId};
use crate::resolve::{Found, Target};
use crate::syntax::imports::Path;
use crate::syntax::{Kind, Span, is_primitive};
use std::collections::btree_map::Entry;

impl Marker<'_> {
    pub(super) fn mention(&mut self, module: ModuleId, name: &str) {
        let name = name.trim_start_matches("r#");
        self.general_mentions.entry(name.to_string()).or_insert(self.cause);
        self.mention_in_scope(module, name);
    }

    /// Records a name that can mean a trait's method only if that trait is in the module's scope.
    fn mention_in_scope(&mut self, module: ModuleId, name: &str) {
        let modules = self.mentions.entry(name.to_string()).or_default();
        if let Entry::Vacant(entry) = modules.entry(module) {
            entry.insert(self.cause);
            self.provide_prelude_trait(module, name);
        }
    }

    /// Records the `name` of a path like `Type::name`, for each type that the path's start may
    /// mean.
    pub(super) fn mention_through(&mut self, module: ModuleId, path: &Path, found: &[Found]) {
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
                Target::Item(item) if found.beyond == 1 => match self.codebase.items[item].kind {
                    ItemKind::Trait { .. }
                        if self
                            .codebase
                            .members(item)
                            .iter()
                            .any(|&id| self.codebase.items[id].name == name) => {}
                    ItemKind::Type { .. } => {
                        self.associated.entry((item, name.to_string())).or_insert(self.cause);
                        self.mention_in_scope(module, name);
                    }
                    _ => self.mention(module, name),
                },
                // An unresolved import also has this target, so check that the path really starts
                // at `std`.
                Target::Standard if found.via.iter().all(|&import| self.is_standard(import)) => {
                    self.mention_in_scope(module, name)
                }
                _ => self.mention(module, name),
            }
        }
    }

    fn is_standard(&self, import: ItemId) -> bool {
        let (codebase, item) = (self.codebase, &self.codebase.items[import]);
        let names = &codebase.crate_of(item.module).standard_names;
        matches!(&item.kind, ItemKind::Import(import) if names.contains(import.path.head()))
    }

    pub(super) fn mention_rare_types(&mut self, code: Code, span: Span) {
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

    /// In a macro that is not expanded, `x.$name` and `path::$name` may be any word that the item
    /// has, and `$path::name` may be any item of that name.
    pub(super) fn keep_spliced_names(&mut self, code: Code, span: Span) {
        let (source, own) = (code.source, self.codebase.source(code.item));
        let is_variable =
            |at: usize| source.kind(at) == Kind::Variable && !source.at(at).starts_with("$crate");
        if !span.clone().any(is_variable) {
            return;
        }
        let mut words = Vec::new();
        if span.clone().any(|at| is_variable(at) && matches!(source.before(at), "." | "::")) {
            words.extend(self.codebase.items[code.item].shape.span.clone().map(|at| own.at(at)));
            words
                .extend(span.clone().filter(|_| code.definition.is_none()).map(|at| source.at(at)));
        }
        let is_path = span.clone().any(|at| is_variable(at) && source.before(at) == "::");
        for word in words {
            self.mention(code.module, word);
            self.kept_by_name.extend(is_path.then(|| word.to_string()));
        }
        let follows_splice = |&at: &usize| {
            source.before(at) == "::"
                && (is_variable(at - 2) || matches!(source.at(at - 2), "+" | "*"))
        };
        self.kept_by_name.extend(span.filter(follows_splice).map(|at| source.at(at).to_string()));
    }

    /// `Some` if the name is mentioned in `module`, or with no module on an unknown type. It holds
    /// the item that mentions it, if that is known.
    pub(super) fn find_mention(
        &self,
        name: &str,
        module: Option<ModuleId>,
    ) -> Option<Option<ItemId>> {
        let mention = match module {
            Some(module) => self.mentions.get(name).and_then(|modules| modules.get(&module)),
            None => self.general_mentions.get(name),
        };
        mention.copied().or(self.kept_by_name.contains(name).then_some(None))
    }
}
