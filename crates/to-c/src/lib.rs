//! Turns one Rust file into one portable C file.
//!
//! Internal to `judge`: any release may change it.
