//! Each search against relaxing every edge until nothing changes, in both stores.

use fastrand::Rng;
use kit::search::{self, Found, Grid};

/// For each state, its moves and their costs.
type Graph = Vec<Vec<(usize, u32)>>;

fn naive_costs(graph: &Graph, starts: &[usize]) -> Vec<Option<u32>> {
    let mut costs = vec![None; graph.len()];
    starts.iter().for_each(|&start| costs[start] = Some(0));
    for _ in 0..graph.len() {
        for (from, moves) in graph.iter().enumerate() {
            for &(to, price) in moves {
                costs[to] = costs[to].into_iter().chain(costs[from].map(|cost| cost + price)).min();
            }
        }
    }
    costs
}

fn reversed(graph: &Graph) -> Graph {
    let mut reversed = vec![Vec::new(); graph.len()];
    for (from, moves) in graph.iter().enumerate() {
        moves.iter().for_each(|&(to, price)| reversed[to].push((from, price)));
    }
    reversed
}

struct Task {
    graph: Graph,
    starts: Vec<usize>,
    goals: Vec<usize>,
}

impl Task {
    fn moves(&self, state: usize) -> impl Iterator<Item = usize> + '_ {
        self.graph[state].iter().map(|&(next, _)| next)
    }

    /// Its distance is the least there is, and its route is a real one of that cost.
    fn assert_shortest<C: TryInto<u32> + Copy>(&self, found: Option<Found<usize, C>>) {
        let costs = naive_costs(&self.graph, &self.starts);
        let least = self.goals.iter().filter_map(|&goal| costs[goal]).min();
        let distance = found.as_ref().and_then(|found| found.distance.try_into().ok());
        assert_eq!(distance, least, "{:?} to {:?} in {:?}", self.starts, self.goals, self.graph);
        let Some(found) = found else { return };
        let route = found.route.unwrap();
        assert!(self.starts.contains(&route[0]) && self.goals.contains(&found.goal));
        assert_eq!(route.last(), Some(&found.goal));
        let price = |step: &[usize]| {
            self.graph[step[0]].iter().filter(|edge| edge.0 == step[1]).map(|edge| edge.1).min()
        };
        assert_eq!(route.windows(2).map(price).sum::<Option<u32>>(), least, "{route:?}");
    }

    /// Every state that can be reached is listed once, with its cost, and the cheapest first.
    fn assert_complete<C: TryInto<u32> + Ord>(&self, reached: Vec<(usize, C)>) {
        assert!(reached.windows(2).all(|pair| pair[0].1 <= pair[1].1));
        let mut costs = vec![None; self.graph.len()];
        for (state, cost) in reached {
            assert_eq!(costs[state], None);
            costs[state] = cost.try_into().ok();
        }
        assert_eq!(costs, naive_costs(&self.graph, &self.starts));
    }
}

/// Every one-way graph of three states, and then random ones with loops, repeated edges, and
/// several starts and goals or none.
fn tasks(prices: std::ops::RangeInclusive<u32>) -> Vec<Task> {
    let (mut rng, mut tasks) = (Rng::with_seed(1), Vec::new());
    for edges in 0..1 << 9 {
        let mut moves = |from: usize| {
            let targets = (0..3).filter(|to| edges >> (3 * from + to) & 1 == 1);
            targets.map(|to| (to, rng.u32(prices.clone()))).collect()
        };
        tasks.push(Task {
            graph: vec![moves(0), moves(1), moves(2)],
            starts: vec![0],
            goals: vec![2],
        });
    }
    for _ in 0..1500 {
        let count = rng.usize(1..25);
        let mut graph = vec![Vec::new(); count];
        for _ in 0..rng.usize(..4 * count) {
            graph[rng.usize(..count)].push((rng.usize(..count), rng.u32(prices.clone())));
        }
        let mut some =
            || (0..[0, 1, 1, 1, 2, 3][rng.usize(..6)]).map(|_| rng.usize(..count)).collect();
        tasks.push(Task { graph, starts: some(), goals: some() });
    }
    tasks
}

/// Evaluates `$check` with `$search` as a numbered search, and then as a hashed one.
macro_rules! in_both_stores {
    ($task:ident, |$search:ident| $check:expr) => {
        let $search = search::numbered($task.graph.len(), |&state: &usize| state).with_route();
        $check;
        let $search = search::hashed().with_route();
        $check;
    };
}

#[test]
fn breadth_first_search_finds_a_shortest_route_and_every_distance() {
    for task in tasks(1..=1) {
        let (moves, is_goal) =
            (|&state: &_| task.moves(state), |state: &_| task.goals.contains(state));
        in_both_stores!(task, |search| {
            task.assert_shortest(search.breadth_first(task.starts.clone(), moves, is_goal))
        });
        in_both_stores!(task, |search| task
            .assert_complete(search.distances(task.starts.clone(), moves)));
    }
}

