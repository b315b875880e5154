//! Drives the real binary, mostly with deliberately bad programs.

mod bundle;
mod c_file;
mod cases;
mod cleanup;
mod comparison;
mod compete;
mod explanations;
mod files;
mod formats;
mod https;
mod import;
mod import_links;
mod judges;
mod kattis;
mod limits;
mod list;
mod loose;
mod missing_crates;
mod names;
mod optimisation;
mod own_cases;
mod polygon;
mod problems;
mod referees;
mod sandbox;
#[path = "../../../sites/tests/sites/server.rs"]
mod server;
mod shrinking;
mod slow;
mod solutions;
mod staleness;
mod stress;
mod submit;
mod surroundings;
mod targets;
mod workspaces;
