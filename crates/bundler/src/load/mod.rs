//! Reads the crates that the solution names into modules and `items`, with what `cfg` turns off left
//! out, and with macro `calls` among the items and `procedural` macros expanded.

mod calls;
mod items;
mod procedural;
mod proconio;
mod scripts;
mod server;

use crate::cargo::Cargo;
use crate::error::{Error, Result};
use crate::model::{Codebase, CrateId, Item, ItemId, ItemKind, Module, USER};
use crate::resolve::Resolver;
use crate::syntax::Source;
use items::Loader;
use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

/// A procedural macro's output may call another one, which the next round expands.
const MOST_ROUNDS: usize = 32;

/// Texts with their procedural macros expanded, by the file and the text that they replace.
type Replacements = HashMap<(PathBuf, String), Source>;

/// With `is_narrow`, published crates lose their code for machines that no judge has.
pub fn load(cargo: &Cargo, is_narrow: bool) -> Result<Codebase> {
    let (mut replacements, mut expander) = (Replacements::new(), procedural::Expander::new(cargo));
    for _ in 0..MOST_ROUNDS {
        let mut codebase = Codebase { crates: cargo.crates.clone(), ..Codebase::default() };
        for (id, owner) in codebase.crates.iter_mut().enumerate() {
            owner.root = id;
            owner.options.is_narrow = is_narrow && owner.options.are_unknown_names_off;
            codebase.modules.push(Module { owner: id, ..Module::default() });
        }
        load_crate(cargo, &mut codebase, USER, &replacements, &mut BTreeSet::new())?;
        let expanded = expander.expand(&Resolver::new(&codebase))?;
        if expanded.is_empty() {
            list_members(&mut codebase);
            calls::choose_written_out(&mut codebase);
            share_macros(&mut codebase);
            choose_aliases(&mut codebase);
            return Ok(codebase);
        }
        replacements.extend(expanded);
    }
    Err(Error::DoesNotCompile(format!("procedural macros nest over {MOST_ROUNDS} deep")))
}

fn load_crate(
    cargo: &Cargo,
    codebase: &mut Codebase,
    id: CrateId,
    replacements: &Replacements,
    loaded: &mut BTreeSet<CrateId>,
) -> Result<()> {
    if !loaded.insert(id) || codebase.crates[id].is_provided {
        return Ok(());
    }
    scripts::apply(cargo, &mut codebase.crates[id]);
    if codebase.crates[id].refusal.is_some() {
        return Ok(());
    }
    let mut unseen = codebase.files.len();
    let mut loader = Loader::new(codebase, id, replacements);
    loader.load_root()?;
    if loader.codebase.crates[id].is_procedural {
        procedural::declare(loader.codebase, id);
        return Ok(());
    }
    // A macro that is called by path can be expanded only once the crates and items on that path
    // are loaded.
    loop {
        let codebase = &mut *loader.codebase;
        let mut named = BTreeSet::new();
        for source in &codebase.files[unseen..] {
            let externs = &codebase.crates[id].externs;
            named.extend(source.all().filter_map(|at| externs.get(source.at(at)).copied()));
        }
        for library in named {
            load_crate(cargo, codebase, library, replacements, loaded)?;
        }
        unseen = codebase.files.len();
        if !loader.expand_waiting()? {
            loader.guess_names();
            return Ok(());
        }
    }
}

fn list_members(codebase: &mut Codebase) {
    // A call's items have higher numbers than the call, so going backwards lists them first.
    for id in (0..codebase.items.len()).rev() {
        let flattened = |child: ItemId| match codebase.items[child].kind {
            ItemKind::Call(_) => codebase.members(child).to_vec(),
            ItemKind::Disabled => Vec::new(),
            _ => vec![child],
        };
        codebase.items[id].members =
            codebase.children(id).into_iter().flat_map(flattened).collect();
    }
}

/// A `use` of a macro's bare name makes it reachable by path.
fn share_macros(codebase: &mut Codebase) {
    let imported = codebase.items.iter().flat_map(|item| match &item.kind {
        ItemKind::Import(import) if let [name] = &import.path.segments[..] => {
            codebase.textual_macros(item.last_macro, name)
        }
        _ => Vec::new(),
    });
    for id in imported.collect::<Vec<_>>() {
        if let ItemKind::Macro { is_shared, .. } = &mut codebase.items[id].kind {
            *is_shared = true;
        }
    }
}

/// Each library's module takes the library's name, with `_` added while that name is taken in the
/// user's root module.
fn choose_aliases(codebase: &mut Codebase) {
    for id in 1..codebase.crates.len() {
        let user = &codebase.crates[USER];
        let is_own_declaration = |&item: &ItemId| {
            let Item { shape, kind, .. } = &codebase.items[item];
            codebase.source(item).at(shape.keyword) == "crate"
                && matches!(kind, ItemKind::Import(import) if import.rename.is_none())
        };
        let is_taken = |alias: &String| {
            codebase.modules[user.root]
                .names
                .get(alias)
                .is_some_and(|items| !items.iter().all(is_own_declaration))
                || user.externs.get(alias).is_some_and(|&other| other != id)
                || codebase.crates.iter().enumerate().any(|(number, other)| {
                    other.alias == *alias
                        || (number != id && other.is_provided && other.name == *alias)
                })
        };
        let mut alias = codebase.crates[id].name.clone();
        while is_taken(&alias) {
            alias.push('_');
        }
        codebase.crates[id].alias = alias;
    }
}
