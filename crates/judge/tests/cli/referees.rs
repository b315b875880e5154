//! Checkers and interactors.

use crate::limits::spin;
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
    let sandbox = Sandbox::new();
    for case in 0..20 {
        sandbox.write(&format!("cases/{case}.in"), "7\n");
    }
    let twenty_times = |solution, verdict| {
        let flags = ["--interactor", "sh referee.sh", "--json"];
        let outcome = sandbox.write("referee.sh", DOUBLER).check(solution, &flags).assert(1, &[]);
        assert_eq!(outcome.column("verdict"), [verdict; 20]);
        outcome
    };
    let crashes = twenty_times("read -r n; kill -SEGV $$", "RE").column("message");
    assert!(crashes.iter().all(|message| message.contains("SIGSEGV")));
    twenty_times("exec yes", "WA");
    twenty_times("read -r n; echo 0; read -r more || exit 9", "WA");
    interact(DOUBLER, "read -r n; echo 14; sleep 0.1; exit 9").assert(1, &["RE", "exit status 9"]);
}

#[test]
#[cfg(target_os = "linux")]
fn an_interactor_s_work_is_not_the_solution_s_time_but_waiting_for_each_other_is_tle() {
    let sandbox = Sandbox::new();
    sandbox.write("cases/deadlock.in", "0\n").write("cases/slow.in", "1\n");
    // The solution may wait for 1.1 s. The work is done by a child, as a wrapper script's would be.
    let interactor =
        format!("read -r works < $1; [ $works = 0 ] || {{ ({}); echo; }}; read -r _", spin(130));
    let flags = ["--interactor", "sh referee.sh", "--time-limit", "0.05", "--jobs", "2", "--json"];
    let outcome = sandbox.write("referee.sh", interactor).check("read -r _; echo", &flags);
    assert_eq!(outcome.column("verdict"), ["TLE", "AC"]);
}

#[test]
fn an_interactor_may_close_its_output_early_or_talk_on_after_the_solution_is_done() {
    interact("echo 1; exec >&-; read -r count; [ $count = 1 ]", "wc -l").assert(0, &["AC"]);
    interact("read -r line; seq 100000", "echo done").assert(0, &["AC"]);
}

#[test]
#[cfg(target_os = "linux")]
fn both_sides_of_a_dialogue_share_one_core_and_the_checker_after_them_has_all() {
    let cores = "$(grep Cpus_allowed_list /proc/self/status | cut -f 2)";
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let all = status.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:")).unwrap();
    let sandbox = Sandbox::with_case("", "");
    sandbox
        .write("one.sh", format!("read -r theirs; [ \"$theirs\" -eq {cores} ]"))
        .write("all.sh", format!("[ {cores} = {all} ]"));
    let referees = ["--interactor", "sh one.sh", "--checker", "sh all.sh"];
    sandbox.check(&format!("echo {cores}"), &referees).assert(0, &["AC"]);
}

#[test]
fn a_checker_rules_on_the_interactor_s_log_and_without_one_there_is_a_warning() {
    let sandbox = Sandbox::with_case("2 3\n", "5\n");
    sandbox
        .write("logger.sh", "cat $1; read -r reply; echo $reply > $2")
        .write("same.sh", "cmp -s $2 $3");
    let both = ["--interactor", "sh logger.sh", "--checker", "sh same.sh"];
    sandbox.check("echo 999", &both).assert(1, &["WA"]);
    sandbox.check("echo 5", &both).assert(0, &["AC"]).assert_lacks("warning");
    sandbox.check("echo 999", &both[..2]).assert(0, &["warning", "log was not checked"]);
}

#[test]
fn testlib_s_partial_rulings_are_not_accepted() {
    let check = |checker| with_referee("--checker", checker, "echo output", &[]);
    check("echo 'partially correct (0) so so' >&2").assert(1, &["PC"]);
    check("echo 'partially correct (50)' >&2; exit 50").assert(1, &["PC"]);
    assert_eq!(
        check("echo 'points 0.5 half' >&2; exit 7").assert(1, &["PC"]).last_line(),
        "Score: 0.5"
    );
    for words in ["points_info a=1", "points points_info=a=1 close"] {
        let checker = format!("echo {words} >&2; exit 7");
        with_referee("--checker", &checker, "true", &[])
            .assert(1, &["PC", words])
            .assert_lacks("Score");
    }
    check("exit 7").assert(2, &["JE", "points X"]);
    check("exit 8").assert(1, &["WA"]);
}

#[test]
fn points_on_a_test_that_is_worth_nothing_are_held_against_the_answer_s() {
    let sandbox = Sandbox::new();
    let problem = "<problem><judging><testset name='tests'><time-limit>1000</time-limit>\
        <memory-limit>268435456</memory-limit><test-count>2</test-count>\
        <input-path-pattern>tests/%d</input-path-pattern>\
        <answer-path-pattern>tests/%d.a</answer-path-pattern>\
        <tests><test points='0'/><test points='10'/></tests></testset></judging></problem>";
    sandbox.write("p/problem.xml", problem).write("points.sh", "echo points $(cat $2) >&2; exit 7");
    sandbox.write_all("p/tests", "--- 1\n--- 2\n--- 2.a\n10");
    for (answer, output, verdict) in [(10, 10, "AC"), (10, 3, "PC"), (10, 0, "PC"), (0, 0, "AC")] {
        let flags = "--package p --checker 'sh points.sh' --case 1 --json";
        let outcome = sandbox
            .write("p/tests/1.a", answer.to_string())
            .run(&format!("check --run 'echo {output}' {flags}"));
        assert_eq!(outcome.column("verdict"), [verdict], "{output} against {answer}");
    }
}

