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
use crate::model::{CrateId, Item, ItemId, ItemKind, Module, Program, USER};
use crate::resolve::Resolver;
use crate::syntax::Source;
use items::Loader;
use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

/// Each round expands the procedural macros that the one before has written.
const MOST_ROUNDS: usize = 32;

/// Texts with their procedural macros expanded, by the file and the text that they replace.
type Replacements = HashMap<(PathBuf, String), Source>;

/// With `is_narrow`, published crates lose their code for machines that no judge has.
pub fn load(cargo: &Cargo, is_narrow: bool) -> Result<Program> {
    let (mut replacements, mut expander) = (Replacements::new(), procedural::Expander::new(cargo));
    for _ in 0..MOST_ROUNDS {
        let mut program = Program { crates: cargo.crates.clone(), ..Program::default() };
        for (id, owner) in program.crates.iter_mut().enumerate() {
            owner.root = id;
            owner.options.is_narrow = is_narrow && owner.options.is_closed;
            program.modules.push(Module { owner: id, ..Module::default() });
        }
        load_crate(cargo, &mut program, USER, &replacements, &mut BTreeSet::new())?;
        let expanded = expander.expand(&Resolver::new(&program))?;
        if expanded.is_empty() {
            list_members(&mut program);
            calls::choose_written_out(&mut program);
            share_macros(&mut program);
            choose_aliases(&mut program);
            return Ok(program);
        }
        replacements.extend(expanded);
    }
    Err(Error::DoesNotCompile(format!("procedural macros nest over {MOST_ROUNDS} deep")))
}

fn load_crate(
    cargo: &Cargo,
    program: &mut Program,
    id: CrateId,
    replacements: &Replacements,
    loaded: &mut BTreeSet<CrateId>,
) -> Result<()> {
    if !loaded.insert(id) || program.crates[id].is_provided {
        return Ok(());
    }
    scripts::apply(cargo, &mut program.crates[id]);
    if program.crates[id].refusal.is_some() {
        return Ok(());
    }
    let mut unseen = program.files.len();
    let mut loader = Loader::new(program, id, replacements);
    loader.load_root()?;
    if loader.program.crates[id].is_procedural {
        procedural::declare(loader.program, id);
        return Ok(());
    }
    // A call by path has to wait for the items, and the crates, that its path goes through.
    loop {
        let program = &mut *loader.program;
        let mut named = BTreeSet::new();
        for source in &program.files[unseen..] {
            let externs = &program.crates[id].externs;
            named.extend(source.all().filter_map(|at| externs.get(source.at(at)).copied()));
        }
        for library in named {
            load_crate(cargo, program, library, replacements, loaded)?;
        }
        unseen = program.files.len();
        if !loader.expand_waiting()? {
            loader.guess_names();
            return Ok(());
        }
    }
}

fn list_members(program: &mut Program) {
    // What a call makes comes after it.
    for id in (0..program.items.len()).rev() {
        let flattened = |child: ItemId| match program.items[child].kind {
            ItemKind::Call(_) => program.members(child).to_vec(),
            ItemKind::Disabled => Vec::new(),
            _ => vec![child],
        };
        program.items[id].members = program.children(id).into_iter().flat_map(flattened).collect();
    }
}

/// A `use` of a macro's bare name makes it reachable by path.
fn share_macros(program: &mut Program) {
    let imported = program.items.iter().flat_map(|item| match &item.kind {
        ItemKind::Import(import) if let [name] = &import.path.segments[..] => {
            program.textual_macros(item.last_macro, name)
        }
        _ => Vec::new(),
    });
    for id in imported.collect::<Vec<_>>() {
        if let ItemKind::Macro { is_shared, .. } = &mut program.items[id].kind {
            *is_shared = true;
        }
    }
}

/// Each library's module takes the library's name, unless the user's root has a use for that name.
fn choose_aliases(program: &mut Program) {
    for id in 1..program.crates.len() {
        let user = &program.crates[USER];
        let is_own_declaration = |&item: &ItemId| {
            let Item { shape, kind, .. } = &program.items[item];
            program.source(item).at(shape.keyword) == "crate"
                && matches!(kind, ItemKind::Import(import) if import.rename.is_none())
        };
        let is_taken = |alias: &String| {
            program.modules[user.root]
                .names
                .get(alias)
                .is_some_and(|items| !items.iter().all(is_own_declaration))
                || user.externs.get(alias).is_some_and(|&other| other != id)
                || program.crates.iter().enumerate().any(|(number, other)| {
                    other.alias == *alias
                        || (number != id && other.is_provided && other.name == *alias)
                })
        };
        let mut alias = program.crates[id].name.clone();
        while is_taken(&alias) {
            alias.push('_');
        }
        program.crates[id].alias = alias;
    }
}
