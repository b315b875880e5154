//! The edits that let a crate's text stand in one file, with no Cargo, in any edition.

use super::Context;
use super::text::Text;
use crate::error::{Result, at};
use crate::model::{Body, Crate, CrateId, ItemId, ItemKind, ModuleId, USER};
use crate::resolve::Resolver;
use crate::syntax::attributes::{self, Condition};
use crate::syntax::edit::Edit;
use crate::syntax::items::{Shape, disabled_until};
use crate::syntax::references::{self, Reference};
use crate::syntax::{Kind, Source, Span, macros};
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
    pub(super) context: &'a Context<'a>,
    pub(super) resolver: &'a Resolver<'a>,
    pub(super) module: ModuleId,
    pub(super) source: &'a Source,
    pub(super) owner: &'a Crate,
    /// The crate whose build decides `cfg` and `env!`. For a macro that is its caller.
    compiled_in: &'a Crate,
    pub(super) is_user: bool,
    /// The item that the code belongs to.
    pub(super) item: Option<ItemId>,
}

impl<'a> Rewriter<'a> {
    pub fn for_module(context: &'a Context<'a>, module: ModuleId, source: &'a Source) -> Self {
        let (resolver, owner) = (context.resolver, context.resolver.codebase.crate_of(module));
        let is_user = resolver.codebase.modules[module].owner == USER;
        Rewriter {
            context,
            resolver,
            module,
            source,
            owner,
            compiled_in: owner,
            is_user,
            item: None,
        }
    }

    pub fn for_item(context: &'a Context<'a>, item: ItemId) -> Self {
        let codebase = context.resolver.codebase;
        let rewriter =
            Self::for_module(context, codebase.items[item].module, codebase.source(item));
        Rewriter { item: Some(item), ..rewriter }
    }

    pub fn called_from(self, caller: CrateId) -> Self {
        Rewriter { compiled_in: &self.resolver.codebase.crates[caller], ..self }
    }

    /// An item's own `cfg` attributes, as far as they are left to the judge.
    pub fn conditions(context: &Context, item: ItemId) -> Result<String> {
        let (rewriter, mut conditions) = (Rewriter::for_item(context, item), String::new());
        for bracket in context.resolver.codebase.conditions(item) {
            let attribute = bracket - 1..rewriter.source.after(bracket);
            conditions += rewriter.text(attribute, Vec::new())?.text.trim();
        }
        Ok(conditions)
    }

    /// The same, with those of the modules, blocks and calls around it.
    pub fn all_conditions(context: &Context, item: ItemId) -> Result<String> {
        context.resolver.codebase.ancestors(item).map(|id| Self::conditions(context, id)).collect()
    }

    /// The `cfg` attributes under which a call expands to this one of its bodies.
    pub fn conditions_of_body(context: &Context, call: ItemId, body: &Body) -> Result<String> {
        let (codebase, own) = (context.resolver.codebase, Self::conditions(context, call)?);
        match (&codebase.items[call].kind, codebase.expansions.get(&body.file)) {
            (ItemKind::Call(call), Some(made)) if call.bodies.len() > 1 => {
                Ok(own + &Self::all_conditions(context, made.definition)?)
            }
            _ => Ok(own),
        }
    }

    /// The text of a part of the item, with the usual edits and those in `more`.
    pub fn text(&self, span: Span, mut more: Vec<Edit>) -> Result<Text> {
        let (codebase, mut text) = (self.resolver.codebase, Text::default());
        let is_inside = |edit: &Edit| {
            more.iter()
                .any(|cut| cut.bytes.start < edit.bytes.end && edit.bytes.start < cut.bytes.end)
        };
        let mut edits = self.edits(span.clone())?;
        edits.retain(|edit| !is_inside(edit) || edit.text.is_empty());
        edits.append(&mut more);
        if let Some(item) = self.item {
            text.copy(codebase, codebase.items[item].file, self.source.bytes(span), &mut edits);
        }
        // What is left of it may end in a line comment.
        if text.text.rsplit('\n').next().is_some_and(|line| line.contains("//")) {
            text.write("\n");
        }
        Ok(text)
    }

