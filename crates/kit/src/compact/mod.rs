//! Parts for writing a search by hand on a small map, once [`search`](crate::search) is too slow.
//!
//! Each is quick because it has a hard limit.
//!
//! | Part | What it is for | Where it stops |
//! | --- | --- | --- |
//! | [`Floor`] | A map's open cells as a graph, on which a whole set of cells takes a step at once | 256 open cells, and moves to the four sides. Past 16×16 a set steps one cell at a time. |
//! | [`Set`] | Union, intersection and difference in a few instructions | Members below 256 |
//! | [`Table`] | A large array of large values, of which few are used | 65,535 values in use |
//! | [`Agenda`] | A priority queue with no comparisons | Small whole priorities: each up to the greatest takes four bytes |
//!
//! ```
//! use kit::compact::Floor;
//!
//! // An L of four cells, numbered in this order.
//! let floor = Floor::new(&[(0, 0), (1, 0), (2, 0), (2, 1)]);
//! assert_eq!(floor.distances(3), [3, 2, 1, 0]);
//!
//! // From either end, one step reaches every cell.
//! let mut cells = Vec::new();
//! floor.for_each(floor.spread(floor[0].only | floor[3].only), |cell| cells.push(cell));
//! assert_eq!(cells, [0, 1, 2, 3]);
//! ```

mod agenda;
mod floor;
mod set;
mod table;

pub use self::agenda::Agenda;
pub use self::floor::{Cell, Floor, Spot, Steps, UNREACHABLE};
pub use self::set::Set;
pub use self::table::Table;
