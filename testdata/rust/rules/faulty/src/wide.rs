use crate::{load, send};
use zeroize::{Zeroize, Zeroizing};

extern "C" {
    fn device_store(data: *const u8);
}

#[derive(Clone)]
pub struct Shared {
    pub key: Zeroizing<Vec<u8>>, // wide: SECRET_COPY medium needs_review Shared.key
}

pub struct Table {
    pub cells: [u8; 64], // wide: MISSING_SOURCE_ZEROIZE high needs_review Table.cells
}

pub struct Shrunk {
    pub key: Vec<u8>, // wide: PARTIAL_WIPE medium needs_review Shrunk.key
}

impl Drop for Shrunk {
    fn drop(&mut self) {
        self.key.as_mut_slice().zeroize();
    }
}

pub fn panicking(password: &[u8]) {
    let mut key = [0u8; 32];
    load(&mut key, password);
    send(&key); // wide: NOT_ON_ALL_PATHS medium needs_review key
    key.zeroize();
}

pub fn aliased(key: &Zeroizing<[u8; 32]>) {
    send(unsafe { std::slice::from_raw_parts(key.as_ptr(), 32) }); // wide: SECRET_COPY medium needs_review key
}

pub fn foreign(key: &Zeroizing<[u8; 32]>) {
    unsafe { device_store(key.as_ptr()) } // wide: SECRET_COPY medium needs_review key
}

fn consume(_: [u8; 32]) {}

pub fn by_value(key: &Zeroizing<[u8; 32]>) {
    consume(**key); // wide: SECRET_COPY medium needs_review key
}

pub fn rewrapped(key: &Zeroizing<[u8; 32]>) -> crate::Session {
    crate::Session { id: 1, key: **key } // wide: SECRET_COPY medium needs_review key
}

#[allow(deprecated, invalid_value)]
pub fn stale(password: &[u8]) {
    let mut key: Zeroizing<[u8; 32]> = unsafe { std::mem::uninitialized() }; // wide: MISSING_SOURCE_ZEROIZE low needs_review key
    load(&mut *key, password);
}
