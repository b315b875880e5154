//! One module for each command. It reads its arguments, calls the libraries, and hands what they
//! return to the terminal.

pub mod bundle;
pub mod check;
pub mod import;
pub mod judges;
pub mod list;
pub mod new;
pub mod run;
pub mod stress;
pub mod submit;
