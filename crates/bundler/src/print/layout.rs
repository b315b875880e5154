//! Keeps the comments and blank lines between a library's items, while some of the items go.

use super::notices;
use crate::syntax::comments::{self, Comment, line_breaks};

/// Goes through the gaps of one module or block, in order.
#[derive(Default)]
pub struct Layout {
    /// Whether the item before the next gap was kept. `None` before the first item.
    was_kept: Option<bool>,
    /// The most line breaks in any gap since something was last written.
    skipped_breaks: usize,
    /// The line breaks that open the block, until something is written.
    opening_breaks: Option<usize>,
}

impl Layout {
    /// What stays of the gap before an item. The comments right above an item, and those at the end
    /// of its last line, go or stay with it.
    pub fn before_item(&mut self, gap: &str, is_kept: bool) -> String {
        let (comments, last_space) = comments::split(gap);
        if self.was_kept.is_none() {
            let first_space = comments.first().map_or(last_space, |comment| comment.space);
            self.opening_breaks = Some(line_breaks(first_space));
        }
        let trailing = self.count_trailing(&comments);
        let attached = first_attached(&comments, last_space);
        let mut text = String::new();
        for (index, comment) in comments.iter().enumerate() {
            let stays = if index < trailing {
                self.was_kept == Some(true)
            } else {
                index < attached || is_kept
            };
            if stays {
                text += &(self.space(comment.space) + comment.text);
            } else {
                self.skip(comment.space);
            }
        }
        if is_kept {
            text += &self.space(last_space);
        } else {
            self.skip(last_space);
        }
        self.was_kept = Some(is_kept);
        text
    }

    /// What stays of the last gap: its comments, and the blanks before the closing brace.
    pub fn at_end(mut self, gap: &str) -> (String, String) {
        let (comments, last_space) = comments::split(gap);
        let dropped = if self.was_kept == Some(false) { self.count_trailing(&comments) } else { 0 };
        let had_breaks = self.skipped_breaks > 0;
        let kept = comments[dropped..].iter();
        let text = kept.map(|comment| self.space(comment.space) + comment.text).collect();
        // What was written last may be a line comment.
        let needs_break = had_breaks && line_breaks(last_space) == 0;
        (text, if needs_break { "\n" } else { last_space }.to_string())
    }

    /// How many of the comments are on the last line of the item before them.
    fn count_trailing(&self, comments: &[Comment]) -> usize {
        let is_trailing = |comment: &&Comment| {
            self.was_kept.is_some()
                && line_breaks(comment.space) == 0
                && !comment.is_outer_doc()
                && !comment.is_inner_doc()
        };
        comments.iter().take_while(is_trailing).count()
    }

    fn skip(&mut self, space: &str) {
        self.skipped_breaks = self.skipped_breaks.max(line_breaks(space));
    }

    fn space(&mut self, space: &str) -> String {
        let most = std::mem::take(&mut self.skipped_breaks).max(line_breaks(space));
        let breaks = self.opening_breaks.take().unwrap_or(most);
        "\n".repeat(breaks) + space.rsplit('\n').next().unwrap_or_default()
    }
}

/// The index of the first comment that belongs to the item after them all.
fn first_attached(comments: &[Comment], last_space: &str) -> usize {
    let (mut first, mut space) = (comments.len(), last_space);
    while first > 0 && line_breaks(space) < 2 && !comments[first - 1].is_inner_doc() {
        first -= 1;
        space = comments[first].space;
    }
    let first_doc = comments.iter().position(Comment::is_outer_doc).unwrap_or(comments.len());
    // A licence at the top of a file is not about the file's first item.
    if comments[first..].iter().any(|comment| notices::is_notice(comment.text)) {
        return first_doc;
    }
    first.min(first_doc)
}
