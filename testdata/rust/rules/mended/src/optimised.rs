use crate::{load, send};
use zeroize::Zeroizing;

pub fn filled(password: &[u8]) {
    let mut key = Zeroizing::new([0u8; 32]);
    load(&mut *key, password);
    send(&*key);
}

pub struct Plain {
    pub key: [u8; 32],
}

impl Drop for Plain {
    fn drop(&mut self) {
        for byte in self.key.iter_mut() {
            unsafe { std::ptr::write_volatile(byte, 0) };
        }
    }
}

/// A wipe that a helper makes plainly, and then keeps the optimiser from removing.
pub struct Fenced {
    pub key: [u8; 32],
}

fn blank(data: &mut [u8]) {
    data.fill(0);
}

impl Drop for Fenced {
    fn drop(&mut self) {
        blank(&mut self.key);
        std::hint::black_box(&self.key);
        blank(&mut self.key);
    }
}

pub fn moved(password: &[u8]) -> Box<Zeroizing<[u8; 64]>> {
    let mut key = Box::new(Zeroizing::new([0u8; 64]));
    load(&mut **key, password);
    key
}

pub fn spilled(key: &mut Zeroizing<[u64; 8]>, rounds: u32, pause: fn()) -> u64 {
    for i in 0..rounds as usize {
        pause();
        key[i % 8] = key[i % 8].wrapping_mul(key[(i + 7) % 8]);
    }
    key[7]
}
