//! Keeps two programs that talk to each other on one core. Only Linux can do so.
//!
//! They take turns, so a second core gains them little. Waking it costs several times as much as
//! the exchange itself, and the kernel charges part of that to the solution's CPU time.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
pub use elsewhere::{Reservation, keep_to};
#[cfg(target_os = "linux")]
pub use linux::{Reservation, keep_to};

#[cfg(not(target_os = "linux"))]
mod elsewhere {
    pub struct Reservation {
        pub core: usize,
    }

    impl Reservation {
        pub fn take() -> Option<Self> {
            None
        }
    }

    pub fn keep_to(_core: usize) {}
}
