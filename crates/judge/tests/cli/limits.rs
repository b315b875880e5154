//! Time, memory, output and crashes.

use crate::sandbox::Sandbox;

const SPIN: &str = "while :; do :; done";

#[test]
fn spinning_or_sleeping_too_long_is_tle_but_a_short_sleep_is_not() {
    let sandbox = Sandbox::with_case("", "");
    let limit = ["--time-limit", "0.2"];
    sandbox.check(SPIN, &limit).assert(1, &["TLE", "CPU time"]);
    sandbox.check(&format!("({SPIN}) & sleep 600"), &limit).assert(1, &["TLE", "CPU time"]);
    sandbox.check("exec >&- 2>&-; sleep 600", &limit).assert(1, &["TLE", "waiting after 1.4s"]);
    assert_eq!(sandbox.verdict("sleep 0.4", &limit), "AC");
}

#[test]
fn work_that_the_kernel_does_not_count_is_still_stopped() {
    let sandbox = Sandbox::with_case("", "");
    let source = r#"
        extern "C" { fn signal(number: i32, action: usize) -> usize; }
        fn main() {
            let (child_ended, ignore) = (17, 1);
            unsafe { signal(child_ended, ignore) };
            let started = std::time::Instant::now();
            while std::env::args().len() == 1 {
                let _ = std::process::Command::new("./relay").arg("spin").status();
            }
            while started.elapsed().as_millis() < 100 {}
        }"#;
    sandbox.write("relay.rs", source);
    let mut rustc = std::process::Command::new("rustc");
    assert!(rustc.arg("relay.rs").current_dir(sandbox.path("")).status().unwrap().success());
    sandbox.check("exec ./relay", &["--time-limit", "0.3"]).assert(1, &["TLE", "still running"]);
}

#[test]
fn waiting_for_a_core_is_not_held_against_a_program() {
    let sandbox = Sandbox::new();
    let count = 16 * std::thread::available_parallelism().unwrap().get().min(8);
    for case in 0..count {
        sandbox.write(&format!("cases/{case}.in"), "").write(&format!("cases/{case}.out"), "");
    }
    // Spins for 0.15 s of its own CPU time; together they need longer than any may wait.
    let script = "while read -r _ _ _ _ _ _ _ _ _ _ _ _ _ user system _ < /proc/$$/stat; [ $((user + system)) -lt 15 ]; do :; done";
    sandbox.check(script, &["--time-limit", "0.3", "--jobs", &count.to_string()]).assert(0, &[]);
}

#[test]
fn too_much_memory_is_mle_however_it_is_taken() {
    let sandbox = Sandbox::with_case("", "");
    let limits = ["--memory-limit", "32", "--time-limit", "20"];
    let grow = "awk 'BEGIN { text = \"x\"; while (length(text) < 2^28) text = text text }'";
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
    let sandbox = Sandbox::with_case("40000000\n", "y\n".repeat(19_000_000));
    sandbox.write("cases/2.in", "2\n").write("cases/2.out", "y\n");
    let outcome = sandbox.check("read -r size; yes | head -c $size", &["--json", "--jobs", "1"]);
    assert_eq!(outcome.column("verdict"), ["WA", "AC"]);
    assert!(outcome.json()[1]["memory_kib"].as_u64().unwrap() < 8 << 10);
}
