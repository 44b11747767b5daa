//! Faults for PoCs to prove. The mended crate beside this one has the same items.
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod common;
mod more;

use alloc::vec::Vec;
use common::{load, send};
pub use more::*;

pub struct Session {
    used: usize,
    key: [u8; 32],
}

pub fn unlock(password: &[u8], salt: &[u8]) -> Vec<u8> {
    let mut key = [0u8; 32];
    load(&mut key, password);
    send(&key);
    salt.to_vec()
}
