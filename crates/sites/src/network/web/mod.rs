//! Requests and replies, for the files in `site`.

mod body;
mod client;
pub mod html;
mod reply;
mod tls;

pub use body::Body;
pub use client::Client;
pub use reply::{Reply, text_of};
