//! Time, memory, output and crashes.

use crate::sandbox::Sandbox;

const SPIN: &str = "while :; do :; done";

/// A shell command that spins until its shell has had so many hundredths of a second of CPU time.
pub fn spin(hundredths: u32) -> String {
    let read = "read -r _ _ _ _ _ _ _ _ _ _ _ _ _ user system _ < /proc/self/stat";
    format!("while {read}; [ $((user + system)) -lt {hundredths} ]; do :; done")
}

/// Runs the scripts side by side, so that their waiting overlaps. Returns each verdict and message.
fn side_by_side(scripts: &[&str], flags: &[&str]) -> Vec<String> {
    let sandbox = Sandbox::new();
    for (case, script) in scripts.iter().enumerate() {
        sandbox.write(&format!("cases/{case}.in"), script).write(&format!("cases/{case}.out"), "");
    }
    let jobs = scripts.len().to_string();
    let command = ["check", "--run", "sh", "--cases", "cases", "--json", "--jobs", &jobs];
    let outcome = sandbox.judge(&[&command, flags].concat());
    let rows = outcome.column("verdict").into_iter().zip(outcome.column("message"));
    rows.map(|(verdict, message)| format!("{verdict} {message}").trim_end().into()).collect()
}

#[test]
fn spinning_or_sleeping_too_long_is_tle_but_a_short_sleep_is_not() {
    let in_child = format!("({SPIN}) & sleep 600");
    let scripts = [SPIN, &in_child, "exec >&- 2>&-; sleep 600", "sleep 0.4"];
    let spun = "TLE used more than 100ms of CPU time";
    let expected = [spun, spun, "TLE still running or waiting after 1.2s", "AC"];
    assert_eq!(side_by_side(&scripts, &["--time-limit", "0.1"]), expected);
}

#[test]
fn work_that_the_kernel_does_not_count_is_still_stopped() {
    let sandbox = Sandbox::with_case("", "");
    // The kernel keeps no account of children whose parent ignores SIGCHLD. The sleep uses up most
    // of the 1.2 s that the program may run, which costs less than spinning for all of it.
    let source = r#"
        #include <signal.h>
        #include <sys/wait.h>
        #include <time.h>
        #include <unistd.h>
        int main(void) {
            usleep(900000);
            signal(SIGCHLD, SIG_IGN);
            while (fork()) wait(0);
            while (clock() < CLOCKS_PER_SEC / 50) {}
        }"#;
    sandbox.write("relay.c", source);
    sandbox.run("check relay.c --time-limit 0.1").assert(1, &["TLE", "still running"]);
}

#[test]
fn waiting_for_a_core_is_not_held_against_a_program() {
    // Together they need longer than any may wait.
    let count = 28 * std::thread::available_parallelism().unwrap().get().min(4);
    let verdicts = side_by_side(&vec![spin(5).as_str(); count], &["--time-limit", "0.15"]);
    assert_eq!(verdicts, vec!["AC"; count]);
}

#[test]
fn too_much_memory_is_mle_however_it_is_taken() {
    let sandbox = Sandbox::with_case("", "");
    let limits = ["--memory-limit", "32", "--time-limit", "20"];
    let grow = "awk 'BEGIN { text = \"x\"; while (length(text) < 2^27) text = text text }'";
    assert_eq!(sandbox.verdict(&format!("exec {grow}"), &limits), "MLE");
    assert_eq!(sandbox.verdict(&format!("({grow} &); sleep 600"), &limits), "MLE");
    assert_eq!(
        sandbox.verdict(
            "echo 'memory allocation of 9999999999999 bytes failed' >&2; kill -ABRT $$",
            &limits
        ),
        "MLE"
    );
}

#[test]
fn the_stack_may_grow_to_the_memory_limit() {
    Sandbox::with_case("", "102400\n")
        .check("ulimit -s", &["--memory-limit", "100"])
        .assert(0, &[]);
}

#[test]
fn endless_output_is_ole_and_endless_stderr_is_only_slow() {
    let sandbox = Sandbox::with_case("", "");
    assert_eq!(sandbox.verdict("yes", &["--output-limit", "1"]), "OLE");
    let outcome = sandbox.check("yes >&2", &["--time-limit", "0.2"]).assert(1, &["TLE"]);
    assert!(outcome.stdout.lines().count() < 20);
}

#[test]
fn a_crash_is_re_even_with_the_right_output() {
    let sandbox = Sandbox::with_case("1\n", "1\n");
    sandbox.check("cat; seq 5000 >&2; exit 3", &[]).assert(1, &["RE", "exit status 3", "5000"]);
    sandbox.check("cat; kill -SEGV $$", &[]).assert(1, &["RE", "SIGSEGV"]);
}

