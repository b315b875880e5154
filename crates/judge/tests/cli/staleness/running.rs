//! Builds leave alone what other commands and programs are using.

use crate::sandbox::{Background, Sandbox, finish, wait_until};
use rustix::process::{Pid, Signal, kill_process};

#[test]
fn a_build_stays_while_a_check_runs_it_and_goes_afterwards() {
    let sandbox = Sandbox::with_case("", "");
    sandbox.write("cases/2.in", "").write("cases/2.out", "");
    sandbox.write_script("waiting", "touch started; until [ -e go ]; do sleep 0.01; done");
    let command = |arguments: &[&str]| {
        let mut command = sandbox.command(arguments);
        command.env("XDG_CACHE_HOME", sandbox.path("cache"));
        command
    };
    let builds = || sandbox.listing().iter().filter(|path| path.ends_with("main")).count();

    sandbox.write("a.c", "int main(void) { return 0; }");
    let check = command(&["check", "a.c", "--checker", "./waiting", "--jobs", "1"]);
    let mut check = Background::start(check);
    wait_until(|| sandbox.path("started").exists());
    for status in [1, 2] {
        sandbox.write("a.c", format!("int main(void) {{ return {status}; }}"));
        finish(&mut command(&["run", "a.c"])).assert(1, &[]);
    }
    assert_eq!(builds(), 3);
    sandbox.write("go", "");
    assert!(check.child.wait().unwrap().success());
    assert_eq!(builds(), 1);
}

#[test]
fn a_daemon_that_the_compiler_starts_lives_on() {
    let sandbox = Sandbox::with_case("", "");
    // It keeps the compiler's output open, too.
    let wrapper = "[ -e daemon ] || (setsid sh -c 'echo $$ > daemon; exec sleep 600' &)
        until [ -s daemon ]; do sleep 0.01; done; exec gcc \"$@\"";
    sandbox.write_script("wrapper", wrapper).write("a.c", "int main(void) { return 0; }");
    let outcome = finish(sandbox.command(&["check", "a.c"]).env("CC", "./wrapper"));
    let daemon = sandbox.read("daemon");
    let state = std::fs::read_to_string(format!("/proc/{}/stat", daemon.trim()));
    assert!(state.is_ok_and(|state| !state.contains(") Z ")), "the daemon was killed");
    kill_process(Pid::from_raw(daemon.trim().parse().unwrap()).unwrap(), Signal::KILL).unwrap();
    outcome.assert(0, &["AC"]);
}