#[test]
fn a_checker_that_crashes_is_not_taken_at_its_exit_status() {
    let sandbox = Sandbox::with_case("", "");
    for source in ["int('x')", "def (", "  indented"] {
        sandbox
            .write("check.py", source)
            .check("true", &["--checker", "check.py"])
            .assert(2, &["JE", "Error"]);
    }
    sandbox.check("true", &["--checker", "python3 absent.py"]).assert(2, &["JE"]);
    let quoting = "echo 'wrong answer found:'; echo 'Traceback (most recent call last):'; exit 1";
    with_referee("--checker", &format!("exec >&2; {quoting}"), "true", &[]).assert(1, &["WA"]);
}

#[test]
fn a_kattis_validator_may_ask_for_another_pass_and_gets_its_flags() {
    let validator = r#"read -r reply
        if [ -e ${3}state ]; then [ $reply = $4 ] && exit 42 || exit 43; fi
        touch ${3}state; echo $((reply + 1)) > ${3}nextpass.in; exit 42"#;
    let check = |validator, last| {
        with_referee(
            "--checker",
            validator,
            "cat",
            &["--protocol", "kattis", "--validator-flags", last],
        )
    };
    check(validator, "8").assert(0, &["AC"]);
    check(validator, "7").assert(1, &["WA", "in pass 2"]);
    check("touch ${3}nextpass.in; exit 42", "-").assert(2, &["JE", "more than 2 passes"]);
    check("touch ${3}nextpass.in; exit 43", "-").assert(2, &["JE", "did not accept"]);
}

#[test]
fn neither_side_is_held_up_or_hurt_by_the_pipes() {
    interact("read -r line", "echo done; sleep 0.1; echo").assert(0, &["AC"]);
    interact("seq 40000; [ $(head -n 40000 | tail -n 1) = 40000 ]", "cat").assert(0, &["AC"]);
}

#[test]
fn a_failure_shows_the_last_exchanges_and_one_case_shows_everything() {
    let interactor = "for n in $(seq 3000); do echo q$n; read -r _; done; seq 9000 >&2; echo the reason >&2; exit 1";
    let solution = "seq -f trace%g 9000 >&2; while read -r line; do echo r$line; done";
    let check = |flags| with_referee("--interactor", interactor, solution, flags);
    check(&["--time-limit", "9"])
        .assert(1, &["< q3000\n      > rq3000", "the reason"])
        .assert_lacks("< q1\n");
    check(&["--time-limit", "9", "--case", "1"])
        .assert(1, &["< q1\n      > rq1\n", "\n    1\n", "trace1\n", "the reason"]);
}

#[test]
fn new_adds_referees_that_are_wired_in_and_accept_nothing_wrong() {
    let sandbox = Sandbox::with_problem("refereed", "", "4", "4");
    sandbox.configure("refereed", "# From the statement.\ntolerance = 1e-6 # so far");
    sandbox.run("new refereed --checker").assert(0, &["refereed/checker.rs"]);
    let kept = "# From the statement.\n# tolerance = 1e-6 # so far\nchecker = ";
    assert!(sandbox.read("crates/problems/refereed/Cargo.toml").contains(kept));
    sandbox.run("check refereed --run 'echo \" 4\"'").assert(0, &["AC"]);
    sandbox
        .write("testdata/refereed/1.out", "5")
        .run("check refereed --run 'echo \" 4\"'")
        .assert(1, &["expected 5, found 4"]);
    sandbox
        .write("crates/problems/refereed/checker.rs", "mine")
        .run("new refereed --checker")
        .assert(0, &[]);
    assert_eq!(sandbox.read("crates/problems/refereed/checker.rs"), "mine");

    for (name, protocol) in [("talker", "testlib"), ("kattis-talker", "kattis")] {
        sandbox.write(
            "template/Cargo.toml",
            format!(
                "[package]\nedition = '2021'\n[package.metadata.judge]\nprotocol = '{protocol}'"
            ),
        );
        sandbox.judge(&["new", name, "--interactor"]).assert(0, &["interactor.rs"]);
        sandbox
            .write(&format!("testdata/{name}/1.in"), "4")
            .write(&format!("testdata/{name}/2.in"), "5");
        sandbox.judge(&["check", name, "--run", "echo 4"]).assert(2, &["JE", "fill in"]);
        sandbox.replace(
            &format!("crates/problems/{name}/interactor.rs"),
            "bool = false",
            "bool = true",
        );
        assert_eq!(
            sandbox.judge(&["check", name, "--run", "echo 4", "--json"]).column("verdict"),
            ["AC", "WA"]
        );
    }
}
