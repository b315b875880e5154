//! The textbook searches for a shortest route, over any state. You write the state and its moves.
//!
//! | Search | Use it when |
//! | --- | --- |
//! | [`breadth_first`](Search::breadth_first) | Every move costs the same. |
//! | [`both_ends`](Search::both_ends) | Every move costs the same, there is one goal, and the states multiply with each move. |
//! | [`dijkstra`](Search::dijkstra) | Moves have different costs. |
//! | [`a_star`](Search::a_star) | You can also estimate the cost that is left. |
//!
//! [`distances`](Search::distances) and [`costs`](Search::costs) have no goal, and list every state.
//!
//! A search begins with where its states are kept: [`numbered`] ones in an array, and any others
//! [`hashed`]. Add [`with_route`](Search::with_route) if the distance is not enough.
//!
//! # A knight's fewest moves
//!
//! The state is a square, and a [`Grid`] numbers its own squares.
//!
//! ```
//! use kit::search::Grid;
//!
//! const JUMPS: [(isize, isize); 8] =
//!     [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)];
//!
//! let board = Grid::parse(
//!     "K..#.\n\
//!      ..#..\n\
//!      .....\n\
//!      ....X",
//! );
//! let (knight, target) = (board.find(&'K').unwrap(), board.find(&'X').unwrap());
//! let jumps = |&square: &_| board.jumps(square, &JUMPS).filter(|&next| board[next] != '#');
//!
//! let search = board.search().with_route();
//! let found = search.breadth_first([knight], jumps, |&square| square == target).unwrap();
//! assert_eq!(found.distance, 3);
//! assert_eq!(found.route(), [(0, 0), (2, 1), (1, 3), (3, 4)]);
//! ```
//!
//! # Pouring water between jugs
//!
//! Jugs of 8, 5 and 3 litres, the first of them full: measure 4 litres, and pour as little as you
//! can. The water in two jugs settles that in the third, so those two number the state.
//!
//! ```
//! use kit::search;
//!
//! type Jugs = [usize; 3];
//! const SIZES: Jugs = [8, 5, 3];
//!
//! /// Pours until one jug is empty or the other is full. That costs the litres poured.
//! fn pour(mut jugs: Jugs, (from, to): (usize, usize)) -> (Jugs, usize) {
//!     let litres = jugs[from].min(SIZES[to] - jugs[to]);
//!     jugs[from] -= litres;
//!     jugs[to] += litres;
//!     (jugs, litres)
//! }
//!
//! let ways = [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)];
//! let pourings = |&jugs: &Jugs| ways.map(|way| pour(jugs, way));
//! let search = search::numbered(6 * 4, |jugs: &Jugs| 4 * jugs[1] + jugs[2]).with_route();
//! let found = search.dijkstra([[8, 0, 0]], pourings, |jugs| jugs.contains(&4)).unwrap();
//! assert_eq!((found.distance, found.goal), (19, [1, 4, 3]));
//! assert_eq!(found.route()[..3], [[8, 0, 0], [3, 5, 0], [3, 2, 3]]);
//! ```
//!
//! # The 8-puzzle
//!
//! Slide tiles into the gap until they are in order. The boards are awkward to number, so they are
//! hashed. A slide moves one tile by one place, so the tiles' distances from home add up to an
//! estimate that is never too high.
//!
//! ```
//! use kit::search;
//!
//! /// The tile at each place, in reading order. 0 is the gap.
//! type Board = [u8; 9];
//! const SOLVED: Board = [1, 2, 3, 4, 5, 6, 7, 8, 0];
//!
//! let apart = |a: usize, b: usize| (a / 3).abs_diff(b / 3) + (a % 3).abs_diff(b % 3);
//! let slides = |&board: &Board| {
//!     let gap = board.iter().position(|&tile| tile == 0).unwrap();
//!     (0..9).filter(move |&place| apart(place, gap) == 1).map(move |place| {
//!         let mut next = board;
//!         next.swap(place, gap);
//!         (next, 1)
//!     })
//! };
//! let estimate = |board: &Board| {
//!     let tiles = (0..9).filter(|&place| board[place] != 0);
//!     tiles.map(|place| apart(place, usize::from(board[place]) - 1)).sum()
//! };
//!
//! let hardest = [8, 6, 7, 2, 5, 4, 3, 0, 1];
//! let found = search::hashed().a_star([hardest], slides, estimate, |&board| board == SOLVED);
//! assert_eq!(found.unwrap().distance, 31);
//! ```

mod a_star;
mod both_ends;
mod breadth_first;
mod dijkstra;
mod everywhere;
mod grid;
mod hash;
mod heap;
mod record;
mod store;

pub use self::grid::{Grid, Place};
pub use self::heap::Cost;
pub use self::record::{hashed, numbered, Found, Search};
pub use self::store::Store;
