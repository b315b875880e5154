//! What things are called in the bundle.

use crate::mark::Need;
use crate::model::{CrateId, ItemId, ItemKind, Program, USER};

pub fn crate_path(program: &Program, id: CrateId) -> String {
    match &program.crates[id] {
        _ if id == USER => "crate".to_string(),
        library if library.is_provided => format!("::{}", library.name),
        library => format!("crate::{}", library.alias),
    }
}

/// The name of a shared macro. They all land in the bundle's root, so each must be unique.
pub fn shared_name(program: &Program, id: ItemId) -> String {
    let (item, owner) = (&program.items[id], program.owner(id));
    let name = format!("__{}_{}", program.crates[owner].alias, item.name);
    if matches!(item.kind, ItemKind::Macro { is_exported: true, .. }) {
        return name;
    }
    let earlier = program.modules[..item.module].iter().filter(|module| module.owner == owner);
    format!("{name}_{}", earlier.count())
}

/// What follows `use`.
pub fn import(program: &Program, need: &Need) -> String {
    match need {
        Need::Crate(id, name)
            if !program.crates[*id].is_provided && program.crates[*id].alias == *name =>
        {
            crate_path(program, *id)
        }
        Need::Crate(id, name) => format!("{} as {name}", crate_path(program, *id)),
        Need::Macro(id) => {
            format!("crate::{} as {}", shared_name(program, *id), program.items[*id].name)
        }
        Need::MacroOf(id, name) => format!("{}::{name}", crate_path(program, *id)),
        Need::Standard(name) => format!("std as {name}"),
        Need::Prelude(module, name) => format!("std::{module}::{name}"),
    }
}
