//! `judge new` in workspaces of the user's own making, and the kit in each.

use crate::sandbox::{Sandbox, finish, repository};
use std::process::Command;

const LIBRARY: &str =
    "--- Cargo.toml\n[package]\nname = \"NAME\"\nedition = \"2021\"\n--- src/lib.rs\n";

fn assert_cargo_reads(sandbox: &Sandbox) {
    let mut cargo = Command::new("cargo");
    cargo.args(["metadata", "--no-deps", "--format-version=1"]).current_dir(sandbox.path(""));
    finish(&mut cargo).assert(0, &["src/main.rs"]);
}

#[test]
fn a_workspace_is_given_what_it_lacks_and_keeps_what_it_has() {
    let sandbox = Sandbox::new();
    let own = "# Mine.\r\n[workspace]\r\nmembers = [\r\n    \"mine\",\r\n]\r\n\r\n[workspace.dependencies]\r\nitertools = \"0.13\" # old\r\n";
    sandbox.write("Cargo.toml", own).write_all("mine", &LIBRARY.replace("NAME", "mine"));
    let added = "Added to Cargo.toml: the members \"crates/problems/*\", the dependency proconio.";
    sandbox.run("new first").assert(0, &[added, "Added crates/kit"]);
    let expected = own.replace("\"mine\",", "\"mine\",\r\n    \"crates/problems/*\",");
    assert!(sandbox.read("Cargo.toml").starts_with(&expected), "{}", sandbox.read("Cargo.toml"));
    sandbox.run("new second").assert(0, &[]).assert_lacks("Added");
    assert_cargo_reads(&sandbox);
}

#[test]
fn where_every_folder_in_crates_is_a_member_problems_go_beside_it() {
    let sandbox = Sandbox::new();
    sandbox.write("Cargo.toml", "[workspace]\nmembers = [\"crates/*\"]");
    sandbox.write_all("crates/mine", &LIBRARY.replace("NAME", "mine"));
    sandbox.run("new first").assert(0, &["in problems/first/src/main.rs"]);
    assert_cargo_reads(&sandbox);
    assert_eq!(sandbox.run("list --json").column("problem"), ["first"]);
}

#[test]
fn a_lone_package_becomes_a_workspace_unless_that_would_break_another() {
    let sandbox = Sandbox::new();
    sandbox.write_all(".", &LIBRARY.replace("NAME", "outer"));
    sandbox.write_all("inner", &LIBRARY.replace("NAME", "inner"));
    let before = sandbox.listing();
    sandbox.run("new first").assert(2, &["inner/Cargo.toml"]);
    assert_eq!(sandbox.listing(), before);
    std::fs::remove_dir_all(sandbox.path("inner")).unwrap();
    sandbox.run("new first").assert(0, &["Added to Cargo.toml"]);
    assert_cargo_reads(&sandbox);
}

#[test]
fn the_template_s_manifest_may_have_either_name() {
    let sandbox = Sandbox::new();
    sandbox.write("template/problem.toml", "[package.metadata.judge]\ntime-limit = 7");
    sandbox.run("new first").assert(0, &[]).assert_lacks("warning");
    assert!(sandbox.read("crates/problems/first/Cargo.toml").contains("time-limit = 7"));
    sandbox
        .write("template/Cargo.toml", "memory-limit = 9\n[package.metadata.judge]\ntime-limit = 8");
    let warnings =
        ["template/problem.toml is not used", "Cargo.toml: `memory-limit` has no effect"];
    sandbox.run("new second").assert(0, &warnings);
    assert!(sandbox.read("crates/problems/second/Cargo.toml").contains("time-limit = 8"));
}

#[test]
fn a_new_workspace_has_the_very_sources_of_the_kit() {
    let sandbox = Sandbox::new();
    sandbox.run("new first").assert(0, &[]);
    assert!(sandbox.read("crates/problems/first/Cargo.toml").contains("kit.workspace = true"));
    let mut diff = Command::new("diff");
    diff.arg("-r").args([repository(), sandbox.path("")].map(|root| root.join("crates/kit/src")));
    finish(&mut diff).assert(0, &[]);
}

#[test]
fn the_user_s_own_kit_is_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("Cargo.toml", "[workspace]\nmembers = [\"crates/kit\"]");
    sandbox.write_all("crates/kit", &LIBRARY.replace("NAME", "kit"));
    let own = || {
        Vec::from_iter(
            sandbox
                .listing()
                .into_iter()
                .filter(|path| path.starts_with(sandbox.path("crates/kit"))),
        )
    };
    let before = own();
    sandbox.run("new first").assert(0, &[]);
    assert!(!sandbox.read("crates/problems/first/Cargo.toml").contains("kit"));
    assert_eq!(own(), before);
    assert_cargo_reads(&sandbox);
}
