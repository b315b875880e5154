//! The edits that let a crate's text stand in one file, with no Cargo, in any edition.

use crate::edit::Edit;
use crate::error::{Result, at};
use crate::model::{Crate, ItemId, ItemKind, ModuleId, USER};
use crate::proconio;
use crate::resolve::{Head, Resolver, Target, Want};
use crate::syntax::attributes::{self, Condition};
use crate::syntax::imports::{Import, Path};
use crate::syntax::items::Shape;
use crate::syntax::references::{self, Reference, Usage};
use crate::syntax::{Kind, Source, Span};
use std::fs;

/// Attributes that change nothing in a library's compiled code, or that the printer writes anew.
const NOISE: [&str; 12] = [
    "allow",
    "warn",
    "deny",
    "forbid",
    "expect",
    "doc",
    "must_use",
    "deprecated",
    "rustfmt",
    "clippy",
    "path",
    "macro_export",
];

/// Rewrites code of one module.
pub struct Rewriter<'a> {
    resolver: &'a Resolver<'a>,
    module: ModuleId,
    source: &'a Source,
    owner: &'a Crate,
    is_user: bool,
    /// The item that the code belongs to.
    item: Option<ItemId>,
}

impl<'a> Rewriter<'a> {
    pub fn for_module(resolver: &'a Resolver<'a>, module: ModuleId, source: &'a Source) -> Self {
        let is_user = resolver.program.modules[module].owner == USER;
        Rewriter {
            resolver,
            module,
            source,
            owner: resolver.program.crate_of(module),
            is_user,
            item: None,
        }
    }

    pub fn for_item(resolver: &'a Resolver<'a>, item: ItemId) -> Self {
        let module = resolver.program.items[item].module;
        Rewriter {
            item: Some(item),
            ..Self::for_module(resolver, module, resolver.program.source(item))
        }
    }

    /// In no order. Of two that overlap, only the one that starts first is to be applied.
    pub fn edits(&self, span: Span) -> Result<Vec<Edit>> {
        let mut edits = Vec::new();
        let (mut position, mut arguments_end) = (span.start, 0);
        while position < span.end {
            if self.source.is_macro_call(position) {
                arguments_end = arguments_end.max(self.source.after(position + 2));
            }
            if position < arguments_end
                && !self.is_user
                && let Some(next) = self.empty_docs(position, &mut edits)
            {
                position = next;
            } else {
                position = self.edit_token(position, &mut edits)?;
            }
        }
        for reference in references::find(self.source, span, &self.owner.options) {
            match reference {
                Reference::Import(import) => edits.extend(self.edit_import(&import)),
                Reference::Path { path, span, usage } if !span.is_empty() => {
                    edits.extend(self.edit_path(&path, span, usage))
                }
                _ => {}
            }
        }
        Ok(edits)
    }

    fn kind(&self) -> Option<&ItemKind> {
        self.item.map(|item| &self.resolver.program.items[item].kind)
    }

    fn own_path(&self) -> String {
        self.resolver.program.crate_path(self.resolver.program.modules[self.module].owner)
    }

    /// A macro may insist on docs among its arguments, so there they lose only their text. Returns
    /// the position after a `#[doc]` that starts here.
    fn empty_docs(&self, position: usize, edits: &mut Vec<Edit>) -> Option<usize> {
        const EMPTY: &str = "#[doc=\"\"]";
        let source = self.source;
        edits.extend(source.doc_comments(position).map(|bytes| Edit { bytes, text: EMPTY.into() }));
        let bracket = attributes::bracket(source, position)?;
        let content = source.inside(bracket);
        (source.at(content.start) == "doc").then(|| {
            if source.kind(content.start + 2) == Kind::Literal && content.len() == 3 {
                edits.push(Edit::replace(source, content.start + 2..content.end, "\"\""));
            }
            source.after(bracket)
        })
    }

    /// Returns the next position to look at.
    fn edit_token(&self, position: usize, edits: &mut Vec<Edit>) -> Result<usize> {
        let source = self.source;
        if let Some(bracket) = attributes::bracket(source, position) {
            return Ok(self.edit_attribute(position, bracket, edits));
        }
        if !self.is_user && source.at(position) == "gen" {
            edits.push(Edit::replace(source, position..position + 1, "r#gen"));
        }
        if source.is_macro_call(position)
            && let Some(text) = self.built_in(position)?
        {
            let mut start = position;
            if source.before(start) == "::" {
                start -= 2 + usize::from(source.before(start - 2) == "::");
            }
            edits.push(Edit::replace(source, start..source.after(position + 2), text));
        }
        Ok(position + 1)
    }

