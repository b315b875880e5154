use judge_harness::{find_cases, Judge, Program, Verdict};
use std::path::Path;

#[test]
fn every_case_is_accepted() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../testdata/dungeon-master");
    let judge = Judge::new(Program::new(env!("CARGO_BIN_EXE_dungeon-master")));
    let mut cases = find_cases(&folder).unwrap();
    cases.retain(|case| case.answer.is_some());
    assert!(!cases.is_empty());
    for case in cases {
        let report = judge.judge(&case).unwrap();
        assert_eq!(report.verdict, Verdict::Accepted, "{}: {}", case.name, report.message);
    }
}
