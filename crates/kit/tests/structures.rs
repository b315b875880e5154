//! Each structure against the standard library's.

use fastrand::Rng;
use kit::{Agenda, Set, Table};
use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap, HashMap};

#[test]
fn a_set_agrees_with_a_btree_set() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..500 {
        let mut random = || (0..rng.usize(..60)).map(|_| rng.usize(..256)).collect::<BTreeSet<_>>();
        let (first, second) = (random(), random());
        let [one, other] = [&first, &second]
            .map(|members| members.iter().fold(Set::EMPTY, |set, &member| set | Set::of(member)));
        let results = [
            (one | other, &first | &second),
            (one & other, &first & &second),
            (one - other, &first - &second),
        ];
        for (set, expected) in results {
            let mut members = Vec::new();
            set.for_each(|member| members.push(member));
            assert!(members.iter().eq(&expected));
            assert!((0..256).filter(|&member| set.contains(member)).eq(members));
            assert_eq!(set.is_empty(), expected.is_empty());
        }
    }
}

#[test]
fn a_table_agrees_with_a_hash_map_as_it_grows() {
    let (mut rng, mut table, mut map) = (Rng::with_seed(1), Table::default(), HashMap::new());
    for value in 0..50_000_u32 {
        let key = rng.u32(..20_000) << rng.u32(..=16);
        let (ours, theirs) = (table.get_or_insert(key, value), map.entry(key).or_insert(value));
        assert_eq!(ours, theirs);
        (*ours, *theirs) = (value + 1, value + 1);
    }
}

#[test]
fn an_agenda_gives_the_least_priority_and_among_equals_the_latest() {
    let (mut rng, mut agenda) = (Rng::with_seed(1), Agenda::starting_with(5, 0));
    let (mut heap, mut items) = (BinaryHeap::from([(Reverse(5), 0)]), 1..3000);
    while let Some((Reverse(priority), item)) = heap.pop() {
        assert_eq!(agenda.pop(), Some((priority, item)));
        for item in items.by_ref().take(rng.usize(1..=3)) {
            let later = priority + rng.usize(..4);
            agenda.push(later, item);
            heap.push((Reverse(later), item));
        }
    }
    assert_eq!(agenda.pop(), None);
}
