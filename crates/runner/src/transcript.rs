//! What the two sides of a dialogue said.

use std::collections::VecDeque;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Interactor,
    Solution,
}

/// The end of what was said, in turns.
#[derive(Debug, Default)]
pub struct Transcript {
    pub turns: VecDeque<(Side, Vec<u8>)>,
    /// Whether earlier turns were dropped.
    pub is_cut: bool,
    bytes: usize,
}

impl Transcript {
    pub(crate) fn add(&mut self, side: Side, text: &[u8], kept_bytes: usize) {
        match self.turns.back_mut() {
            Some((last, turn)) if *last == side => turn.extend(text),
            _ => self.turns.push_back((side, text.to_vec())),
        }
        self.bytes += text.len();
        // Cut in large steps, so that each byte is moved only a few times.
        if self.bytes > 2 * kept_bytes {
            self.is_cut = true;
            while self.bytes > kept_bytes {
                let first = &mut self.turns[0].1;
                self.bytes -= first.drain(..first.len().min(self.bytes - kept_bytes)).len();
                self.turns.pop_front_if(|(_, turn)| turn.is_empty());
            }
        }
    }
}
