//! Expands the macro calls that stand among items, so that what they make is items like any other.

use super::items::{Loader, Position, folder_of};
use crate::error::Result;
use crate::model::{Call, Codebase, Expansion, ItemId, ItemKind, USER};
use crate::resolve::Resolver;
use crate::syntax::imports::Import;
use crate::syntax::macros::Expanded;
use crate::syntax::references::DECLARERS;
use crate::syntax::{Kind, Source, macros};

/// Beyond either limit a call is not expanded. The first is the compiler's own recursion limit.
const DEEPEST: usize = 128;
const MOST_TOKENS: usize = 4_000_000;

impl Loader<'_> {
    pub fn load_call(&mut self, id: ItemId, position: &Position) -> Result<()> {
        let (codebase, item) = (&*self.codebase, &self.codebase.items[id]);
        let source = codebase.source(id);
        let Some((path, arguments)) = item.shape.call(source) else { return Ok(()) };
        let definitions = match &path.segments[..] {
            [name] => codebase.textual_macros(self.last_macro, name),
            _ => Vec::new(),
        };
        if !definitions.is_empty() {
            self.expand(id, &definitions, position)
        } else if path.segments.last().is_some_and(|name| name == "include")
            && let Some(name) = codebase.crates[self.owner].constant_string(source, arguments + 1)
        {
            self.include(id, Source::read(&folder_of(&source.path).join(name))?, position)
        } else {
            self.waiting.push((id, position.clone()));
            self.last_macro = Some(id);
            Ok(())
        }
    }

    fn include(&mut self, id: ItemId, source: Source, outer: &Position) -> Result<()> {
        let folder = folder_of(&source.path).to_path_buf();
        let folders = (folder.clone(), folder);
        let position = Position { parent: Some(id), folders, files: outer.files + 1, ..*outer };
        let file = self.add_file(source);
        let bodies = vec![self.load_body(file, self.codebase.files[file].all(), &position)?];
        let call = Call { bodies, is_written_out: true, last_macro: self.last_macro };
        self.codebase.items[id].kind = ItemKind::Call(call);
        Ok(())
    }

    /// Expands the waiting calls whose macros can be found by now, and says whether there were any.
    pub fn expand_waiting(&mut self) -> Result<bool> {
        let (resolver, mut ready) = (Resolver::new(self.codebase), Vec::new());
        self.waiting.retain(|(id, position)| {
            let (item, source) = (&resolver.codebase.items[*id], resolver.codebase.source(*id));
            let call = item.shape.call(source);
            let found = call.map(|(path, _)| resolver.macros(item.module, item.last_macro, &path));
            let definitions = resolver.definitions(&found.unwrap_or_default());
            let waits = definitions.is_empty();
            ready.extend((!waits).then(|| (*id, definitions, position.clone())));
            waits
        });
        for (id, definitions, position) in &ready {
            self.last_macro = self.codebase.items[*id].last_macro;
            self.expand(*id, definitions, position)?;
        }
        Ok(!ready.is_empty())
    }

    fn expand(&mut self, call: ItemId, definitions: &[ItemId], outer: &Position) -> Result<()> {
        let (codebase, source) = (&*self.codebase, self.codebase.source(call));
        let Some((_, arguments)) = codebase.items[call].shape.call(source) else { return Ok(()) };
        if outer.calls >= DEEPEST || self.expanded_tokens > MOST_TOKENS {
            return Ok(());
        }
        let expansions = definitions.iter().map(|&definition| {
            codebase.definition(definition).expand(source, source.inside(arguments), call + 1)
        });
        let Some(expansions) = expansions.collect::<Option<Vec<_>>>() else { return Ok(()) };

        let position = Position { parent: Some(call), calls: outer.calls + 1, ..outer.clone() };
        let mut expanded = Call::default();
        for (&definition, Expanded { rule, source, runs }) in definitions.iter().zip(expansions) {
            self.expanded_tokens += source.all().len();
            let file = self.add_file(source);
            // An expansion has `original_lines` only if a procedural macro was run on it. The
            // bundle must then hold the result.
            expanded.is_written_out |= !self.codebase.files[file].original_lines.is_empty();
            self.codebase.expansions.insert(file, Expansion { call, definition, rule, runs });
            expanded.bodies.push(self.load_body(
                file,
                self.codebase.files[file].all(),
                &position,
            )?);
        }
        expanded.last_macro = self.last_macro;
        self.codebase.items[call].kind = ItemKind::Call(expanded);
        Ok(())
    }

    /// Notes the names that each of the crate's opaque items may define.
    pub fn guess_names(&mut self) {
        let Codebase { items, modules, files, .. } = &mut *self.codebase;
        for (id, item) in items.iter().enumerate() {
            let (source, module) = (&files[item.file], &mut modules[item.module]);
            let is_opaque = matches!(item.kind, ItemKind::Opaque) && item.block.is_none();
            if module.owner != self.owner || !is_opaque || source.at(item.shape.keyword) == "const"
            {
                continue;
            }
            let words = || item.shape.span.clone().filter(|&at| source.kind(at) == Kind::Word);
            let is_declared = |&at: &usize| {
                DECLARERS.contains(&source.before(at))
                    || (matches!(source.before(at), "mut" | "ref")
                        && source.before(at - 1) == "static")
            };
            let declares = words().any(|at| is_declared(&at));
            for at in words().filter(|at| !declares || is_declared(at)) {
                module.guessed_names.entry(source.at(at).to_string()).or_default().push(id);
            }
        }
    }
}

