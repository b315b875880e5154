//! Writes tokens with no more whitespace than keeps them apart.

use crate::syntax::{Kind, Source};

/// Leaves room under the limit of 1,000 bytes for the compiler's fixes.
const LINE: usize = 960;
/// Pairs of characters that mean something else together.
const JOINING: &str =
    "&& || << >> <= >= == != += -= *= /= %= ^= &= |= .. .= :: -> => <- // /* */ ##";

/// Also returns where each token starts in the text, give or take a line break.
pub fn minify(source: &Source) -> (String, Vec<usize>) {
    let (mut text, mut starts, mut line_start) = (String::new(), Vec::new(), 0);
    // The last place where a line break changes nothing.
    let mut last_gap = 0;
    let mut verbatim_end = 0;
    for position in source.all() {
        let (previous, token) = (source.before(position), source.at(position));
        let touch = source.touches(position);
        let is_operator = |position: usize| source.kind(position) == Kind::Punctuation;
        if !(touch && is_operator(position - 1) && is_operator(position)) {
            last_gap = text.len();
        }
        if position > 0 && !touch && (position < verbatim_end || would_join(source, position)) {
            text.push(' ');
        }
        if (previous, token) == ("stringify", "!") {
            verbatim_end = source.after(position + 1);
        }
        starts.push(text.len());
        text += token;

        if text.len() - line_start > LINE && last_gap > line_start {
            let space = usize::from(text[last_gap..].starts_with(' '));
            text.replace_range(last_gap..last_gap + space, "\n");
            line_start = last_gap + 1;
        }
    }
    (text + "\n", starts)
}

/// Whether the token here and the one before would be read differently with nothing between them.
fn would_join(source: &Source, position: usize) -> bool {
    let (Some(last), Some(first)) =
        (source.before(position).chars().last(), source.at(position).chars().next())
    else {
        return false;
    };
    let is_wordy = |symbol: char| symbol.is_alphanumeric() || "_\"'#".contains(symbol);
    match source.kind(position - 1) {
        Kind::Literal => is_wordy(first) || first == '.',
        Kind::Word | Kind::Variable | Kind::Lifetime => is_wordy(first),
        _ if last == '#' => is_wordy(first),
        _ => JOINING.split(' ').any(|pair| pair.chars().eq([last, first])),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn minified(text: &str) -> String {
        minify(&Source::new("test.rs".as_ref(), text.to_string()).unwrap()).0
    }

    #[test]
    fn only_the_spaces_that_matter_stay() {
        let pairs = [
            (
                "/// Docs.\nfn f ( ) { /* note */ let x = \"a  // b\" ; }",
                "fn f(){let x=\"a  // b\";}",
            ),
            ("a < - b && & & c / * d", "a< -b&& & &c/ *d"),
            ("x : :: std :: X < 'a , 'b > = 1 . max ( ' ' )", "x: ::std::X<'a,'b> =1 .max(' ')"),
            ("return \"s\" ; & 'a mut r#\"\"\"#", "return \"s\";&'a mut r#\"\"\"#"),
            ("stringify!(a + b) + c", "stringify!(a + b)+c"),
        ];
        for (text, expected) in pairs {
            assert_eq!(minified(text).trim_end(), expected);
        }
    }

    #[test]
    fn lines_break_between_tokens_and_never_inside_an_operator() {
        for padding in 0..8 {
            let text = minified(&("x".repeat(padding) + &" a <<= b;".repeat(1000)));
            assert!(text.lines().all(|line| line.len() <= LINE));
            assert_eq!(text.matches("<<=").count(), 1000);
        }
    }
}
