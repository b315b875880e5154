//! Addresses, requests and pages: all that the judges' own files need of the web.

mod body;
mod client;
pub mod html;
mod reply;
mod tls;
mod url;

pub use body::Body;
pub use client::Client;
pub use reply::{Reply, text_of};
pub use url::Url;
