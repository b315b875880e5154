//! Our own problems, through the real binary and under their manifests' limits.

use crate::sandbox::{Sandbox, finish};

#[test]
fn every_problem_passes_its_cases_and_agrees_with_its_reference() {
    let sandbox = Sandbox::new();
    let judge = |arguments: &[&str]| finish(&mut sandbox.command_in_repository(arguments));
    for problem in ["dungeon-master", "morning-after-halloween"] {
        judge(&["check", problem]).assert(0, &[" 0 failed"]).assert_lacks("warning");
        judge(&["stress", problem, "--seed", "1", "--seconds", "1", "--cases", "found"])
            .assert(0, &["No difference"]);
    }
}
