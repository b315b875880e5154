//! Translates whole programs, and holds each against the same program built natively.

mod support;

use judge_to_c::{Error, Request, Translation, compile, translate};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, fs, thread};
use support::{BUILDS, can_build, run, skip};
use tempfile::TempDir;

const POJ: usize = 64 << 10;

struct Bench {
    folder: TempDir,
    rustc: PathBuf,
}

impl Bench {
    /// Nothing, and a word on why, if there is no compiler with the target.
    fn new() -> Option<Self> {
        let rustc = PathBuf::from(env::var_os("JUDGE_WASM_RUSTC").unwrap_or("rustc".into()));
        let question = ["--print", "target-libdir", "--target", "wasm32-unknown-unknown"];
        let answer = Command::new(&rustc).args(question).output().unwrap().stdout;
        if !Path::new(String::from_utf8_lossy(&answer).trim()).is_dir() {
            skip("all of it, for want of `rustup target add wasm32-unknown-unknown`");
            return None;
        }
        Some(Bench {
            folder: tempfile::Builder::new().prefix("a folder").tempdir().unwrap(),
            rustc,
        })
    }

    fn path(&self) -> &Path {
        self.folder.path()
    }

    fn request<'a>(&'a self, source: &'a str) -> Request<'a> {
        let (size_limit, memory_limit) = (Some(POJ), Some(64 << 20));
        Request {
            source,
            edition: 2021,
            rustc: &self.rustc,
            origin: "a test",
            size_limit,
            memory_limit,
        }
    }

    fn translate(&self, source: &str) -> Result<Translation, Error> {
        translate(&self.request(source), self.path())
    }

    fn build(&self, translation: &Translation, flags: &[&str]) -> Command {
        // As a web form would pass it on.
        let text = translation.text.replace('\n', "\r\n");
        assert_eq!(text.len(), translation.size);
        // No more stack than Visual C++ gives.
        let mut command = Command::new("sh");
        command.args(["-c", "ulimit -s 1024 && exec \"$0\""]);
        command.arg(compile(&text, flags, self.path()).unwrap());
        command
    }

    /// Checks that the C prints and ends as the native program does, in each of the builds.
    fn compare(
        &self,
        source: &str,
        translation: &Translation,
        builds: &[&[&str]],
        inputs: &[&str],
    ) {
        let (file, native) = (self.path().join("native.rs"), self.path().join("native"));
        fs::write(&file, source).unwrap();
        let mut rustc = Command::new(&self.rustc);
        assert!(
            rustc
                .args(["--edition=2021", "-Copt-level=1", "-o"])
                .args([&native, &file])
                .status()
                .unwrap()
                .success()
        );
        let mut native_command = Command::new("sh");
        native_command.args(["-c", "ulimit -s 65000 && exec \"$0\""]).arg(native);
        let outcome = |command: &mut Command, input: &str| {
            let output = run(command, input.as_bytes(), self.path());
            (output.status.code(), String::from_utf8(output.stdout).unwrap())
        };
        let expected: Vec<_> =
            inputs.iter().map(|input| outcome(&mut native_command, input)).collect();
        assert!(matches!(&expected[0], (Some(0), printed) if !printed.is_empty()));
        for flags in builds.iter().filter(|flags| can_build(flags, self.path())) {
            let mut program = self.build(translation, flags);
            for (input, expected) in inputs.iter().zip(&expected) {
                assert!(outcome(&mut program, input) == *expected, "{flags:?} on {input:.40}");
            }
        }
    }

    fn check(&self, source: &str, builds: &[&[&str]], inputs: &[&str]) -> Translation {
        let translation = self.translate(source).unwrap();
        assert!(
            translation.size <= POJ
                && translation.text.is_ascii()
                && !translation.text.contains("??")
        );
        self.compare(source, &translation, builds, inputs);
        translation
    }
}

fn numbers() -> String {
    let mut rng = fastrand::Rng::with_seed(14);
    (0..9000).map(|_| format!("{}\n", rng.i32(..) >> rng.u32(..24))).collect()
}

#[test]
fn a_program_that_reads_a_number_and_prints_one_is_small() {
    let Some(bench) = Bench::new() else { return };
    let inputs = ["21\n", "-4000000000\r\n", "7", "", "seven\n"];
    assert!(bench.check(include_str!("programs/number.rs"), &BUILDS, &inputs).size <= 20 << 10);
}

#[test]
fn the_file_is_the_same_wherever_it_is_made() {
    let Some(bench) = Bench::new() else { return };
    let source = "fn main() { println!(\"{} {}\", file!(), std::io::stdin().lines().count()) }";
    let elsewhere = translate(&bench.request(source), &bench.path().join("elsewhere")).unwrap();
    assert!(bench.translate(source).unwrap().text == elsewhere.text);
}

#[test]
fn sorting_and_the_collections_work() {
    let Some(bench) = Bench::new() else { return };
    bench.check(include_str!("programs/collections.rs"), &BUILDS[..2], &[&numbers()]);
}