    /// The value of a macro call that needs Cargo or another file.
    fn built_in(&self, position: usize) -> Result<Option<String>> {
        let (source, arguments) = (self.source, self.source.inside(position + 2));
        let file = || {
            Some(source.path.with_file_name(constant_string(source, arguments.start, self.owner)?))
        };
        Ok(match source.at(position) {
            "cfg" => match Condition::evaluate(source, arguments, &self.owner.options) {
                Condition::Known(value) => Some(value.to_string()),
                Condition::Open(text) => Some(format!("cfg!({text})")),
            },
            "env" => {
                constant_string(source, position, self.owner).map(|value| format!("{value:?}"))
            }
            "include_str" if let Some(path) = file() => {
                Some(format!("{:?}", fs::read_to_string(&path).map_err(at(&path))?))
            }
            "include_bytes" if let Some(path) = file() => {
                Some(format!("b\"{}\"", fs::read(&path).map_err(at(&path))?.escape_ascii()))
            }
            "include" if let Some(path) = file() => {
                Some(format!("({}\n)", Source::read(&path)?.text))
            }
            _ => None,
        })
    }

    fn edit_attribute(&self, start: usize, bracket: usize, edits: &mut Vec<Edit>) -> usize {
        let (source, options) = (self.source, &self.owner.options);
        if let Some(end) = attributes::disabled_until(source, start, options) {
            edits.push(Edit::delete(source, start..end));
            return end;
        }
        let (whole, content) = (start..source.after(bracket), source.inside(bracket));
        // A macro's pattern or template is left as it is.
        if content.clone().any(|at| source.at(at).starts_with('$')) {
            return bracket;
        }
        let remove = || {
            let bytes = source.bytes(whole.clone());
            let end = source.text.len() - source.text[bytes.end..].trim_start().len();
            Edit { bytes: bytes.start..end, text: String::new() }
        };
        let is_dropped = |content: &Span| match source.at(content.start) {
            name if self.is_user => name == "path",
            name => NOISE.contains(&name),
        };
        let arguments = source.comma_separated(source.inside(content.start + 1));
        match (source.at(content.start), &arguments[..]) {
            _ if is_dropped(&content) => edits.push(remove()),
            ("cfg", [condition]) => {
                edits.push(match Condition::evaluate(source, condition.clone(), options) {
                    // In `cfg_if!` the attribute is part of the syntax.
                    Condition::Known(true) if source.before(start) == "if" => {
                        Edit::replace(source, condition.clone(), "all()")
                    }
                    Condition::Known(true) => remove(),
                    Condition::Known(false) => Edit::replace(source, condition.clone(), "any()"),
                    Condition::Open(text) => Edit::replace(source, condition.clone(), text),
                })
            }
            ("cfg_attr", [condition, rest @ ..]) => {
                edits.push(match Condition::evaluate(source, condition.clone(), options) {
                    _ if rest.iter().all(is_dropped) => remove(),
                    Condition::Known(false) => remove(),
                    Condition::Known(true) => Edit::replace(source, condition.clone(), "all()"),
                    Condition::Open(text) => Edit::replace(source, condition.clone(), text),
                })
            }
            // The user's own strictness must not fall on the libraries, nor on an older compiler.
            ("deny" | "forbid", _) if bracket > start + 1 => {
                edits.push(Edit::replace(source, content.start..content.start + 1, "warn"))
            }
            _ => match self.expand_proconio(start, content) {
                Some(expansion) => edits.extend(expansion.into_iter().chain([remove()])),
                None => return bracket,
            },
        }
        whole.end
    }

    fn expand_proconio(&self, start: usize, content: Span) -> Option<Vec<Edit>> {
        let program = self.resolver.program;
        let segments: Vec<String> =
            content.map(|at| self.source.at(at).to_string()).filter(|text| text != "::").collect();
        let path = Path { is_global: false, segments };
        let mut found = self.resolver.path(self.module, &path, Want::Macro);
        for &library in &self.owner.macro_uses {
            found.extend(self.resolver.path(program.crates[library].root, &path, Want::Macro));
        }
        let Target::Item(item) = found.first()?.target else { return None };
        let library = &program.crates[program.owner(item)];
        let is_inlined = library.name == "proconio" && !library.is_provided;
        let shape = is_inlined.then(|| Shape::at(self.source, start))?;
        proconio::expand(
            &program.items[item].name,
            self.source,
            &shape,
            &program.crate_path(program.owner(item)),
        )
    }

