//! Computes, in place of storing, the table that Rust parses floats with. It would take 13 KB.
//!
//! The file holds only how the table differs from what `fill_powers` in `runtime.c` works out, so a
//! table that changes costs room and is still right.

use crate::ir::Segment;

/// The leading 128 bits of each power of five from -342 to 308.
const ENTRIES: usize = 651;

/// The leading 192 bits of the first power, least first, and a zero. They are a little over, to
/// make up for the bits that each step drops.
pub const SEED: [u8; 25] = [
    155, 14, 214, 189, 153, 126, 188, 223, 63, 59, 161, 6, 41, 170, 63, 17, 90, 214, 59, 146, 214,
    83, 244, 238, 0,
];

pub fn is_table(segment: &Segment) -> bool {
    segment.name.ends_with("::POWER_OF_FIVE_128") && segment.bytes.len() == 16 * ENTRIES
}

/// XORs `table` with the computed powers. `fill_powers` does the same, which restores it.
pub fn toggle(table: &mut [u8]) {
    let mut power = SEED;
    for entry in table.chunks_mut(16).take(ENTRIES) {
        let halves = power[16..24].iter().chain(&power[8..16]);
        entry.iter_mut().zip(halves).for_each(|(byte, bits)| *byte ^= bits);
        // Five eighths if five quarters would overflow.
        let top = u32::from_le_bytes([power[20], power[21], power[22], power[23]]);
        let (shift, mut carry) = (if top < 0xcccc_cccc { 2 } else { 3 }, 0);
        for index in 0..24 {
            let pair = u16::from_le_bytes([power[index], power[index + 1]]);
            carry = (carry >> 8) + (pair >> shift & 255) * 5;
            power[index] = carry as u8;
        }
    }
}
