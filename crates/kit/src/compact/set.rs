//! A set of small numbers, as one bit for each.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

/// Some numbers below 256. `|` is union, `&` intersection and `-` difference, each in a few
/// instructions whatever the sizes.
#[derive(Clone, Copy, Default, PartialEq, Debug)]
#[repr(align(16))]
pub struct Set([u64; 4]);

impl Set {
    pub const EMPTY: Set = Set([0; 4]);

    /// The set of one member, which must be below 256.
    #[inline]
    pub fn of(member: usize) -> Set {
        assert!(member < 256, "the members of a Set are below 256");
        // Storing one word and then loading two at once would stall the processor.
        let word = |index| u64::from(member / 64 == index) << (member % 64);
        Set([word(0), word(1), word(2), word(3)])
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        // Unlike a test of each word, this lets the set stay in vector registers.
        self == Set::EMPTY
    }

    /// Whether the two have a member in common.
    #[inline]
    pub fn meets(self, other: Set) -> bool {
        !(self & other).is_empty()
    }

    /// Visits the members in increasing order.
    #[inline]
    pub fn for_each(self, mut visit: impl FnMut(usize)) {
        for (index, &word) in self.0.iter().enumerate() {
            let mut rest = word;
            while rest != 0 {
                visit(64 * index + rest.trailing_zeros() as usize);
                rest &= rest - 1;
            }
        }
    }

    /// The members and their neighbours on a board of 16×16, where a cell is 16 × row + column.
    #[inline]
    pub fn with_neighbours(self) -> Set {
        const FIRST_COLUMN: u64 = 0x0001_0001_0001_0001;
        let [first, second, third, fourth] = self.0;
        let within = |rows: u64, _| {
            let sideways = (rows << 1) & !FIRST_COLUMN | (rows & !FIRST_COLUMN) >> 1;
            rows | sideways | rows << 16 | rows >> 16
        };
        let between = |above: u64, below: u64| above >> 48 | below << 48;
        self.combine(self, within)
            | Set([0, first, second, third]).combine(Set([second, third, fourth, 0]), between)
    }

    #[inline]
    fn combine(self, other: Set, operation: impl Fn(u64, u64) -> u64) -> Set {
        let word = |index: usize| operation(self.0[index], other.0[index]);
        Set([word(0), word(1), word(2), word(3)])
    }
}

impl BitOr for Set {
    type Output = Set;

    #[inline]
    fn bitor(self, other: Set) -> Set {
        self.combine(other, |ours, theirs| ours | theirs)
    }
}

impl BitOrAssign for Set {
    #[inline]
    fn bitor_assign(&mut self, other: Set) {
        *self = *self | other;
    }
}

impl BitAnd for Set {
    type Output = Set;

    #[inline]
    fn bitand(self, other: Set) -> Set {
        self.combine(other, |ours, theirs| ours & theirs)
    }
}

impl Sub for Set {
    type Output = Set;

    #[inline]
    fn sub(self, other: Set) -> Set {
        self.combine(other, |ours, theirs| ours & !theirs)
    }
}
