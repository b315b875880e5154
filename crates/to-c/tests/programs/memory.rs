//! Works the allocator with blocks of every size, and reads statics of every shape.

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Line(u8);

static FILLED: [i32; 30_000] = [-7; 30_000];
static WORDS: [&str; 5] = ["??/ ??= ???", "\\\"*/", "\0\u{1}2\r\n\t", "naïve ✓", ""];
static STEPS: [fn(u64) -> u64; 2] = [|value| value / 3, |value| value ^ 0x55];
static mut COUNTS: [u64; 1 << 16] = [0; 1 << 16];

thread_local!(static STATE: std::cell::Cell<u64> = std::cell::Cell::new(88_172_645_463_325_252));

fn random(bound: usize) -> usize {
    let state = STATE.get().wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
    STATE.set(state);
    (state >> 33) as usize % bound
}

fn main() {
    let mut blocks: Vec<(u8, Vec<u8>)> = vec![(0, Vec::new()); 200];
    let (mut lines, mut hash) = (Vec::<Vec<Line>>::new(), 0_u64);
    for round in 0..20_000 {
        let (mark, block) = &mut blocks[random(200)];
        assert!(block.iter().step_by(7).chain(block.last()).all(|byte| byte == mark));
        let size = random(2 << random(17));
        match random(3) {
            0 => (*mark, *block) = (0, vec![0; size]),
            1 => (*mark, *block) = (round as u8, vec![round as u8; size]),
            _ => {
                block.resize(size, *mark);
                block.shrink_to_fit();
            }
        }
        lines.push(vec![Line(*mark); random(4) + 1]);
        let old = &mut lines[random(round + 1)];
        old.push(old[0]);
        assert!(old.as_ptr().addr() % 64 == 0 && old.iter().all(|line| line.0 == old[0].0));
        assert!(lines[round].as_ptr().addr() % 64 == 0);
        hash = STEPS[random(2)](hash * 5 % (1 << 50) + u64::from(lines[random(round + 1)][0].0));
        hash = hash.wrapping_add_signed((FILLED[random(FILLED.len())] + 9).into());
        // SAFETY: there is one thread.
        hash += unsafe {
            COUNTS[size % (1 << 16)] += 1;
            COUNTS[random(64)]
        };
    }
    println!("{hash} {}", std::hint::black_box(&WORDS).join("|"));
}
