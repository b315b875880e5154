//! Translates whole programs, and holds each against the same program built natively.
//!
//! `usize` has 32 bits, which needs no standard library to be built, unless `JUDGE_STD_CACHE` names
//! a folder for that library. `.ci/c-files` sets it, and runs the ignored tests too.

mod fixture;
mod support;

use fixture::Fixture;
use judge_to_c::{Error, Request, compile, translate};
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;
use support::{BUILDS, C89, SANITISED, UNOPTIMISED, run, script};

fn numbers() -> String {
    let mut rng = fastrand::Rng::with_seed(14);
    (0..9000).map(|_| format!("{}\n", rng.i32(..) >> rng.u32(..24))).collect()
}

#[test]
fn a_program_that_reads_a_number_and_prints_one_is_small() {
    let Some(fixture) = Fixture::new() else { return };
    let inputs = ["21\n", "-4000000000\r\n", "7", "", "seven\n"];
    assert!(fixture.check(include_str!("programs/number.rs"), &BUILDS, &inputs).size <= 20 << 10);
}

#[test]
fn the_file_is_the_same_wherever_it_is_made() {
    let Some(fixture) = Fixture::new() else { return };
    let source = "fn main() { println!(\"{} {}\", file!(), std::io::stdin().lines().count()) }";
    let elsewhere = translate(&fixture.request(source), &fixture.path().join("elsewhere")).unwrap();
    assert!(fixture.translate(source).unwrap().text == elsewhere.text);
}

#[test]
fn sorting_and_the_collections_work() {
    let Some(fixture) = Fixture::new() else { return };
    fixture.check(include_str!("programs/collections.rs"), &BUILDS[..2], &[&numbers()]);
}

#[test]
fn floats_and_wide_integers_print_the_same_digits() {
    let Some(fixture) = Fixture::new() else { return };
    let powers: String = (-345..312).map(|power| format!("7.2057594037927933e{power}\n")).collect();
    let translation =
        fixture.check(include_str!("programs/floats.rs"), &BUILDS[1..5], &[&numbers(), &powers]);
    let data = translation.parts.iter().find(|(name, _)| name == "constants and strings").unwrap();
    assert!(data.1 < 8000, "the powers of five are no longer computed");
}

#[test]
fn deep_recursion_needs_no_c_stack() {
    let Some(fixture) = Fixture::new() else { return };
    fixture.check(include_str!("programs/recursion.rs"), &BUILDS, &[""]);
}

#[test]
fn blocks_of_every_size_and_statics_keep_their_contents() {
    let Some(fixture) = Fixture::new() else { return };
    fixture.check(include_str!("programs/memory.rs"), &[SANITISED, C89], &[""]);
    fixture.run_within(64, "");
}

#[test]
fn freed_memory_serves_blocks_of_any_size() {
    let Some(fixture) = Fixture::new() else { return };
    fixture.check(include_str!("programs/reuse.rs"), &[C89], &["grids", "phases"]);
    fixture.run_within(64, "grids");
    fixture.run_within(64, "phases");
}

#[test]
#[ignore = "needs the 64-bit standard library"]
fn memory_that_is_only_reserved_counts_no_more_than_natively() {
    let fixture = Fixture::with_64_bits();
    fixture.check(include_str!("programs/reuse.rs"), &[C89], &["growing", "sparse"]);
    fixture.run_within(64, "growing");
}

#[test]
#[ignore = "needs the 64-bit standard library"]
fn usize_has_64_bits_under_every_c_compiler() {
    let inputs = ["700000 705000", "210000000 210000001"];
    Fixture::with_64_bits().check(include_str!("programs/usize.rs"), &BUILDS, &inputs);
}

