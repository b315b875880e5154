//! On Ctrl-C, SIGTERM or a closed terminal, ends every program and removes every temporary file.

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{io, thread};

/// Held by whichever thread is ending the process.
static ENDING: Mutex<()> = Mutex::new(());

fn ending() -> MutexGuard<'static, ()> {
    ENDING.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn install() -> io::Result<()> {
    let mut signals = Signals::new([SIGINT, SIGTERM, SIGHUP, SIGQUIT])?;
    thread::spawn(move || signals.forever().next().map(die_of));
    Ok(())
}

/// Cleans up, then dies of the signal itself, so that a calling script stops too.
pub fn die_of(signal: i32) {
    let _ending = ending();
    judge_harness::shut_down();
    let _ = signal_hook::low_level::emulate_default_handler(signal);
    std::process::exit(128 + signal);
}

/// Never returns if a signal is being handled, which keeps the errors that it causes off the screen.
pub fn yield_to_signal() {
    drop(ending());
}