#[test]
fn a_search_from_both_ends_finds_a_shortest_route_by_one_way_moves() {
    for task in tasks(1..=1) {
        let (&[start], &[goal]) = (&task.starts[..], &task.goals[..]) else { continue };
        let turned = reversed(&task.graph);
        let backward = |&state: &usize| turned[state].iter().map(|&(earlier, _)| earlier);
        in_both_stores!(task, |search| {
            task.assert_shortest(search.both_ends(
                start,
                goal,
                |&state| task.moves(state),
                backward,
            ))
        });
    }
}

#[test]
fn dijkstra_finds_a_cheapest_route_and_every_cost() {
    for task in tasks(0..=9) {
        let moves = |&state: &usize| task.graph[state].clone();
        let is_goal = |state: &_| task.goals.contains(state);
        in_both_stores!(task, |search| {
            task.assert_shortest(search.dijkstra(task.starts.clone(), moves, is_goal))
        });
        in_both_stores!(task, |search| task
            .assert_complete(search.costs(task.starts.clone(), moves)));
    }
}

/// Random estimates jump about, so that states have to come up again.
#[test]
fn a_star_finds_a_cheapest_route_with_any_estimate_that_is_not_too_high() {
    let mut rng = Rng::with_seed(2);
    for task in tasks(0..=9) {
        let left = naive_costs(&reversed(&task.graph), &task.goals);
        let estimates: Vec<u32> = left.iter().map(|cost| rng.u32(..=cost.unwrap_or(99))).collect();
        let moves = |&state: &usize| task.graph[state].clone();
        let (estimate, is_goal) =
            (|&state: &usize| estimates[state], |state: &_| task.goals.contains(state));
        in_both_stores!(task, |search| {
            task.assert_shortest(search.a_star(task.starts.clone(), moves, estimate, is_goal))
        });
    }
}

#[test]
fn two_ends_and_a_good_estimate_each_visit_fewer_states() {
    let goal = (20, 20);
    let steps = |&(x, y): &(i32, i32)| [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)];
    let plain = search::hashed().breadth_first([(0, 0)], steps, |&at| at == goal).unwrap();
    let both = search::hashed().both_ends((0, 0), goal, steps, steps).unwrap();
    let priced = |at: &_| steps(at).map(|next| (next, 1));
    let estimate = |&(x, y): &(i32, i32)| x.abs_diff(goal.0) + y.abs_diff(goal.1);
    let guided = search::hashed().a_star([(0, 0)], priced, estimate, |&at| at == goal).unwrap();
    assert_eq!((plain.distance, both.distance, guided.distance), (40, 40, 40));
    assert!(both.visited < plain.visited * 6 / 10, "{} of {}", both.visited, plain.visited);
    assert!(guided.visited <= 3 * 40 + 1, "{}", guided.visited);
}

#[test]
fn a_state_need_not_be_copy() {
    let grow = |word: &String| [format!("{word}a"), format!("b{word}")];
    let search = search::hashed().with_route();
    let found = search.breadth_first(["c".to_string()], grow, |word| word == "bbc");
    assert_eq!(found.unwrap().route.unwrap(), ["c", "bc", "bbc"]);
}

#[test]
#[should_panic(expected = "a cost is negative")]
fn a_negative_cost_is_refused() {
    search::hashed().dijkstra([0], |&state| [(state + 1, -1)], |&state| state == 5);
}

#[test]
fn there_is_no_route_unless_it_is_asked_for() {
    assert_eq!(search::hashed().breadth_first([0], |_| None, |_| true).unwrap().route, None);
}

#[test]
fn a_grid_has_the_neighbours_that_share_a_side() {
    for (height, width) in [(0, 0), (1, 1), (1, 7), (7, 1), (4, 5)] {
        let mut grid = Grid::filled(height, width, 0);
        assert!(grid.places().map(|place| grid.number(place)).eq(0..height * width));
        for place in grid.places() {
            let touches =
                |other: &(usize, usize)| place.0.abs_diff(other.0) + place.1.abs_diff(other.1) == 1;
            assert!(grid.neighbours(place).eq(grid.places().filter(touches)));
            grid[place] = 1;
            assert_eq!(grid.find(&0), grid.places().nth(grid.number(place) + 1));
        }
    }
    let grid = Grid::parse("ab\r\n c\r\nd \r\n");
    assert_eq!((grid.height(), grid.width(), grid[(1, 1)]), (3, 2, 'c'));
}

#[test]
#[should_panic(expected = "off the grid")]
fn a_place_past_the_end_of_a_row_is_not_taken_for_the_next_row() {
    let _ = Grid::parse("ab\ncd")[(0, 2)];
}

#[test]
#[should_panic(expected = "row 1 has 1 cells, but row 0 has 2")]
fn a_ragged_grid_is_refused() {
    Grid::parse("ab\nc");
}
