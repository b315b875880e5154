//! What the unit tests and the whole-program tests share.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::{Command, Output};

/// The ways that judges compile, and one that stops at undefined behaviour.
pub const BUILDS: [&[&str]; 7] = [
    &["-ansi", "-pedantic-errors", "-Wno-long-long", "-O2"],
    &["-ansi", "-O0"],
    &["-x", "c++", "-std=c++98", "-O2"],
    &["-ansi", "-m32", "-O2"],
    &["-x", "c++", "-std=c++98", "-m32", "-O0"],
    &["-ansi", "-m32", "-O0"],
    &["-O0", "-fsanitize=undefined,float-cast-overflow", "-fno-sanitize-recover=all"],
];

/// Says so on the real standard error, which the test harness does not capture.
pub fn skip(what: &str) {
    let is_complete =
        ["CI", "JUDGE_WASM_RUSTC"].iter().all(|name| std::env::var_os(name).is_some());
    assert!(!is_complete, "CI may not skip {what}");
    let test = std::thread::current().name().unwrap_or_default().to_string();
    std::io::stderr().write_all(format!("SKIPPED in {test}: {what}\n").as_bytes()).unwrap();
}

/// Whether this machine's C compiler can build with these flags at all.
pub fn can_build(flags: &[&str], folder: &Path) -> bool {
    let built = super::compile("#include<stdio.h>\nint main(){return 0;}\n", flags, folder).is_ok();
    if !built {
        skip(&format!("`cc {}`, which does not work here", flags.join(" ")));
    }
    built
}

pub fn run(command: &mut Command, input: &[u8], folder: &Path) -> Output {
    let path = folder.join("input");
    fs::write(&path, input).unwrap();
    command.stdin(File::open(path).unwrap()).output().unwrap()
}
