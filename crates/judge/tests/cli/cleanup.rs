//! Nothing that a case started outlives it.

use crate::sandbox::{Sandbox, wait_until};
use rustix::process::{Pid, Signal, kill_process};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;

/// Starts a plain background child and a daemon, both holding the output open, and notes their ids.
const SPAWNER: &str = "
    sleep 600 & echo $! > child
    (setsid sh -c 'echo $$ > daemon; exec sleep 600' &)
    until [ -s daemon ]; do sleep 0.01; done
";

fn assert_nothing_is_left(sandbox: &Sandbox) {
    for file in ["child", "daemon"] {
        assert!(
            !Path::new("/proc").join(sandbox.read(file).trim()).exists(),
            "the {file} still runs"
        );
    }
    assert_eq!(std::fs::read_dir(sandbox.temporary.path()).unwrap().count(), 0);
}

#[test]
fn background_children_neither_stall_a_case_nor_outlive_it() {
    let sandbox = Sandbox::with_case("", "");
    assert_eq!(sandbox.verdict(SPAWNER, &["--checker", "true"]), "AC");
    assert_nothing_is_left(&sandbox);
}

#[test]
fn a_signal_ends_every_program_and_removes_every_temporary_file() {
    for signal in [Signal::INT, Signal::TERM] {
        let sandbox = Sandbox::with_case("", "");
        sandbox.write("solution.sh", format!("{SPAWNER} touch ready; sleep 600"));
        let mut judge = sandbox.start(&[
            "check",
            "--run",
            "sh solution.sh",
            "--cases",
            "cases",
            "--checker",
            "true",
            "--time-limit",
            "99",
        ]);
        wait_until(|| sandbox.path("ready").exists());
        kill_process(Pid::from_child(&judge.child), signal).unwrap();
        assert_eq!(judge.child.wait().unwrap().signal(), Some(signal.as_raw()));
        assert_nothing_is_left(&sandbox);
    }
}