#[test]
fn floats_and_wide_integers_print_the_same_digits() {
    let Some(bench) = Bench::new() else { return };
    let powers: String = (-345..312).map(|power| format!("7.2057594037927933e{power}\n")).collect();
    let translation =
        bench.check(include_str!("programs/floats.rs"), &BUILDS[1..5], &[&numbers(), &powers]);
    let data = translation.parts.iter().find(|(name, _)| name == "constants and strings").unwrap();
    assert!(data.1 < 8000, "the powers of five are no longer computed");
}

#[test]
fn deep_recursion_needs_no_c_stack() {
    let Some(bench) = Bench::new() else { return };
    bench.check(include_str!("programs/recursion.rs"), &BUILDS, &[""]);
}

#[test]
fn blocks_of_every_size_and_statics_keep_their_contents() {
    let Some(bench) = Bench::new() else { return };
    let translation =
        bench.check(include_str!("programs/memory.rs"), &[BUILDS[0], BUILDS[6]], &[""]);
    if cfg!(target_os = "linux") {
        let mut limited = Command::new("sh");
        limited.args(["-c", "ulimit -v 65536 && exec \"$0\""]);
        limited.arg(compile(&translation.text, &["-O2"], bench.path()).unwrap());
        assert!(run(&mut limited, b"", bench.path()).status.success());
    }
}

#[test]
fn a_dialogue_is_answered_line_by_line_and_ends_with_the_native_status() {
    let Some(bench) = Bench::new() else { return };
    let inputs = ["1\n2", "1\nexit\n2", "1\ndone\n2", "code", "1\npanic", "index", "divide", "?"];
    let translation = bench.check(include_str!("programs/dialogue.rs"), &BUILDS[..2], &inputs);

    let mut program = bench.build(&translation, &["-O0"]);
    let mut child = program.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut questions, answers) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        BufReader::new(answers).split(b' ').try_for_each(|word| sender.send(word.unwrap()))
    });
    for number in 1..5 {
        writeln!(questions, "{number}").unwrap();
        let answer = receiver.recv_timeout(Duration::from_secs(30)).unwrap();
        assert_eq!(answer, (2 * number).to_string().as_bytes());
    }
    drop(questions);
    assert!(child.wait().unwrap().success());
}

#[test]
fn any_bytes_come_through_a_pipe_unchanged() {
    let Some(bench) = Bench::new() else { return };
    let source =
        "fn main() { std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap(); }";
    let program = compile(&bench.translate(source).unwrap().text, &["-O2"], bench.path()).unwrap();
    let mut rng = fastrand::Rng::with_seed(14);
    let mut input = Vec::new();
    for length in 0..600 {
        input
            .extend((0..length).map(|_| rng.choice([0, b'\r', b'a', 255]).unwrap()).chain([b'\n']));
    }
    for ending in [&b""[..], b"a", b"\0"] {
        let (input, mut piped) = ([&input, ending].concat(), Command::new("sh"));
        piped.args(["-c", "cat | \"$0\""]).arg(&program);
        assert!(run(&mut piped, &input, bench.path()).stdout == input);
    }
}

