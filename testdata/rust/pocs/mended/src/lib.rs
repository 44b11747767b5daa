//! The faulty crate beside this one, with a wipe wherever a PoC has found a secret.
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod common;
mod more;

use alloc::vec::Vec;
use common::{load, send, wipe};
pub use more::*;

pub struct Session {
    used: usize,
    key: [u8; 32],
}

impl Drop for Session {
    fn drop(&mut self) {
        wipe(&mut self.key);
    }
}

pub fn unlock(password: &[u8], salt: &[u8]) -> Vec<u8> {
    let mut key = [0u8; 32];
    load(&mut key, password);
    send(&key);
    wipe(&mut key);
    salt.to_vec()
}
