//! Keeps the macros that kept code calls, and what their expansions name.

use super::scan::Code;
use super::{ExtraImport, Marker};
use crate::model::{Call, ItemId, ItemKind, USER};
use crate::refusal::Refusal;
use crate::resolve::{Found, Namespace, Target};
use crate::syntax::imports::Path;
use crate::syntax::macros::Expanded;
use crate::syntax::references::Usage;
use crate::syntax::{Kind, Source};

/// Beyond either limit, a macro's whole definition is scanned in place of its expansion.
const DEEPEST: usize = 128;
const MOST_TOKENS: usize = 4_000_000;

impl Marker<'_> {
    /// Keeps the macro of a call that stands among items. What the call makes is marked item by
    /// item.
    pub(super) fn keep_called(&mut self, code: Code, call: &Call) {
        let (codebase, shape) = (self.codebase, &self.codebase.items[code.item].shape);
        if let Some((path, _)) = shape.call(code.source) {
            self.keep_macro(code, &path, Usage::Macro);
            self.keep_named_crate(code.module, &path);
            self.provide_head(code.module, &path);
        }
        for expansion in call.bodies.iter().filter_map(|body| codebase.expansions.get(&body.file)) {
            self.take_rule(
                code,
                expansion.definition,
                expansion.rule,
                codebase.owner(code.item) == USER,
            );
        }
    }

    fn take_rule(&mut self, code: Code, definition: ItemId, rule: usize, is_whole: bool) {
        let usage = self.marks.macros.entry(definition).or_default();
        usage.callers.insert(self.codebase.owner(code.item));
        *usage.rules.entry(rule).or_default() |= is_whole;
    }

    /// Says whether the path, which stops at `end`, is a call that could be expanded.
    pub(super) fn follow_macro(
        &mut self,
        code: Code,
        path: &Path,
        end: usize,
        usage: Usage,
    ) -> bool {
        let (codebase, source) = (self.codebase, code.source);
        let found = self.keep_macro(code, path, usage);
        let definitions = self.resolver.definitions(&found);
        let arguments = source.inside(end + 1);
        if definitions.is_empty() && usage == Usage::Macro && source.before(end) == "include" {
            self.scan_included(code, arguments.start);
        }
        let is_unbound =
            |at: usize| source.kind(at) == Kind::Variable && !source.at(at).starts_with("$crate_");
        let is_plain = usage == Usage::Macro
            && code.depth < DEEPEST
            && self.expanded_tokens < MOST_TOKENS
            && !arguments.clone().any(is_unbound)
            && !self.locals[&code.item].macros.contains(path.head());

        let mut is_expanded =
            !definitions.is_empty() && !found.iter().any(|found| found.target.is_external());
        for definition in definitions {
            let (rules, depth) = (codebase.definition(definition), code.depth + 1);
            if is_plain
                && let Some(Expanded { rule, source: expansion, .. }) =
                    rules.expand(source, arguments.clone(), usize::MAX - depth)
            {
                self.expanded_tokens += expansion.all().len();
                self.take_rule(code, definition, rule, true);
                self.scan(
                    Code { source: &expansion, definition: None, depth, ..code },
                    expansion.all(),
                );
                continue;
            }
            is_expanded = false;
            (0..rules.rules().len()).for_each(|rule| self.take_rule(code, definition, rule, true));
            if self.unexpanded.insert((definition, code.item)) {
                let inner = Code {
                    source: rules.source,
                    definition: Some(definition),
                    depth,
                    variables: &[],
                    ..code
                };
                self.scan(inner, rules.source.inside(rules.body));
            }
        }
        is_expanded
    }

    /// Scans the file of an `include!`. If it cannot be read, the printer reports that later.
    fn scan_included(&mut self, code: Code, name: usize) {
        if let Some(name) = self.codebase.crate_of(code.module).constant_string(code.source, name)
            && let Ok(source) = &Source::read(&code.source.path.with_file_name(name))
            && code.depth < DEEPEST
        {
            self.scan(Code { source, depth: code.depth + 1, ..code }, source.all());
        }
    }

    fn keep_macro(&mut self, code: Code, path: &Path, usage: Usage) -> Vec<Found> {
        let found = match &path.segments[..] {
            [_] => self.bare_macro(code, path),
            _ => self.meanings(code, path, Namespace::Macro),
        };
        for found in &found {
            self.keep_found(found);
            if let Target::Item(item) = found.target
                && self.resolver.is_procedural(found)
                && usage != Usage::Argument
            {
                self.refuse(self.codebase.owner(item), Refusal::unexpanded());
            }
        }
        found
    }

    /// The meanings of a macro's bare name. Textual scope and `#[macro_use]` do not survive the
    /// renaming of shared macros, so those get an import.
    fn bare_macro(&mut self, code: Code, path: &Path) -> Vec<Found> {
        let (codebase, resolver, name) = (self.codebase, self.resolver, path.head());
        if matches!(name, "write" | "writeln") {
            self.mention(code.module, "write_fmt");
        }
        let mut found = match code.definition.filter(|&id| codebase.definition(id).is_local_inner) {
            Some(id) => resolver.lookup(
                codebase.crates[codebase.owner(id)].root,
                name,
                Namespace::Macro,
                false,
            ),
            None => self.meanings(code, path, Namespace::Macro),
        };
        let textual = codebase.textual_macros(codebase.items[code.item].last_macro, name);
        match textual.first() {
            _ if !resolver.definitions(&found).is_empty() => {}
            Some(&nearest) => {
                let is_shared =
                    matches!(codebase.items[nearest].kind, ItemKind::Macro { is_shared: true, .. });
                if is_shared && codebase.owner(nearest) != USER {
                    self.provide(code.module, ExtraImport::Macro(nearest));
                }
            }
            None => {
                if let Some((library, exported)) = resolver.macro_use(code.module, name) {
                    if !resolver.definitions(&exported).is_empty() {
                        self.provide(code.module, ExtraImport::MacroOf(library, name.to_string()));
                    }
                    found.extend(exported);
                }
            }
        }
        found.extend(textual.into_iter().map(Target::Item).map(Found::new));
        found
    }
}
