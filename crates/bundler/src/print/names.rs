//! What things are called in the bundle.

use crate::mark::ExtraImport;
use crate::model::{Codebase, CrateId, ItemId, ItemKind, USER};

pub fn crate_path(codebase: &Codebase, id: CrateId) -> String {
    match &codebase.crates[id] {
        _ if id == USER => "crate".to_string(),
        library if library.is_provided => format!("::{}", library.name),
        library => format!("crate::{}", library.alias),
    }
}

/// The name of a shared macro. `#[macro_export]` puts them all in the bundle's root, so each must
/// be unique.
pub fn shared_name(codebase: &Codebase, id: ItemId) -> String {
    let (item, owner) = (&codebase.items[id], codebase.owner(id));
    let name = format!("__{}_{}", codebase.crates[owner].alias, item.name);
    if matches!(item.kind, ItemKind::Macro { is_exported: true, .. }) {
        return name;
    }
    let earlier = codebase.modules[..item.module].iter().filter(|module| module.owner == owner);
    format!("{name}_{}", earlier.count())
}

/// What follows `use`.
pub fn import(codebase: &Codebase, need: &ExtraImport) -> String {
    match need {
        ExtraImport::Crate(id, name)
            if !codebase.crates[*id].is_provided && codebase.crates[*id].alias == *name =>
        {
            crate_path(codebase, *id)
        }
        ExtraImport::Crate(id, name) => format!("{} as {name}", crate_path(codebase, *id)),
        ExtraImport::Macro(id) => {
            format!("crate::{} as {}", shared_name(codebase, *id), codebase.items[*id].name)
        }
        ExtraImport::MacroOf(id, name) => format!("{}::{name}", crate_path(codebase, *id)),
        ExtraImport::Standard(name) => format!("std as {name}"),
        ExtraImport::Prelude(module, name) => format!("std::{module}::{name}"),
    }
}
