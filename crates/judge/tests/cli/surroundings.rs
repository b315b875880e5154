//! Whatever started `judge`, be it a container, `nohup` or a daemon, it works the same.

use crate::sandbox::{Background, Sandbox, finish, skip, wait_until};
use rustix::process::{Pid, Signal, kill_process};
use std::process::Command;

const CHECK: [&str; 5] = ["check", "--run", "sh solution.sh", "--cases", "cases"];

/// Runs a command as process 1, with the leader of its session out of sight, as a container may.
const CONTAINER: [&str; 6] =
    ["unshare", "--user", "--map-root-user", "--pid", "--fork", "--mount-proc"];

fn can_make_containers() -> bool {
    let status = Command::new(CONTAINER[0]).args(&CONTAINER[1..]).arg("true").status();
    status.is_ok_and(|status| status.success())
        || skip("a container test", "this system lets `unshare` make no process namespace")
}

fn echo_case(script: &str) -> Sandbox {
    let sandbox = Sandbox::with_case("1\n", "1\n");
    sandbox.write("solution.sh", script);
    sandbox
}

#[test]
fn in_a_container_leftovers_are_ended_before_the_next_case() {
    if can_make_containers() {
        let sandbox = echo_case(
            "[ -s daemon ] && [ -e /proc/$(cat daemon) ] && exit 1
            rm -f daemon
            setsid sh -c 'echo $$ > daemon; exec sleep 600' &
            until [ -s daemon ]; do sleep 0.01; done
            cat",
        );
        sandbox.write("cases/2.in", "2\n").write("cases/2.out", "2\n");
        finish(sandbox.command_under(&CONTAINER, &CHECK).args(["--jobs", "1"]))
            .assert(0, &["2 passed, 0 failed"]);
    }
}

#[test]
fn as_process_1_a_signal_ends_it_with_the_usual_status() {
    if can_make_containers() {
        let sandbox = echo_case("kill -TERM $PPID; sleep 600");
        finish(&mut sandbox.command_under(&CONTAINER, &CHECK)).assert(128 + 15, &[]);
    }
}

#[test]
fn a_parent_that_ignores_its_children_changes_no_verdict() {
    let parent = ["bash", "-c", "trap '' CHLD; exec \"$@\"", "bash"];
    finish(&mut echo_case("cat").command_under(&parent, &CHECK)).assert(0, &["AC"]);
    finish(&mut echo_case("cat; exit 3").command_under(&parent, &CHECK))
        .assert(1, &["RE", "exit status 3"]);
}

#[test]
fn under_nohup_it_outlives_its_terminal() {
    let sandbox = echo_case("touch ready; until [ -e go ]; do sleep 0.01; done; sleep 0.2; cat");
    let arguments = [&CHECK[..], &["--time-limit", "99"]].concat();
    let mut judge = Background::start(sandbox.command_under(&["nohup"], &arguments));
    wait_until(|| sandbox.path("ready").exists());
    kill_process(Pid::from_child(&judge.child), Signal::HUP).unwrap();
    sandbox.write("go", "");
    assert_eq!(judge.child.wait().unwrap().code(), Some(0));
}
