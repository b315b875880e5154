//! What a name on the command line means.

use crate::sandbox::Sandbox;

fn with_problems(names: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    for name in names {
        sandbox.judge(&["new", name]).assert(0, &[]);
    }
    sandbox
}

#[test]
fn an_ending_that_fits_several_means_the_one_made_last_in_any_letter_case() {
    let sandbox = with_problems(&["abc500-a", "abc500-b", "abc499-a", "banana"]);
    // Working on an older problem does not make it the latest.
    sandbox.configure("abc500-a", "time-limit = 3");
    for name in ["a", "A"] {
        let outcome =
            sandbox.judge(&["list", "--json", name]).assert(0, &["is abc499-a, the latest of 2"]);
        assert_eq!(outcome.column("problem"), ["abc499-a"]);
    }
    assert_eq!(sandbox.run("list --json ABC500-A").column("problem"), ["abc500-a"]);
    assert_eq!(sandbox.run("list --json 'ABC500-*'").column("problem"), ["abc500-a", "abc500-b"]);

    // A problem that was copied by hand has no record, and goes by its folder's date.
    let manifest = sandbox.read("crates/problems/abc500-b/Cargo.toml").replace("abc500", "abc1");
    std::thread::sleep(std::time::Duration::from_millis(20));
    sandbox.write("crates/problems/abc1-b/Cargo.toml", manifest);
    assert_eq!(sandbox.run("list --json b").column("problem"), ["abc1-b"]);
}

#[test]
fn a_referee_goes_to_the_problem_that_the_name_means() {
    let sandbox = with_problems(&["abc500-e"]);
    sandbox.run("new E --checker").assert(0, &["Added crates/problems/abc500-e/checker.rs"]);
    assert!(
        sandbox.read("crates/problems/abc500-e/Cargo.toml").contains("name = \"abc500-e-checker\"")
    );
    sandbox.run("new f --interactor").assert(0, &["Created f"]);
    assert_eq!(sandbox.run("list --json").column("problem"), ["abc500-e", "f"]);
}

#[test]
fn problems_are_listed_in_natural_order() {
    let sandbox = with_problems(&["p10", "p2", "p1"]);
    assert_eq!(sandbox.run("list --json").column("problem"), ["p1", "p2", "p10"]);
}
