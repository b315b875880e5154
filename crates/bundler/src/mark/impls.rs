//! Finds the trait and the types that an `impl` is about.

use crate::model::{ItemId, ItemKind};
use crate::resolve::{Found, Namespace, Resolver, Target};
use crate::syntax::Span;
use crate::syntax::items::ImplHeader;
use crate::syntax::references::{self, Reference};

/// Ends the search in an alias that refers to itself.
const DEEPEST_ALIAS: usize = 8;

/// The inlined traits that an `impl` may implement. It is empty if the trait may be another one,
/// such as the standard library's.
pub fn traits(resolver: &Resolver, block: ItemId) -> Vec<ItemId> {
    let (item, source) = (&resolver.codebase.items[block], resolver.codebase.source(block));
    if !matches!(item.kind, ItemKind::Impl { is_inherent: false, .. }) {
        return Vec::new();
    }
    let subject = ImplHeader::at(source, item.shape.keyword).subject;
    let references =
        references::find(source, subject, &resolver.codebase.crate_of(item.module).options);
    let Some(Reference::Path { path, .. }) = references.first() else { return Vec::new() };
    let as_trait = |found: Found| match found.target {
        Target::Item(id) if matches!(resolver.codebase.items[id].kind, ItemKind::Trait { .. }) => {
            Some(id)
        }
        _ => None,
    };
    let found = resolver.path(item.module, path, Namespace::TypeOrValue);
    found.into_iter().map(as_trait).collect::<Option<_>>().unwrap_or_default()
}

/// The members of that name in the traits that an `impl` may be of.
pub fn declarations(resolver: &Resolver, block: ItemId, name: &str) -> Vec<ItemId> {
    let members = traits(resolver, block).into_iter().flat_map(|id| resolver.codebase.members(id));
    members.copied().filter(|&member| resolver.codebase.items[member].name == name).collect()
}

/// The libraries' traits and types in the header of an `impl`.
pub fn subjects(resolver: &Resolver, id: ItemId) -> Vec<Vec<ItemId>> {
    let header =
        ImplHeader::at(resolver.codebase.source(id), resolver.codebase.items[id].shape.keyword);
    types_in(resolver, id, header.subject, &header.parameters, 0)
}

/// An alias is replaced by the types in it, since code can use those without naming the alias.
fn types_in(
    resolver: &Resolver,
    id: ItemId,
    span: Span,
    parameters: &[&str],
    depth: usize,
) -> Vec<Vec<ItemId>> {
    let (codebase, module) = (resolver.codebase, resolver.codebase.items[id].module);
    let (source, mut types) = (codebase.source(id), Vec::new());
    // The names inside `<A as B>::C` or `name!(…)` say nothing about the resulting type, so they
    // are skipped.
    let (mut opened, mut hidden) = (Vec::new(), Vec::new());
    for at in span.clone() {
        match source.at(at) {
            "<" => opened.push(at),
            ">" if let Some(open) = opened.pop() => {
                hidden.extend((source.at(at + 1) == "::").then_some(open..at))
            }
            _ if source.is_macro_call(at) => hidden.push(at..source.after(at + 2)),
            _ => {}
        }
    }
    for reference in references::find(source, span, &codebase.crate_of(module).options) {
        let Reference::Path { path, span, .. } = reference else { continue };
        if parameters.contains(&path.head()) || hidden.iter().any(|part| part.contains(&span.start))
        {
            continue;
        }
        let as_item = |found: Found| match found.target {
            Target::Item(item) if found.beyond == 0 => Some(item),
            _ => None,
        };
        let found = resolver.path(module, &path, Namespace::TypeOrValue).into_iter().map(as_item);
        let mut items = found.collect::<Option<Vec<_>>>().unwrap_or_default();
        items.dedup();
        let is_type = |&item: &ItemId| {
            matches!(codebase.items[item].kind, ItemKind::Type { .. } | ItemKind::Trait { .. })
        };
        match items[..] {
            [alias]
                if matches!(codebase.items[alias].kind, ItemKind::Alias)
                    && depth < DEEPEST_ALIAS =>
            {
                let (source, shape) = (codebase.source(alias), &codebase.items[alias].shape);
                let sign =
                    source.outside_angles(shape.span.clone()).find(|&at| source.at(at) == "=");
                let sign = sign.unwrap_or(shape.span.end);
                let parameters: Vec<&str> =
                    (shape.keyword + 2..sign).map(|at| source.at(at)).collect();
                types.extend(types_in(
                    resolver,
                    alias,
                    sign..shape.span.end,
                    &parameters,
                    depth + 1,
                ));
            }
            [_, ..] if items.iter().all(is_type) => types.push(items),
            _ => {}
        }
    }
    types
}