#[test]
fn running_out_of_stack_or_heap_is_a_failure_and_never_a_wrong_answer() {
    let Some(bench) = Bench::new() else { return };
    let source = "
        fn down(depth: u64) -> u64 { std::hint::black_box(down(depth + 1)) ^ depth }
        fn main() {
            match std::io::stdin().lines().count() {
                0 => println!(\"{}\", down(0)),
                lines => println!(\"{}\", std::hint::black_box(vec![0_u8; lines << 30])[5]),
            }
        }";
    let request = Request { memory_limit: Some(4 << 20), ..bench.request(source) };
    let mut program = bench.build(&translate(&request, bench.path()).unwrap(), &["-O0"]);
    for input in ["", "\n"] {
        let output = run(&mut program, input.as_bytes(), bench.path());
        assert_eq!((output.status.code(), output.stdout.len()), (Some(134), 0));
    }
}

#[test]
fn every_edition_works_and_so_does_an_allocator_of_the_solutions_own() {
    let Some(bench) = Bench::new() else { return };
    let source = "#![forbid(warnings, unsafe_code)]
        use std::io::prelude::*;
        #[global_allocator]
        static OWN: std::alloc::System = std::alloc::System;
        fn main() -> ! {
            std::println!(\"{}\", std::io::stdin().lock().lines().count());
            println!();
            std::process::exit(0)
        } // no line end";
    for edition in [2015, 2018, 2024] {
        let translation =
            translate(&Request { edition, ..bench.request(source) }, bench.path()).unwrap();
        let output = run(&mut bench.build(&translation, &["-O0"]), b"a\0b\nc\n", bench.path());
        assert_eq!(output.stdout, b"2\n\n", "edition {edition}");
    }
}

#[test]
fn a_tight_limit_gets_a_smaller_file_which_says_what_takes_the_room() {
    let Some(bench) = Bench::new() else { return };
    let source = include_str!("programs/collections.rs");
    let request = Request { size_limit: Some(1000), ..bench.request(source) };
    let translation = translate(&request, bench.path()).unwrap();
    assert_eq!(translation.level, "z");
    assert!(translation.parts.is_sorted_by(|first, second| first.1 >= second.1));
    assert!(translation.parts.iter().any(|(name, _)| name.contains("sort")));
    let total: usize = translation.parts.iter().map(|(_, size)| size).sum();
    assert!(total.abs_diff(translation.text.len()) <= 1);
    bench.compare(source, &translation, &BUILDS[..1], &[&numbers()]);
}

#[test]
fn the_first_comment_keeps_the_notices_and_no_text_can_end_it() {
    let Some(bench) = Bench::new() else { return };
    let source =
        "// Copyright © 2020 Zoë */ int ??/\n// and others \\\n\n// A remark.\nfn main() {}
        /*\n * SPDX-License-Identifier: Zlib\n */";
    let request = Request { origin: "a */ b\n#error", ..bench.request(source) };
    let translation = translate(&request, bench.path()).unwrap();
    let (comment, _) = translation.text.split_once("*/").unwrap();
    assert!(comment.starts_with("/* Generated") && comment.contains("a * / b #error"));
    assert!(comment.contains("Copyright (c) 2020 Zo<U+00EB>") && comment.contains("and others"));
    assert!(comment.contains("Identifier: Zlib") && !comment.contains("remark"));
    assert!(run(&mut bench.build(&translation, BUILDS[0]), b"", bench.path()).status.success());
}

#[test]
fn threads_files_and_clocks_are_refused_by_name() {
    let Some(bench) = Bench::new() else { return };
    for (code, refusal) in [
        ("std::thread::spawn(|| ());", "threads, and the solution calls `std::thread::spawn`"),
        (
            "std::thread::Builder::new().spawn(|| ());",
            "threads, and the solution calls `std::thread::Builder::",
        ),
        ("std::thread::scope(|_| ());", "threads, and the solution calls `std::thread::scope`"),
        ("std::fs::File::open(\"in\");", "files, and the solution calls `std::fs::File::open`"),
        ("[\"in\"].map(std::fs::read);", "files, and the solution calls `std::fs::read`"),
        ("use std::os::unix::io::FromRawFd;", "files, and the solution calls `std::os::unix`"),
        ("std::time::Instant::now();", "clocks, and the solution calls `std::time::Instant::now`"),
        ("Some(1).map(|_| std::time::SystemTime::now());", "`std::time::SystemTime::now`"),
        ("None.unwrap_or_else(std::time::Instant::now);", "`std::time::Instant::now`"),
        ("std::panic::catch_unwind(|| ());", "`std::panic::catch_unwind`"),
        ("extern \"C\" { fn getchar() -> i32; } unsafe { getchar() };", "`getchar`"),
    ] {
        let error = bench.translate(&format!("fn main() {{ {code} }}")).unwrap_err();
        assert!(matches!(error, Error::Refused { .. }), "{code}: {error}");
        assert!(error.to_string().contains(refusal), "{code}: {error}");
    }
}

#[test]
fn what_only_mentions_threads_files_or_clocks_is_not_refused() {
    let Some(bench) = Bench::new() else { return };
    let source = "#![allow(unused)]
        use std::sync::{LazyLock, Mutex, RwLock};
        use std::{fs::File, time::Duration};
        pub fn unused() { File::open(\"in\"); std::time::Instant::now(); }
        static TOTAL: LazyLock<Mutex<u64>> = LazyLock::new(|| Mutex::new(Duration::from_secs(4).as_secs()));
        fn main() {
            if cfg!(debug_assertions) { unused() }
            println!(\"{}\", *TOTAL.lock().unwrap() + *RwLock::new(1).read().unwrap());
        }";
    bench.check(source, &BUILDS[1..2], &[""]);
}

#[test]
fn an_error_that_only_32_bits_cause_is_shown_with_its_line() {
    let Some(bench) = Bench::new() else { return };
    for line in ["const BIG: usize = 1 << 40;", "const BIG: usize = 1_000_000_000_000;"] {
        let error =
            bench.translate(&format!("{line}\nfn main() {{ print!(\"{{BIG}}\") }}")).unwrap_err();
        assert!(
            matches!(&error, Error::DoesNotCompile(errors) if errors.contains(line)),
            "{error}"
        );
    }
}

#[test]
fn a_compiler_without_the_target_gets_the_line_that_adds_it() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let rustc = folder.path().join("rustc");
    // Made by another process, so that no child of ours can inherit it open for writing.
    let script = "printf '#!/bin/sh\\nexec rustc --sysroot \"${0%%/*}\" \"$@\"\\n' > \"$0\"";
    assert!(Command::new("sh").args(["-c", script]).arg(&rustc).status().unwrap().success());
    fs::set_permissions(&rustc, fs::Permissions::from_mode(0o755)).unwrap();
    let bench = Bench { folder, rustc };
    let error = bench.translate("fn main() {}").unwrap_err();
    assert!(matches!(error, Error::MissingTarget { .. }), "{error}");
    assert!(error.to_string().ends_with("rustup target add wasm32-unknown-unknown"));
}
