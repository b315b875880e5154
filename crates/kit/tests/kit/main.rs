//! One program for these tests, because each program has to be linked.

mod compact;
mod generator;
mod input;
mod search;
