//! Drives the real binary, mostly with deliberately bad programs.

mod bundle;
mod cases;
mod cleanup;
mod comparison;
mod import;
mod import_links;
mod judges;
mod limits;
mod problems;
mod referees;
mod sandbox;
#[path = "../../../sites/tests/sites/server.rs"]
mod server;
mod stress;
mod submit;
mod surroundings;
