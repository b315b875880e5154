//! The summary of an optimisation problem, and the table that compares several solutions.

use crate::judging::chance::signed_rank_test;
use crate::judging::{Change, Judged, Scoreboard};
use crate::terminal::report::{percent, rounded};
use crate::terminal::{BOLD, GREEN, RED, say, table, visible};
use anstyle::Style;
use std::collections::BTreeMap;
use std::time::Duration;

/// A difference is called more than chance if equally good solutions show it less often than this.
const SIGNIFICANCE: f64 = 0.05;

/// The lines that give a problem's score, if it has one.
pub fn summary(judged: &Judged) -> Option<String> {
    let total = rounded(judged.score()?);
    let Some(scoreboard) = judged.scoreboard.as_ref().filter(|board| board.is_optimisation) else {
        return Some(format!("{BOLD}Score: {total}{BOLD:#}"));
    };
    let count = judged.tally.cases();
    let share = percent(scoreboard.mean_share(count));
    let change = match scoreboard.change() {
        Some(change) => describe_change(&change, count),
        None => "There is no earlier run to compare with.".into(),
    };
    Some(format!("{BOLD}Score: {total}{BOLD:#} in total, {share} of the best on average\n{change}"))
}

fn describe_change(change: &Change, case_count: usize) -> String {
    let Change { cases, better, worse, total_before, total_now, share_difference } = *change;
    let scope =
        if cases < case_count { format!(", on {cases} of the cases") } else { String::new() };
    if better + worse == 0 {
        return format!("Since the last run{scope}: no change");
    }
    let style = if share_difference > 0.0 { GREEN } else { RED };
    format!(
        "Since the last run{scope}: {:+} in total, {style}{:+.2}%{style:#} of the best; \
         {better} better, {worse} worse",
        rounded(total_now - total_before),
        100.0 * share_difference
    )
}

/// Prints a table for each problem that has several solutions among `solutions`.
pub fn compare(mut solutions: Vec<(String, Judged)>) {
    while let Some((_, first)) = solutions.first() {
        let case_set = first.case_set;
        let mut rivals =
            Vec::from_iter(solutions.extract_if(.., |(_, judged)| judged.case_set == case_set));
        if rivals.len() > 1 {
            share_best_scores(&mut rivals);
            say("");
            show_table(&rivals);
        }
    }
}

/// Each run knew only the best scores of those before it.
fn share_best_scores(rivals: &mut [(String, Judged)]) {
    let mut boards =
        Vec::from_iter(rivals.iter_mut().flat_map(|(_, judged)| &mut judged.scoreboard));
    for _ in 0..boards.len() {
        boards.rotate_left(1);
        if let Some((board, others)) = boards.split_first_mut() {
            others.iter().for_each(|other| board.learn_from(other));
        }
    }
}

/// One solution's share of the best on each case.
type Shares<'a> = BTreeMap<&'a str, f64>;

fn show_table(rivals: &[(String, Judged)]) {
    let boards = Vec::from_iter(rivals.iter().map(|(_, judged)| judged.scoreboard.as_deref()));
    let has_scores = boards.iter().flatten().any(|board| board.has_scores());
    let shares =
        Vec::from_iter(boards.iter().map(|board| board.map_or(Shares::new(), Scoreboard::shares)));
    let mean_share = |index: usize| {
        boards[index].map_or(0.0, |board| board.mean_share(rivals[index].1.tally.cases()))
    };

    let if_scored = |text: String| if has_scores { text } else { String::new() };
    let rows = rivals.iter().enumerate().map(|(index, (name, judged))| {
        let time = |time: Duration| format!("{:.1} ms", time.as_secs_f64() * 1000.0);
        let plain = |text| (text, Style::new());
        let tally = judged.tally;
        [
            (visible(name), BOLD),
            (
                format!("{}/{}", tally.passed, tally.cases()),
                if tally.failed > 0 { RED } else { GREEN },
            ),
            plain(time(judged.total_time)),
            plain(time(judged.slowest_time)),
            plain(format!("{:.1} MiB", judged.most_memory_kib as f64 / 1024.0)),
            plain(if_scored(judged.score().map_or("-".into(), |score| rounded(score).to_string()))),
            plain(if_scored(percent(mean_share(index)))),
            plain(if_scored(wins(&shares, index).to_string())),
        ]
    });
    let [score, share, won] = if has_scores { ["Score", "Of the best", "Wins"] } else { [""; 3] };
    table(["Solution", "Passed", "Total time", "Slowest", "Memory", score, share, won], rows);
    if !has_scores {
        return;
    }

    let indices = 0..rivals.len();
    let leader = indices.clone().rev().max_by(|&a, &b| mean_share(a).total_cmp(&mean_share(b)));
    let Some(leader) = leader else { return };
    let pair_count = rivals.len() * (rivals.len() - 1) / 2;
    for other in indices.filter(|&other| other != leader) {
        let names = [leader, other].map(|index| visible(&rivals[index].0));
        say(&describe_pair(&names, [&shares[leader], &shares[other]], pair_count));
    }
}

/// On how many cases one solution beats all the others.
fn wins(shares: &[Shares], index: usize) -> usize {
    let beats_all = |&(case, &share): &(&&str, &f64)| {
        let is_as_good = |theirs: &&Shares| theirs.get(case).copied().unwrap_or(0.0) >= share;
        shares.iter().filter(is_as_good).count() == 1
    };
    shares[index].iter().filter(beats_all).count()
}

fn describe_pair([first, second]: &[String; 2], shares: [&Shares; 2], pair_count: usize) -> String {
    let mut differences = shares[0].clone();
    for (case, share) in shares[1] {
        *differences.entry(case).or_default() -= share;
    }
    let differences = Vec::from_iter(differences.into_values());
    let won = differences.iter().filter(|&&difference| difference > 0.0).count();
    let lost = differences.iter().filter(|&&difference| difference < 0.0).count();
    if won + lost == 0 {
        return format!("{first} and {second} score the same on every case.");
    }
    let outcome = signed_rank_test(&differences);
    // The leader was picked by these same scores, so any pair could have been the one tested.
    let p_value = (outcome.p_value * pair_count as f64).min(1.0);
    let p = if p_value < 0.001 { "p < 0.001".into() } else { format!("p = {p_value:.3}") };
    let finding = if p_value < SIGNIFICANCE {
        let better = if outcome.is_positive { first } else { second };
        format!("{BOLD}{better} is better{BOLD:#}, by more than chance")
    } else {
        "the difference could be chance".into()
    };
    let tied = differences.len() - won - lost;
    format!("{first} against {second}: {won} won, {lost} lost, {tied} tied; {finding} ({p}).")
}
