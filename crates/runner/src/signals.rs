//! On Ctrl-C, SIGTERM or a closed terminal, ends every program and removes every temporary file.

use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{io, thread};

/// Held by whichever thread is ending the process.
static ENDING: Mutex<()> = Mutex::new(());

type Action = Box<dyn FnOnce() + Send>;

static ON_INTERRUPT: Mutex<Option<Action>> = Mutex::new(None);

fn ending() -> MutexGuard<'static, ()> {
    ENDING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Call it once, at the start of `main`.
pub fn install() -> io::Result<()> {
    // A parent may have left this ignored, and the kernel would then discard every exit status.
    set_ignored(SIGCHLD, false);
    let mut signals = Signals::new([SIGINT, SIGTERM, SIGQUIT])?;
    let under_nohup = set_ignored(SIGHUP, true);
    if !under_nohup {
        signals.add_signal(SIGHUP)?;
    }
    thread::spawn(move || signals.forever().next().map(die_of));
    Ok(())
}

/// Has `action` run if a signal ends this process, before the clean-up. It replaces any earlier one.
pub fn on_interrupt(action: impl FnOnce() + Send + 'static) {
    *ON_INTERRUPT.lock().unwrap_or_else(PoisonError::into_inner) = Some(Box::new(action));
}

/// Returns whether the signal was ignored before.
fn set_ignored(signal: i32, ignored: bool) -> bool {
    let action = if ignored { libc::SIG_IGN } else { libc::SIG_DFL };
    // SAFETY: neither action runs any code of ours.
    unsafe { libc::signal(signal, action) == libc::SIG_IGN }
}

/// Cleans up, then dies of the signal itself, so that a calling script stops too.
fn die_of(signal: i32) {
    let _ending = ending();
    if let Some(action) = ON_INTERRUPT.lock().unwrap_or_else(PoisonError::into_inner).take() {
        action();
    }
    crate::shut_down();
    // A container's first process cannot die of a signal that it sends itself.
    if std::process::id() != 1 {
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }
    std::process::exit(128 + signal);
}

/// Ends quietly by SIGPIPE, as any program does when its stdout has been closed.
pub fn die_of_closed_pipe() {
    die_of(SIGPIPE);
}

/// Never returns if a signal is being handled, which keeps the errors that it causes off the screen.
pub fn yield_to_signal() {
    drop(ending());
}
