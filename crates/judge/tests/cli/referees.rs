//! Checkers and interactors.

use crate::sandbox::{Outcome, Sandbox};

fn with_referee(flag: &str, referee: &str, solution: &str, flags: &[&str]) -> Outcome {
    let sandbox = Sandbox::new();
    sandbox.write("cases/1.in", "7\n").write("referee.sh", referee);
    if flag == "--checker" {
        sandbox.write("cases/1.out", "answer\n");
    }
    sandbox.check(solution, &[&[flag, "sh referee.sh"], flags].concat())
}

#[test]
fn a_testlib_checker_gets_three_files_and_speaks_through_its_status() {
    let check = |checker| with_referee("--checker", checker, "echo output", &[]);
    check("cat $1 $2 $3 | xargs >&2; exit 1").assert(1, &["WA", "7 output answer"]);
    check("exit 0").assert(0, &["AC"]);
    check("exit 2").assert(1, &["WA"]);
    check("echo broken >&2; exit 3")
        .assert(2, &["JE", "the checker failed: exit status 3", "broken"]);
    check("kill -SEGV $$").assert(2, &["JE", "SIGSEGV"]);
    with_referee("--checker", "exit 0", "exit 1", &[]).assert(1, &["RE"]);
}

#[test]
fn a_kattis_checker_gets_the_output_on_stdin_and_a_feedback_folder() {
    let check =
        |checker| with_referee("--checker", checker, "echo output", &["--protocol", "kattis"]);
    check("cat $1 $2 - | xargs > ${3}judgemessage.txt; exit 43")
        .assert(1, &["WA", "7 answer output"]);
    check("exit 42").assert(0, &["AC"]);
    check("exit 0").assert(2, &["JE", "not 42 or 43"]);
}

const DOUBLER: &str = "read -r n < $1; echo $n; read -r reply; [ \"$reply\" = $((2 * n)) ] || { echo not double >&2; exit 1; }";

fn interact(interactor: &str, solution: &str) -> Outcome {
    with_referee("--interactor", interactor, solution, &["--time-limit", "0.5"])
}

#[test]
fn an_interactor_rules_with_no_answer_file() {
    interact(DOUBLER, "read -r n; echo $((2 * n))").assert(0, &["AC"]);
    interact(DOUBLER, "read -r n; echo 0").assert(1, &["WA", "not double"]);
    interact(DOUBLER, "exit 0").assert(1, &["WA"]);
    interact("exit 3", "read -r n").assert(2, &["JE", "the interactor failed"]);
    let kattis = "[ -d $3 ] && read -r word && exit 42";
    with_referee("--interactor", kattis, "echo hello", &["--protocol", "kattis"])
        .assert(0, &["AC"]);
}

#[test]
fn whoever_fails_first_is_blamed_every_time() {
    for _ in 0..20 {
        interact(DOUBLER, "read -r n; kill -SEGV $$").assert(1, &["RE", "SIGSEGV"]);
        interact(DOUBLER, "exec yes").assert(1, &["WA"]);
        interact(DOUBLER, "read -r n; echo 0; read -r more || exit 9").assert(1, &["WA"]);
    }
    interact(DOUBLER, "read -r n; echo 14; sleep 0.1; exit 9").assert(1, &["RE", "exit status 9"]);
}

#[test]
fn two_sides_that_wait_for_each_other_are_tle() {
    interact("read -r line", "read -r line").assert(1, &["TLE"]);
}

#[test]
fn an_interactor_may_close_its_output_early_or_talk_on_after_the_solution_is_done() {
    interact("echo 1; exec >&-; read -r count; [ $count = 1 ]", "wc -l").assert(0, &["AC"]);
    interact("read -r line; seq 100000", "echo done").assert(0, &["AC"]);
}
