//! What cannot be bundled, and how that is told.

use crate::project::{Project, USUAL};
use judge_bundler::Error;

fn error(project: &Project, edition: u16) -> Error {
    project.try_bundle(&project.request(&[edition])).unwrap_err()
}

#[test]
fn an_error_in_the_judge_s_edition_is_placed_in_the_original_file() {
    let files = "#[cfg(test)]\nmod tests {}\nmod deep;\nfn main() { deep::run() }\n//- src/deep.rs\n\
                 #[test]\nfn gone() {}\n\npub fn run() {\n    let gen = 1;\n}\n";
    let Error::DoesNotCompile(message) = error(&Project::new(USUAL, files), 2024) else { panic!() };
    assert!(message.contains("edition 2024") && message.contains("src/deep.rs:5: "), "{message}");
}

#[test]
fn broken_source_is_an_error_with_its_place_and_never_a_panic() {
    let faults = [
        ("fn main() {\n(\n}", "src/main.rs:3"),
        ("\nmod absent;\nfn main() {}", "src/main.rs:2"),
        ("#[path = \"main.rs\"] mod again;", "circular"),
        ("fn main() {}\npub", "src/main.rs:2"),
        (
            "fn main() {}\nuse ; impl < ; mod ; enum ; macro_rules! ; extern crate ; #[cfg()] trait",
            "src/main.rs:2",
        ),
        ("use proconio::input;\nfn main() {\n input! { x: Unknown }\n}", "src/main.rs:3"),
    ];
    for (source, place) in faults {
        let Error::DoesNotCompile(message) = error(&Project::new(USUAL, source), 2021) else {
            panic!("{source}")
        };
        assert!(message.contains(place), "{source}: {message}");
    }
}

#[test]
fn a_procedural_macro_or_a_build_script_is_refused_by_name_but_only_if_it_is_used() {
    let libraries = r#"
//- magic/Cargo.toml
package = { name = "magic", version = "0.1.0", edition = "2021" }
lib = { proc-macro = true }
//- magic/src/lib.rs
//- made/Cargo.toml
package = { name = "made", version = "0.1.0", edition = "2021" }
//- made/build.rs
fn main() {}
//- made/src/lib.rs
"#;
    let dependencies = "magic = { path = \"magic\" }\nmade = { path = \"made\" }";
    let uses = [
        ("#[derive(magic::Trick)] struct Hat;", "magic"),
        ("#[macro_use] extern crate magic;", "magic"),
        ("use made::*;", "made"),
    ];
    for (code, culprit) in uses {
        let project = Project::new(dependencies, &format!("{code} fn main() {{}}{libraries}"));
        assert!(
            matches!(error(&project, 2021), Error::CannotInline { name, .. } if name == culprit),
            "{code}"
        );
    }
    Project::new(dependencies, &format!("fn main() {{ print!(\"1\") }}{libraries}")).bundle(
        &[2021],
        "",
        "1",
    );
}
