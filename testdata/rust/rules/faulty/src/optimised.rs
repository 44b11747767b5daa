use crate::{load, send};
use zeroize::Zeroizing;

pub fn filled(password: &[u8]) {
    let mut key = [0u8; 32];
    load(&mut key, password);
    send(&key);
    key.fill(0); // finds: OPTIMIZED_AWAY_ZEROIZE high confirmed key
}

pub struct Plain {
    pub key: [u8; 32],
}

impl Drop for Plain {
    fn drop(&mut self) {
        self.key = [0; 32]; // finds: OPTIMIZED_AWAY_ZEROIZE high confirmed Plain.key
    }
}

pub fn moved(password: &[u8]) -> Box<Zeroizing<[u8; 64]>> {
    let mut key = Zeroizing::new([0u8; 64]);
    load(&mut *key, password);
    Box::new(key) // optimised: STACK_RETENTION high likely key
}

pub fn spilled(from: &[u64; 8], rounds: u32, pause: fn()) -> [u64; 8] {
    let mut key = [from[0], from[1], from[2], from[3], from[4], from[5], from[6], from[7]]; // optimised: REGISTER_SPILL medium likely key
    for _ in 0..rounds {
        pause();
        key[0] = key[0].wrapping_mul(key[7]);
        key[1] = key[1].wrapping_add(key[0]);
        key[2] = key[2].wrapping_mul(key[1]);
        key[3] = key[3].wrapping_sub(key[2]);
        key[4] = key[4].wrapping_mul(key[3]);
        key[5] = key[5].wrapping_add(key[4]);
        key[6] = key[6].wrapping_mul(key[5]);
        key[7] = key[7].wrapping_sub(key[6]);
    }
    key
}
