use crate::send;
use std::mem::{self, ManuallyDrop};
use zeroize::{Zeroize, Zeroizing};

pub fn forgotten(key: Zeroizing<Vec<u8>>) {
    mem::forget(key); // finds: MISSING_SOURCE_ZEROIZE critical likely key
}

pub fn suppressed(key: Zeroizing<Vec<u8>>) {
    send(&ManuallyDrop::new(key)); // finds: MISSING_SOURCE_ZEROIZE critical likely key
}

pub fn leaked(key: Box<Zeroizing<[u8; 32]>>) {
    send(&**Box::leak(key)); // finds: MISSING_SOURCE_ZEROIZE critical likely key
}

pub fn raw(key: Box<Zeroizing<[u8; 48]>>) -> *mut Zeroizing<[u8; 48]> {
    Box::into_raw(key) // finds: MISSING_SOURCE_ZEROIZE high likely key
}

pub struct Vault {
    key: [u8; 32],
    passphrase: Vec<u8>,
}

impl Drop for Vault {
    fn drop(&mut self) {
        self.key.zeroize();
        self.passphrase.zeroize();
    }
}

impl Vault {
    pub fn words(&self) -> [u32; 8] {
        unsafe { mem::transmute(self.key) } // finds: SECRET_COPY high likely self.key
    }

    pub fn export(&self) -> Vec<u8> {
        self.key.to_vec() // finds: SECRET_COPY medium likely self.key
    }

    pub fn show(&self) {
        let scratch = self.passphrase.clone(); // finds: SECRET_COPY medium likely scratch
        send(&scratch);
    }

    pub fn take(&mut self) -> Vec<u8> {
        mem::take(&mut self.passphrase) // finds: SECRET_COPY medium likely self.passphrase
    }

    pub fn replace(&mut self) -> Vec<u8> {
        mem::replace(&mut self.passphrase, Vec::new()) // finds: SECRET_COPY medium likely self.passphrase
    }

    pub fn swap(&mut self, into: &mut Vec<u8>) {
        mem::swap(&mut self.passphrase, into); // finds: SECRET_COPY medium likely self.passphrase
    }

    pub fn append(&mut self, typed: u8) {
        self.passphrase.push(typed); // finds: SECRET_COPY medium likely self.passphrase
    }
}

pub fn captured(password: &[u8]) {
    let mut key = [0u8; 32];
    crate::load(&mut key, password);
    let later = move || send(&key); // finds: SECRET_COPY high likely key
    later();
    key.zeroize();
}

pub fn temporary(password: &str) {
    send(format!("user:{password}").as_bytes()); // finds: SECRET_COPY medium likely password
}
