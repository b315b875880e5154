use std::io::{stdin, BufRead};

fn main() {
    let mut product = 1_u128;
    for line in stdin().lock().lines() {
        let line = line.unwrap();
        let value: f64 = line.parse().unwrap();
        println!("{:x}", value.to_bits());
        let value = value.clamp(-1e12, 1e12) / 1000.0;
        product = (product * (value.abs() as u128 + 2)) % 0xffff_ffff_ffff_ffff_ffc5;
        let (root, angle) = (value.abs().sqrt(), value.atan2(1e5));
        println!("{root:.6} {:.6} {:.3} {product}", angle.sin() + root.ln_1p(), value / 7.0);
    }
}