#[test]
#[ignore = "needs the 64-bit standard library"]
fn the_smaller_library_is_a_last_resort_and_warns_of_its_unstable_sort() {
    let fixture = Fixture::with_64_bits();
    let source = "fn main() {
        let mut words: Vec<_> = std::io::stdin().lines().map(Result::unwrap).collect();
        words.sort_unstable_by_key(|word| word.len());
        words.iter().for_each(|word| println!(\"{}\", word.len()));
    }";
    let at_most = |limit| {
        let request = Request { size_limit: Some(limit), ..fixture.request(source) };
        translate(&request, fixture.path()).unwrap()
    };
    let smallest = at_most(1);
    let translation = at_most(smallest.size);
    assert_eq!(translation.usize_bits, 64);
    assert!(translation.warnings[0].contains("equal items in another order"));
    fixture.compare(source, &translation, &[C89], &[&numbers()]);
}

#[test]
#[ignore = "needs the 64-bit standard library"]
fn a_file_that_fits_only_with_32_bits_says_how_much_too_big_the_other_is() {
    let fixture = Fixture::with_64_bits();
    // Each hash takes twice the room with 64 bits.
    let source = "static HASHES: [usize; 1500] = {
            let (mut hashes, mut index) = ([0_usize; 1500], 1);
            while index < 1500 {
                hashes[index] = hashes[index - 1].wrapping_mul(1_000_003).wrapping_add(index);
                index += 1;
            }
            hashes
        };
        fn main() { println!(\"{}\", HASHES[std::hint::black_box(7)]) }";
    let request = Request { size_limit: Some(16_000), ..fixture.request(source) };
    let translation = translate(&request, fixture.path()).unwrap();
    assert!(translation.usize_bits == 32 && translation.size <= 16_000);
    assert!(translation.warnings[0].contains("make the solution smaller: that file takes"));
}

#[test]
fn a_dialogue_is_answered_line_by_line_and_ends_with_the_native_status() {
    let Some(fixture) = Fixture::new() else { return };
    let inputs = ["1\n2", "1\nexit\n2", "1\ndone\n2", "code", "1\npanic", "index", "divide", "?"];
    let translation = fixture.check(include_str!("programs/dialogue.rs"), &BUILDS[..2], &inputs);

    let mut program = fixture.build(&translation, &["-O0"]);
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
    let Some(fixture) = Fixture::new() else { return };
    let source =
        "fn main() { std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap(); }";
    let program =
        compile(&fixture.translate(source).unwrap().text, &["-O2"], fixture.path()).unwrap();
    let mut rng = fastrand::Rng::with_seed(14);
    let mut input = Vec::new();
    for length in 0..600 {
        input
            .extend((0..length).map(|_| rng.choice([0, b'\r', b'a', 255]).unwrap()).chain([b'\n']));
    }
    for ending in [&b""[..], b"a", b"\0"] {
        let (input, mut piped) = ([&input, ending].concat(), Command::new("sh"));
        piped.args(["-c", "cat | \"$0\""]).arg(&program);
        assert!(run(&mut piped, &input, fixture.path()).stdout == input);
    }
}

#[test]
fn running_out_of_stack_or_heap_is_a_failure_and_never_a_wrong_answer() {
    let Some(fixture) = Fixture::new() else { return };
    let source = "
        fn down(depth: u64) -> u64 { std::hint::black_box(down(depth + 1)) ^ depth }
        fn main() {
            match std::io::stdin().lines().count() {
                0 => println!(\"{}\", down(0)),
                lines => println!(\"{}\", std::hint::black_box(vec![0_u8; lines << (usize::BITS - 2)])[5]),
            }
        }";
    let request = Request { memory_limit: Some(4 << 20), ..fixture.request(source) };
    let mut program = fixture.build(&translate(&request, fixture.path()).unwrap(), &["-O0"]);
    for input in ["", "\n"] {
        let output = run(&mut program, input.as_bytes(), fixture.path());
        assert_eq!((output.status.code(), output.stdout.len()), (Some(134), 0));
    }
}

#[test]
fn every_edition_works_and_so_does_an_allocator_of_the_solutions_own() {
    let Some(fixture) = Fixture::new() else { return };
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
            translate(&Request { edition, ..fixture.request(source) }, fixture.path()).unwrap();
        let output = run(&mut fixture.build(&translation, &["-O0"]), b"a\0b\nc\n", fixture.path());
        assert_eq!(output.stdout, b"2\n\n", "edition {edition}");
    }
}

#[test]
fn a_tight_limit_gets_a_smaller_file_which_says_what_takes_the_room() {
    let Some(fixture) = Fixture::new() else { return };
    let source = include_str!("programs/collections.rs");
    let request = Request { size_limit: Some(1000), ..fixture.request(source) };
    let translation = translate(&request, fixture.path()).unwrap();
    assert_eq!(translation.level, "z");
    assert!(translation.parts.is_sorted_by(|first, second| first.1 >= second.1));
    assert!(translation.parts.iter().any(|(name, _)| name.contains("sort")));
    let total: usize = translation.parts.iter().map(|(_, size)| size).sum();
    assert!(total.abs_diff(translation.text.len()) <= 1);
    fixture.compare(source, &translation, &[UNOPTIMISED], &[&numbers()]);
}

#[test]
fn the_first_comment_keeps_the_notices_and_no_text_can_end_it() {
    let Some(fixture) = Fixture::new() else { return };
    let notices =
        ["Copyright © 2020 Zoë */ int ??/\nand others \\", "SPDX-License-Identifier: Zlib"];
    let request = Request {
        origin: "a */ b\n#error",
        notices: &notices.map(String::from),
        ..fixture.request("// A remark.\nfn main() {}")
    };
    let translation = translate(&request, fixture.path()).unwrap();
    let (comment, _) = translation.text.split_once("*/").unwrap();
    assert!(comment.starts_with("/* Generated") && comment.contains("a * / b #error"));
    assert!(comment.contains("Copyright (c) 2020 Zo<U+00EB>") && comment.contains("and others"));
    assert!(comment.contains("Identifier: Zlib") && !comment.contains("remark"));
    assert!(run(&mut fixture.build(&translation, C89), b"", fixture.path()).status.success());
}

#[test]
fn threads_files_and_clocks_are_refused_by_name() {
    let Some(fixture) = Fixture::new() else { return };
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
        let error = fixture.translate(&format!("fn main() {{ {code} }}")).unwrap_err();
        assert!(matches!(error, Error::Refused { .. }), "{code}: {error}");
        assert!(error.to_string().contains(refusal), "{code}: {error}");
    }
}

#[test]
fn a_refusal_names_the_library_function_that_leads_to_it() {
    let Some(fixture) = Fixture::new() else { return };
    let library = "pub mod dice {
        fn seed() -> u32 { std::time::Instant::now().elapsed().subsec_nanos() }
        thread_local!(static SEED: u32 = seed());
        pub struct Die;
        impl Die { pub fn roll() -> u32 { SEED.with(|seed| *seed) } }
        pub fn twice(action: impl Fn()) { action(); action() }
        extern \"C\" { fn rand() -> i32; }
        pub fn foreign() -> i32 { unsafe { rand() } }
    }";
    for (code, refusal) in [
        ("dice::Die::roll();", "`dice::Die::roll` leads to `std::time::Instant::now`"),
        ("dice::foreign();", "the library function `dice::foreign` leads to `rand`"),
        ("dice::twice(|| drop(std::time::Instant::now()));", "and the solution calls `std::time"),
    ] {
        let source = format!("fn main() {{ {code} }} {library}");
        let request = Request { libraries: &["dice".to_string()], ..fixture.request(&source) };
        let error = translate(&request, fixture.path()).unwrap_err().to_string();
        assert!(error.contains(refusal), "{code}: {error}");
    }
}

#[test]
fn what_only_mentions_threads_files_or_clocks_is_not_refused() {
    let Some(fixture) = Fixture::new() else { return };
    let source = "#![allow(unused)]
        use std::sync::{LazyLock, Mutex, RwLock};
        use std::{fs::File, time::Duration};
        pub fn unused() { File::open(\"in\"); std::time::Instant::now(); }
        static TOTAL: LazyLock<Mutex<u64>> = LazyLock::new(|| Mutex::new(Duration::from_secs(4).as_secs()));
        fn main() {
            if cfg!(debug_assertions) { unused() }
            println!(\"{}\", *TOTAL.lock().unwrap() + *RwLock::new(1).read().unwrap());
        }";
    fixture.check(source, &[UNOPTIMISED], &[""]);
}

#[test]
fn without_the_source_of_std_usize_has_32_bits_and_every_outcome_says_how_to_get_64() {
    let Some(fixture) = Fixture::new() else { return };
    let rustc = fixture.wrap_rustc(r#"[ "$*" = "--print sysroot" ] && exec echo "${0%/*}""#);
    let fixture = Fixture { rustc, cache: Some(fixture.path().join("cache")), ..fixture };
    let advice = "To get 64 bits, run:\n    rustup component add rust-src";
    let warnings = fixture.translate("fn main() {}").unwrap().warnings;
    assert!(warnings[0].contains("have 32 bits") && warnings[0].ends_with(advice));
    for line in ["const BIG: usize = 1 << 40;", "const BIG: usize = 1_000_000_000_000;"] {
        let source = format!("{line}\nfn main() {{ print!(\"{{BIG}}\") }}");
        let error = fixture.translate(&source).unwrap_err();
        assert!(
            matches!(&error, Error::DoesNotCompile(errors) if errors.contains(line)),
            "{error}"
        );
        assert!(error.to_string().ends_with(advice), "{error}");
    }
}

#[test]
fn a_compiler_with_neither_component_gets_the_line_that_adds_one() {
    let folder = tempfile::tempdir().unwrap();
    let rustc = script(folder.path().join("rustc"), r#"exec rustc --sysroot "${0%/*}" "$@""#);
    let fixture = Fixture { rustc, cache: Some(folder.path().join("cache")), folder };
    let error = fixture.translate("fn main() {}").unwrap_err();
    assert!(matches!(error, Error::MissingSource { .. }), "{error}");
    assert!(error.to_string().ends_with("rustup component add rust-src"));
}
