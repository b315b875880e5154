//! Keeps what nothing names: `impl` blocks, methods, macro calls and the imports of traits.

use super::Marker;
use crate::model::{ItemId, ItemKind, ModuleId, Program, USER};
use crate::resolve::{Found, Resolver, Target, Want};
use crate::syntax::items::{self, ImplHeader};
use crate::syntax::references::{self, Reference};
use crate::syntax::{Kind, Source, Span};

/// Holds when at least one item of each list is kept.
type Requirement = Vec<Vec<ItemId>>;

/// An item that nothing names, which is needed when any of the requirements holds.
pub struct Condition {
    item: ItemId,
    requirements: Vec<Requirement>,
}

pub fn list(resolver: &Resolver) -> Vec<Condition> {
    let program = resolver.program;
    let condition = |item: ItemId| {
        let requirements = match program.items[item].kind {
            ItemKind::Impl { .. } => vec![subjects(resolver, item)],
            ItemKind::Call => call_requirements(resolver, item),
            ItemKind::Value if works_unnamed(program, item) => vec![Requirement::new()],
            _ => return None,
        };
        Some(Condition { item, requirements })
    };
    (0..program.items.len())
        .filter(|&item| program.owner(item) != USER)
        .filter_map(condition)
        .collect()
}

/// Whether the compiler or the linker finds a function or a static by its attributes.
fn works_unnamed(program: &Program, item: ItemId) -> bool {
    const HOOKS: [&str; 5] =
        ["global_allocator", "no_mangle", "export_name", "link_section", "used"];
    program.items[item].shape.attributes().any(|at| HOOKS.contains(&program.source(item).at(at)))
}

/// The libraries' traits and types in the header of an `impl`.
pub fn subjects(resolver: &Resolver, id: ItemId) -> Requirement {
    let (item, source) = (&resolver.program.items[id], resolver.program.source(id));
    if !matches!(item.kind, ItemKind::Impl { .. }) {
        return Vec::new();
    }
    let header = ImplHeader::at(source, item.shape.keyword);
    types_in(resolver, item.module, source, header.subject, &header.parameters)
}

/// An alias does not count, since its type can be used without it.
fn types_in(
    resolver: &Resolver,
    module: ModuleId,
    source: &Source,
    span: Span,
    parameters: &[&str],
) -> Requirement {
    let program = resolver.program;
    let as_type = |found: Found| match found.target {
        Target::Item(item) if !program.is_provided(item) => matches!(
            program.items[item].kind,
            ItemKind::Type { .. } | ItemKind::Trait { .. } | ItemKind::Call
        )
        .then_some(item),
        _ => None,
    };
    let meanings = |reference| match reference {
        Reference::Path { path, .. } if !parameters.contains(&path.head()) => {
            resolver.path(module, &path, Want::TypeOrValue).into_iter().map(as_type).collect()
        }
        _ => None,
    };
    let references = references::find(source, span, &program.crate_of(module).options);
    references
        .into_iter()
        .filter_map(meanings)
        .filter(|items: &Vec<ItemId>| !items.is_empty())
        .collect()
}

/// A macro call is needed for any `impl` that it may make. Where the header of one names no library
/// type, its type comes from the arguments.
fn call_requirements(resolver: &Resolver, call: ItemId) -> Vec<Requirement> {
    let (program, item) = (resolver.program, &resolver.program.items[call]);
    let source = program.source(call);
    let arguments = item.shape.keyword + 1..item.shape.span.end;
    let any_argument = types_in(resolver, item.module, source, arguments, &[]).concat();
    let texts = program.call_texts(call);

    let is_foreign = texts.len() == 1
        && !matches!(source.at(item.shape.keyword), "thread_local" | "compile_error");
    let names_a_file =
        item.shape.span.clone().any(|at| source.at(at) == "mod" && source.at(at + 2) == ";");

    let mut requirements = Vec::new();
    if is_foreign || names_a_file {
        // Its definition or a module's file is out of sight, so it may make anything.
        requirements.push(Vec::new());
    }
    for (source, span) in texts {
        for at in items::item_level(source, span).into_iter().filter(|&at| source.at(at) == "impl")
        {
            let header = ImplHeader::at(source, at);
            let named =
                types_in(resolver, item.module, source, header.subject.clone(), &header.parameters);
            let has_variable = header.subject.clone().any(|at| source.kind(at) == Kind::Variable);
            let is_by_arguments = named.is_empty() && has_variable && !any_argument.is_empty();
            requirements.push(if is_by_arguments { vec![any_argument.clone()] } else { named });
        }
    }
    requirements
}

impl Marker<'_> {
    pub(super) fn apply(&mut self, conditions: &[Condition]) {
        let program = self.program;
        for Condition { item, requirements } in conditions {
            let holds = |requirement: &Requirement| {
                requirement.iter().all(|items| items.iter().any(|&item| self.is_kept(item)))
            };
            if !self.marks.crates.contains(&program.owner(*item)) || !requirements.iter().any(holds)
            {
                continue;
            }
            match &program.items[*item].kind {
                ItemKind::Impl { members, is_inherent: true } => self.keep_mentioned(members),
                _ => self.keep(*item),
            }
        }

        for bound in self.bounds.clone() {
            if let ItemKind::Trait { members } = &program.items[bound].kind {
                self.keep_mentioned(members);
            }
        }
        for (module, traits) in self.traits.clone() {
            traits.iter().for_each(|found| self.keep_if_called(module, found));
        }
    }

    fn keep_mentioned(&mut self, members: &[ItemId]) {
        for &member in members {
            let is_mentioned = self.mentions.contains_key(&self.program.items[member].name);
            if is_mentioned || self.program.is_required(member) {
                self.keep(member);
            }
        }
    }

    /// Keeps a trait in `module`'s scope, if one of its methods is mentioned there or they are unknown.
    fn keep_if_called(&mut self, module: ModuleId, found: &Found) {
        let program = self.program;
        let Target::Item(item) = found.target else { return self.keep_found(found) };
        let ItemKind::Trait { members } = &program.items[item].kind else {
            return self.keep_found(found);
        };
        for &member in members {
            let is_called = self
                .mentions
                .get(&program.items[member].name)
                .is_some_and(|modules| modules.contains(&module));
            // Members that a macro makes have no names to go by.
            let is_unnamed =
                program.source(member).at(program.items[member].shape.keyword + 1) == "!";
            if is_called || is_unnamed {
                self.keep_found(found);
                self.keep(member);
            }
        }
    }
}
