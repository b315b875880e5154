//! What solutions share.
