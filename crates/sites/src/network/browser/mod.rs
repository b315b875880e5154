//! The way to judges that only a browser can reach.

pub mod companion;
pub mod cph_submit;
pub mod hand_over;
mod listener;
