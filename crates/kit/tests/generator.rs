use kit::generator::{Choices, Generator, Grid};

const GENERATOR: Generator<u64, 2> = Generator {
    families: &[("letters", 1, |_, _| Grid { sides: [2, 3], cells: b"abcdef".to_vec() })],
    seeded: |seed| seed,
    side: |_| 3,
    alphabet: b".abcdef",
    text: |grid| {
        grid.cells.chunks(grid.sides[1]).map(|row| row.escape_ascii().to_string() + "/").collect()
    },
    end: "end",
};

/// The count, the height, the width, the rows' flags, the columns' flags, and the cells.
const MADE: [u64; 15] = [0, 1, 2, 1, 1, 1, 1, 1, 1, 1, 2, 3, 4, 5, 6];

fn generate(choices: Choices) -> (String, Vec<u64>) {
    let mut choices = choices.recorded();
    let text = GENERATOR.generate(&["1", "1"].map(String::from), &mut choices).unwrap();
    (text, choices.made().to_vec())
}

#[test]
fn a_sketch_is_recorded_as_its_choices() {
    assert_eq!(generate(Choices::default()), ("abc/def/end".to_string(), MADE.to_vec()));
}

#[test]
fn lowering_one_choice_takes_out_one_part_and_leaves_the_rest() {
    for (index, expected) in [(1, "abc/end"), (3, "def/end"), (7, "ac/df/end"), (13, "abc/d.f/end")]
    {
        let mut choices = MADE.to_vec();
        choices[index] = 0;
        assert_eq!(generate(Choices::replaying(choices)).0, expected);
    }
}

#[test]
fn choices_are_clamped_and_then_run_out_as_zeros() {
    let (text, made) = generate(Choices::replaying(vec![9, 0, u64::MAX, 1, 0, 0, 1, 1, 1, 99]));
    assert_eq!((text.as_str(), made), ("f../end", vec![0, 0, 2, 1, 0, 0, 1, 1, 1, 6, 0, 0]));
}
