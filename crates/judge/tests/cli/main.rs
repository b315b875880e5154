//! Drives the real binary, mostly with deliberately bad programs.

mod bundle;
mod cases;
mod cleanup;
mod comparison;
mod import;
mod limits;
mod problems;
mod referees;
mod sandbox;
mod stress;
mod surroundings;
