use std::cell::Cell;

const DEPTH: u64 = 100_000;

struct Tree {
    children: Vec<Vec<usize>>,
    weights: Vec<f64>,
}

impl Tree {
    fn heaviest(&mut self, node: usize, depth: u64) -> (u64, f64) {
        let (mut size, mut best) = (1, 0.0_f64);
        for index in 0..self.children[node].len() {
            let (more, weight) = self.heaviest(self.children[node][index], depth + 1);
            (size, best) = (size + more, best.max(weight));
        }
        self.weights[node] += depth as f64 / 4.0;
        (size, best + self.weights[node])
    }
}

#[inline(never)]
fn even(left: u64, salt: u32) -> u64 {
    if left == 0 {
        salt.into()
    } else {
        u64::from(odd(left - 1)) * 31 % 1_000_003 + left
    }
}

#[inline(never)]
fn odd(left: u64) -> u32 {
    (even(left.saturating_sub(1), left as u32) % 999_983) as u32 ^ left as u32
}

fn swapping(first: u32, second: u32, left: u32) -> u32 {
    match left {
        0 => first,
        _ => {
            swapping(second, first, left - 1) % 1009
                + 3 * swapping(first + 1, second, left / 2) % 997
        }
    }
}

#[repr(align(256))]
struct Aligned([u32; 9000]);

/// Its frames are large and specially aligned, and it goes up and down through several mebibytes.
fn wide(left: u32) -> u32 {
    let frame = Aligned([left; 9000]);
    assert!(std::hint::black_box(&frame.0).as_ptr().addr() % 256 == 0);
    let below = if left == 0 { 0 } else { wide(left - 1) + wide(0) };
    below + std::hint::black_box(&frame.0).iter().sum::<u32>() % 1009
}

struct Recursive<'a>(&'a dyn Fn(&Recursive, u64) -> u64);

fn main() {
    let mut children: Vec<_> = (1..DEPTH as usize).map(|next| vec![next]).collect();
    children.push(Vec::new());
    let (size, weight) = Tree { children, weights: vec![0.5; DEPTH as usize] }.heaviest(0, 0);
    println!("{size} {}", weight as u64);
    println!("{} {} {}", even(DEPTH, 7), odd(DEPTH), swapping(5, 8, 40));

    println!("{} {}", wide(120), wide(70));

    let calls = Cell::new(0_u64);
    let closure = |this: &Recursive, left: u64| {
        calls.set(calls.get() + left);
        if left == 0 {
            1
        } else {
            (this.0)(this, left - 1) * 3 % 1_000_003 + left
        }
    };
    let recursive = std::hint::black_box(Recursive(&closure));
    println!("{} {}", (recursive.0)(&recursive, DEPTH), calls.get());
}