/// Decides which macro calls the bundle replaces by their expansions. A call is shorter and safer,
/// so it stays unless its output must be edited or the macro only wraps its arguments.
pub fn choose_written_out(codebase: &mut Codebase) {
    let write_out = |codebase: &mut Codebase, id: ItemId| {
        if let ItemKind::Call(call) = &mut codebase.items[id].kind {
            call.is_written_out = true;
        }
    };
    for id in (0..codebase.items.len()).rev() {
        if (codebase.is_written_out(id) || must_be_edited(codebase, id))
            && let Some(expansion) = codebase.template_of(id)
        {
            write_out(codebase, expansion.call);
        }
    }
    for id in 0..codebase.items.len() {
        if codebase.owner(id) != USER
            && codebase.template_of(id).is_none()
            && is_wrapper(codebase, id)
        {
            write_out(codebase, id);
        }
    }
}

fn must_be_edited(codebase: &Codebase, id: ItemId) -> bool {
    let (item, source) = (&codebase.items[id], codebase.source(id));
    // As in `when!(feature = "x")`, where nothing shows that the argument is a condition.
    let is_given_feature = |bracket: usize| {
        let is_given = |at: usize| source.trace(at).is_argument;
        !is_given(bracket)
            && source.inside(bracket).any(|at| is_given(at) && source.at(at) == "feature")
    };
    let mut attributes = item.shape.attributes().filter(|&at| source.at(at) == "[");
    // As in `use $name::*`. The start of an import may have to change, and this call's argument
    // cannot be recognised as one in its text.
    let is_given_head = |import: &Import| {
        let (keyword, head) =
            (source.trace(import.keyword), source.trace(import.head.end.max(1) - 1));
        head.is_argument
            && head.template != keyword.template
            && !matches!(import.path.head(), "self" | "super" | "std")
    };
    // As in `::$name::f()`.
    let is_given_crate = |at: usize| {
        source.before(at) == "::"
            && source.trace(at).is_argument
            && !source.trace(at - 1).is_argument
            && source.kind(at.wrapping_sub(2)) != Kind::Variable
            && codebase.crate_of(item.module).externs.contains_key(source.at(at))
    };
    match &item.kind {
        ItemKind::Module(_) => true,
        ItemKind::Import(import) if is_given_head(import) => true,
        _ if item.shape.span.clone().any(is_given_crate) => true,
        ItemKind::Macro { .. } if codebase.owner(id) != USER => true,
        _ => attributes.any(is_given_feature),
    }
}

/// Whether a call, such as `cfg_if!`, only hands on the items among its arguments.
fn is_wrapper(codebase: &Codebase, call: ItemId) -> bool {
    if !matches!(codebase.items[call].kind, ItemKind::Call(_)) {
        return false;
    }
    let (mut size, members) = (0, codebase.members(call));
    let is_handed_on = |&id: &ItemId| {
        let (shape, source) = (&codebase.items[id].shape, codebase.source(id));
        let is_first = id == 0 || codebase.items[id - 1].shape.span != shape.span;
        size += if is_first { shape.span.end - shape.keyword } else { 0 };
        (shape.keyword..shape.span.end).all(|at| source.trace(at).is_argument)
            && !matches!(codebase.items[id].kind, ItemKind::Statement)
            && macros::clashes(source, shape.span.clone()).is_empty()
    };
    members.iter().all(is_handed_on) && size <= codebase.items[call].shape.span.len()
}
