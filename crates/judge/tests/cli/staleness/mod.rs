//! A verdict is never that of an older build, and a build never disturbs another command.

mod c;
mod random_edits;
mod results;
mod running;
mod rust;
