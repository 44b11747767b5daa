//! A fault for each rule. A comment names what is to be found on its line: "finds" by default, "wide" only with
//! wide_search, and "optimised" only where there is optimised code to look at.

mod calls;
mod locals;
mod optimised;
mod types;
mod wide;

pub use {calls::*, locals::*, optimised::*, types::*, wide::*};

pub struct Refused;

/// Stands for any code that the optimiser cannot see through.
#[inline(never)]
fn load(into: &mut [u8], from: &[u8]) {
    for (i, byte) in into.iter_mut().enumerate() {
        *byte = from.get(i).copied().unwrap_or(0).rotate_left(3);
    }
    std::hint::black_box(into);
}

#[inline(never)]
fn send(data: &[u8]) {
    std::hint::black_box(data);
}

#[inline(never)]
fn permit(attempts: u32) -> Result<(), Refused> {
    if attempts > 3 {
        return Err(Refused);
    }
    Ok(())
}