    /// The edits for a part of the source, in no order. Of two that overlap, only the one that
    /// starts first is applied.
    pub fn edits(&self, span: Span) -> Result<Vec<Edit>> {
        let whole =
            self.item.map_or(0..0, |item| self.resolver.codebase.items[item].shape.span.clone());
        let is_leaf =
            self.item.is_some_and(|item| self.resolver.codebase.children(item).is_empty());
        let renamed = macros::clashes(self.source, if is_leaf { whole } else { span.clone() });
        let renamed = renamed.into_iter().filter(|(at, _)| span.contains(at));
        let mut edits: Vec<Edit> =
            renamed.map(|(at, name)| Edit::replace(self.source, at..at + 1, name)).collect();
        let rules = match (self.item, self.kind()) {
            (Some(item), Some(ItemKind::Macro { .. })) => {
                self.resolver.codebase.definition(item).rules()
            }
            _ => Vec::new(),
        };
        let (mut position, mut arguments_end) = (span.start, 0);
        while position < span.end {
            if self.source.is_macro_call(position) {
                arguments_end = arguments_end.max(self.source.after(position + 2));
            } else if rules.iter().any(|rule| rule.matcher == position) {
                arguments_end = self.source.after(position);
            }
            let is_matched = position < arguments_end;
            if is_matched
                && !self.is_user
                && !self.context.is_readable(self.owner)
                && let Some(next) = self.empty_docs(position, &mut edits)
            {
                position = next;
            } else if let Some(bracket) = attributes::bracket(self.source, position) {
                position = self.edit_attribute(position, bracket, is_matched, &mut edits);
            } else {
                self.edit_token(position, &mut edits)?;
                position += 1;
            }
        }
        for reference in references::find(self.source, span, &self.compiled_in.options) {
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

    pub(super) fn kind(&self) -> Option<&ItemKind> {
        self.item.map(|item| &self.resolver.codebase.items[item].kind)
    }

    /// Empties the doc comments among a macro's arguments. They cannot be removed, since the
    /// macro's rule may require them. Returns the position after a `#[doc]` that starts here.
    fn empty_docs(&self, position: usize, edits: &mut Vec<Edit>) -> Option<usize> {
        const EMPTY: &str = " #[doc=\"\"]";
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

    fn edit_token(&self, position: usize, edits: &mut Vec<Edit>) -> Result<()> {
        let source = self.source;
        if !self.is_user && source.at(position) == "gen" {
            edits.push(Edit::replace(source, position..position + 1, "r#gen"));
        }
        edits.extend(self.edit_visibility(position));
        let block = position + 1 + usize::from(source.kind(position + 1) == Kind::Literal);
        if !self.is_user
            && self.context.newest_edition >= 2024
            && (source.at(position), source.at(block)) == ("extern", "{")
            && source.before(position) != "unsafe"
        {
            edits.push(Edit::replace(source, position..position + 1, "unsafe extern"));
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
        Ok(())
    }

    /// The value of a macro call that needs Cargo or another file.
    fn built_in(&self, position: usize) -> Result<Option<String>> {
        let (source, arguments) = (self.source, self.source.inside(position + 2));
        let file = || {
            Some(source.path.with_file_name(self.owner.constant_string(source, arguments.start)?))
        };
        Ok(match source.at(position) {
            "cfg" if arguments.clone().any(|at| source.at(at).starts_with('$')) => None,
            "cfg" => match Condition::evaluate(source, arguments, &self.compiled_in.options) {
                Condition::Known(value) => Some(value.to_string()),
                Condition::Open(text) => Some(format!("cfg!({text})")),
            },
            "env" => {
                self.compiled_in.constant_string(source, position).map(|value| format!("{value:?}"))
            }
            "option_env" if let Some(name) = source.string(arguments.start) => {
                let value = self.compiled_in.carried_variable("option_env", &name);
                value.map(|value| format!("::std::option::Option::Some({value:?})"))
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

    /// Returns the next position to look at. An attribute that `is_matched` by a macro's rule may be
    /// part of that macro's syntax, and is never removed.
    fn edit_attribute(
        &self,
        start: usize,
        bracket: usize,
        is_matched: bool,
        edits: &mut Vec<Edit>,
    ) -> usize {
        let (source, options) = (self.source, &self.compiled_in.options);
        if let Some(end) = disabled_until(source, start, options)
            && (!is_matched || source.at(Shape::at(source, start).keyword) == "mod")
        {
            edits.push(Edit::delete(source, start..end));
            return end;
        }
        let (whole, content) = (start..source.after(bracket), source.inside(bracket));
        // A macro's pattern or template is left as it is.
        if content.clone().any(|at| source.at(at).starts_with('$')) {
            return bracket;
        }
        let remove = || Edit::delete_with_blanks(source, whole.clone());
        let is_dropped = |content: &Span| match source.at(content.start) {
            _ if is_matched => false,
            name if self.is_user => name == "path",
            name => NOISE.contains(&name),
        };
        let arguments = source.comma_separated(source.inside(content.start + 1));
        match (source.at(content.start), &arguments[..]) {
            _ if is_dropped(&content) => edits.push(remove()),
            ("cfg", [condition]) => {
                edits.push(match Condition::evaluate(source, condition.clone(), options) {
                    Condition::Known(true) if is_matched => {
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
                    Condition::Known(false) if is_matched => {
                        Edit::replace(source, condition.clone(), "any()")
                    }
                    Condition::Known(false) => remove(),
                    Condition::Known(true) => Edit::replace(source, condition.clone(), "all()"),
                    Condition::Open(text) => Edit::replace(source, condition.clone(), text),
                })
            }
            // The user's `#![deny]` would apply to the inlined libraries too, and to the lints of
            // the judge's compiler.
            ("deny" | "forbid", _) if bracket > start + 1 => {
                edits.push(Edit::replace(source, content.start..content.start + 1, "warn"))
            }
            _ => return bracket,
        }
        whole.end
    }
}
