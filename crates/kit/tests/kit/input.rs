use fastrand::Rng;
use kit::{Input, Result};
use proconio::input;

fn header(mut text: &[u8]) -> Result<Option<[usize; 2]>> {
    let Some(header) = Input::new(&mut text).header::<2>("two numbers")? else { return Ok(None) };
    input! { from header, first: usize, second: usize }
    Ok(Some([first, second]))
}

/// The complaint about the first symbol of `text`.
fn unknown(mut text: &[u8]) -> String {
    let mut input = Input::new(&mut text);
    input.next_line("a test").unwrap();
    let first = input.symbols().next().unwrap();
    input.unknown::<()>(first).unwrap_err()
}

#[test]
fn a_header_is_read_through_any_spaces_and_leading_zeros() {
    for text in
        ["\u{feff}\n \r\n3\u{a0}\t0000000000000000000040\u{3000}\r\n".as_bytes(), b"3\xa040"]
    {
        assert_eq!(header(text), Ok(Some([3, 40])));
    }
    assert_eq!(header(b"0 4294967297"), Ok(Some([0, 999_999_999])));
}

#[test]
fn zeros_or_nothing_end_the_input() {
    for text in [&b""[..], b"\n \n", b"0 00", b"0 0 the end \xe9"] {
        assert_eq!(header(text), Ok(None));
    }
}

#[test]
fn a_bad_header_is_an_error_and_no_panic() {
    for text in ["1", "1 2 3", "1 -2", "1 +2", "1 2x", "1.0 2", "0 0x", "1 ２", "\r1\r\r"] {
        let error = header(format!("\n{text}").as_bytes());
        assert_eq!(error, Err("line 2: expected two numbers".to_string()), "{text:?}");
    }
    assert_eq!(header(b"1 2\r##\r"), Err("line 1: lines must end in LF or CRLF".to_string()));
}

#[test]
fn symbols_and_spaces_are_those_of_unicode() {
    for character in ('\u{1}'..='\u{ffff}').chain(['😀']).filter(|&character| character != '\n') {
        let text = format!("<{character}>");
        let mut bytes = text.as_bytes();
        let mut input = Input::new(&mut bytes);
        input.next_line("a test").unwrap();
        let symbols: Vec<&[u8]> = input.symbols().collect();
        assert_eq!(symbols.len(), 3, "{character:?}");
        assert_eq!(kit::is_space(symbols[1]), character.is_whitespace(), "{character:?}");
    }
}

#[test]
fn an_unknown_character_is_shown_so_that_it_can_be_seen() {
    let shown =
        [("é", "é"), ("＃", "＃"), ("\t", "\\t"), ("\u{9b}", "\\u{9b}"), ("\u{202e}", "\\u{202e}")];
    for (text, expected) in shown {
        assert_eq!(unknown(text.as_bytes()), format!("line 1: unknown character '{expected}'"));
    }
    assert_eq!(unknown(b"\xe9#"), "line 1: unknown character '\\xe9'; this line is not UTF-8 text");
}

#[test]
fn a_bit_row_is_its_ones_and_any_other_byte_leaves_the_line_unread() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..5000 {
        let (zero, one, width) = (rng.u8(b'!'..b'A'), rng.u8(b'A'..=b'~'), rng.usize(1..=30));
        let mask = rng.u64(..1 << width);
        let mut row: Vec<u8> =
            (0..width).map(|at| [zero, one][(mask >> at & 1) as usize]).collect();
        if rng.bool() {
            row[rng.usize(..width)] = rng.u8(..);
        }
        let expected = (0..width).try_fold(0, |mask, at| {
            [zero, one].contains(&row[at]).then(|| mask | u64::from(row[at] == one) << at)
        });
        let end: &[u8] = if rng.bool() { b"\n" } else { b"\r\n" };
        let text = [b"first\n", &row[..], end, &[0xff; 32]].concat();
        let mut bytes = &text[..];
        let mut input = Input::new(&mut bytes);
        input.next_line("a test").unwrap();
        assert_eq!(input.bit_row(width, zero, one), expected, "{}", row.escape_ascii());
        assert_eq!(input.line_number(), 1 + usize::from(expected.is_some()));
    }
}
