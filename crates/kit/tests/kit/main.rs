//! One program for these tests, because each program has to be linked.

mod compact;
mod input;
mod search;