    fn edit_path(&self, path: &Path, span: Span, usage: Usage) -> Option<Edit> {
        let head = path.head();
        let is_local_inner =
            matches!(self.kind(), Some(ItemKind::Macro { is_local_inner: true, .. }));
        let is_exported =
            || !self.resolver.lookup(self.owner.root, head, Want::Macro, false).is_empty();
        let text = match head {
            _ if path.is_global => self.global_head(head)?,
            "crate" if path.segments.len() == 1 => return None,
            "crate" | "$crate" => self.crate_head(path)?,
            _ if is_local_inner
                && !self.is_user
                && usage == Usage::Macro
                && path.segments.len() == 1
                && is_exported() =>
            {
                format!("{}::{head}", self.own_path())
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
        // In an exported macro a bare `crate` means the caller's, unless only this one will do.
        let is_callers = path.head() == "crate"
            && matches!(self.kind(), Some(ItemKind::Macro { is_exported: true, .. }))
            && self.resolver.path(self.module, path, Want::Anything).is_empty();
        (!self.is_user && !is_callers).then(|| self.own_path())
    }

    /// What `::name` becomes.
    fn global_head(&self, name: &str) -> Option<String> {
        let program = self.resolver.program;
        let root = &program.modules[self.owner.root];
        // A library's macro may name the library as its callers do.
        let own = (name == self.owner.name && !self.is_user).then_some(root.owner);
        match self.owner.externs.get(name).copied() {
            Some(id) => Some(program.crate_path(id)),
            None if self.owner.standard_names.contains(name) => {
                (name != "std").then(|| "::std".to_string())
            }
            None if self.owner.is_edition_2015 => Some(format!("{}::{name}", self.own_path())),
            None => own.map(|id| program.crate_path(id)),
        }
    }

    /// What the first segment of an import becomes, with any `::` before it. Edition 2015 starts
    /// imports at the root and the later ones in the module, so none may be left ambiguous.
    pub fn import_head(&self, import: &Import) -> Option<String> {
        let (program, name) = (self.resolver.program, import.path.head());
        let is_alone = import.path.segments.len() == 1 && !import.is_glob;
        let is_crate =
            self.owner.externs.contains_key(name) || self.owner.standard_names.contains(name);
        let in_macro = matches!(self.kind(), Some(ItemKind::Macro { .. }));
        let at_top = self.module == program.crates[USER].root && !in_macro;
        let last_macro = self.item.and_then(|item| program.items[item].last_macro);
        match name {
            "self" | "super" => None,
            "crate" | "$crate" => self.crate_head(&import.path),
            _ if import.path.is_global || self.owner.is_edition_2015 => self.global_head(name),
            _ if is_alone && let Some(&item) = program.textual_macros(last_macro, name).first() => {
                (!self.is_user).then(|| format!("crate::{}", program.shared_name(item)))
            }
            _ => match self.resolver.head(self.module, name, is_alone && is_crate) {
                Head::Crate(id) if at_top && !is_alone && program.crates[id].alias == name => None,
                Head::Crate(id) => Some(program.crate_path(id)),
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

    fn edit_import(&self, import: &Import) -> Vec<Edit> {
        let Some(head) = self.import_head(import) else { return Vec::new() };
        let loses_name =
            import.path.segments.len() == 1 && !import.is_glob && import.rename.is_none();
        let rename = loses_name
            .then(|| Edit::after(self.source, import.leaf, format!(" as {}", import.name())));
        [Edit::replace(self.source, import.head.clone(), head)].into_iter().chain(rename).collect()
    }
}

/// The value of a string literal, or of `concat!` and `env!` over what Cargo would define.
pub fn constant_string(source: &Source, position: usize, owner: &Crate) -> Option<String> {
    let (package, arguments) = (&owner.package, source.inside(position + 2));
    match source.at(position) {
        "concat" => source
            .comma_separated(arguments)
            .iter()
            .map(|part| constant_string(source, part.start, owner))
            .collect(),
        "env" => match source.string(arguments.start)?.as_str() {
            "CARGO_MANIFEST_DIR" => Some(package.manifest_path.parent()?.to_string()),
            "CARGO_PKG_NAME" => Some(package.name.to_string()),
            "CARGO_PKG_VERSION" => Some(package.version.to_string()),
            _ => None,
        },
        _ => source.string(position),
    }
}
