//! Puts the file together: the user's code, the licence notices, and the libraries.

mod library;
mod minify;
mod notices;
mod user;

use crate::error::Result;
use crate::mark::Marks;
use crate::model::{CrateId, FileId, USER};
use crate::resolve::Resolver;

pub struct Draft {
    pub text: String,
    /// For each line of the user's part, the file and line that it comes from.
    pub origins: Vec<Option<(FileId, usize)>>,
    /// Each inlined crate's name and size, in the order in which they end the text.
    pub crates: Vec<(String, usize)>,
    /// The judge's own crates that it uses.
    pub provided: Vec<CrateId>,
}

pub fn print(resolver: &Resolver, marks: &Marks) -> Result<Draft> {
    let program = resolver.program;
    let libraries = marks.crates.iter().filter(|&&id| id != USER);
    let (provided, mut inlined): (Vec<CrateId>, Vec<CrateId>) =
        libraries.partition(|&&id| program.crates[id].is_provided);
    inlined.sort_by_key(|&id| &program.crates[id].alias);

    let (mut text, origins) = user::print(resolver, marks)?;
    text += &notices::print(&inlined.iter().map(|&id| &program.crates[id]).collect::<Vec<_>>());
    let mut crates = Vec::new();
    for id in inlined {
        let module = library::print(resolver, marks, id)?;
        crates.push((program.crates[id].package.name.to_string(), module.len()));
        text += &module;
    }
    Ok(Draft { text, origins, crates, provided })
}