#[test]
fn megabytes_in_and_out_and_unread_input_cause_no_deadlock() {
    let text = "0123456789\n".repeat(500_000);
    assert_eq!(Sandbox::with_case(&text, &text).verdict("cat", &[]), "AC");
    assert_eq!(Sandbox::with_case(&text, "1").verdict("echo 1", &[]), "AC");
}

#[test]
fn a_small_program_reads_as_small_just_after_a_huge_wrong_answer() {
    let sandbox = Sandbox::with_case("12000000\n", "y\n".repeat(5_000_000));
    sandbox.write("cases/2.in", "2\n").write("cases/2.out", "y\n");
    let outcome = sandbox.check("read -r size; yes | head -c $size", &["--json", "--jobs", "1"]);
    assert_eq!(outcome.column("verdict"), ["WA", "AC"]);
    assert!(outcome.json()[1]["memory_kib"].as_u64().unwrap() < 8 << 10);
}

#[test]
fn only_a_real_failed_allocation_is_mle() {
    let sandbox = Sandbox::with_case("", "");
    for words in [
        "not a MemoryError",
        "debug: memory allocation of table done",
        "std::bad_alloc",
        "MemoryError",
    ] {
        assert_eq!(sandbox.verdict(&format!("echo '{words}' >&2; exit 1"), &[]), "RE", "{words}");
        assert_eq!(
            sandbox.verdict(&format!("echo '{words}' >&2; kill -ABRT $$"), &[]),
            "RE",
            "{words}"
        );
    }
    let programs = [
        ("a.py", "bytearray(1 << 60)"),
        (
            "a.cpp",
            "#include <cstdio>\nint main(int n, char**) { printf(\"%p\", new char[1ULL << 59 << n]); }",
        ),
        ("a.rs", "fn main() { println!(\"{:p}\", vec![1u8; 1 << 60].as_ptr()) }"),
    ];
    for (file, source) in programs {
        sandbox
            .write(file, source)
            .judge(&["check", file])
            .assert(1, &["MLE", "more memory than it could have"]);
    }
}

#[test]
fn pages_that_forked_workers_share_count_once_and_their_own_pages_add_up() {
    let sandbox = Sandbox::with_case("", "");
    let source = |shared: u32, own: u32| {
        format!(
            "import os, time\nshared = b'x' * ({shared} << 20)\n\
             for _ in range(3):\n    if os.fork() == 0:\n        own = b'y' * ({own} << 20)\n        time.sleep(0.5)\n        os._exit(0)\n\
             for _ in range(3):\n    os.wait()"
        )
    };
    let check = "check pool.py --memory-limit 128 --time-limit 20";
    sandbox.write("pool.py", source(80, 0)).run(check).assert(0, &["AC"]);
    sandbox.write("pool.py", source(0, 60)).run(check).assert(1, &["MLE"]);
}

#[test]
fn a_small_program_reads_as_small_however_many_cases_there_are() {
    let sandbox = Sandbox::new();
    // Long paths make the tool large with few cases.
    let folder = format!("cases/{}", format!("{}/", "long".repeat(60)).repeat(12));
    for case in 0..600 {
        sandbox.write(&format!("{folder}{case}.in"), "").write(&format!("{folder}{case}.out"), "");
    }
    let rows = sandbox
        .run(&format!("check --run cat --cases {folder} --memory-limit 8 --json"))
        .assert(0, &[])
        .json();
    assert!(rows.iter().all(|row| row["memory_kib"].as_u64().unwrap() < 5 << 10));
}

#[test]
fn named_files_take_the_place_of_the_standard_streams() {
    let sandbox = Sandbox::with_case("7\n", "7\n");
    let files = ["--input-file", "cow.in", "--output-file", "cow.out", "--output-limit", "1"];
    let before = sandbox.write("solution.sh", "").listing();
    sandbox.check("cp cow.in cow.out; echo noise", &files).assert(0, &["AC"]);
    sandbox.check("cat cow.in", &files).assert(1, &["WA", "it wrote no cow.out"]);
    sandbox.check("cat > cow.out", &files).assert(1, &["WA"]);
    sandbox.check("exec yes > cow.out", &files).assert(1, &["OLE"]);
    sandbox.check("cat", &["--input-file", "../x"]).assert(2, &["input-file", "no folder"]);
    assert_eq!(sandbox.listing(), before);
}
