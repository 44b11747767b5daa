use crate::{load, send};
use std::sync::Arc;
use zeroize::{Zeroize, Zeroizing};

pub struct Shared {
    pub key: Arc<Zeroizing<Vec<u8>>>,
}

pub struct Table {
    pub cells: Zeroizing<[u8; 64]>,
}

pub struct Shrunk {
    pub key: Vec<u8>,
}

impl Drop for Shrunk {
    fn drop(&mut self) {
        self.key.zeroize();
    }
}

pub fn panicking(password: &[u8]) {
    let mut key = Zeroizing::new([0u8; 32]);
    load(&mut *key, password);
}

pub fn by_reference(key: &Zeroizing<[u8; 32]>) {
    send(&key[..]);
}

pub fn rewrapped(key: &Zeroizing<[u8; 32]>) -> crate::Session {
    crate::Session { id: 1, key: key.clone() }
}
