use crate::send;
use std::mem::{self, ManuallyDrop};
use zeroize::{Zeroize, Zeroizing};

pub fn forgotten(mut key: Zeroizing<Vec<u8>>) {
    key.zeroize();
    mem::forget(key);
}

pub fn suppressed(key: Zeroizing<Vec<u8>>) {
    let mut held = ManuallyDrop::new(key);
    send(&held);
    unsafe { ManuallyDrop::drop(&mut held) }
}

pub fn leaked(key: Box<Zeroizing<[u8; 32]>>) {
    send(&**key);
}

pub fn raw(key: &mut Zeroizing<[u8; 48]>) -> *mut Zeroizing<[u8; 48]> {
    key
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
    pub fn words(&self) -> &[[u8; 4]; 8] {
        unsafe { mem::transmute(&self.key) }
    }

    pub fn export(&self) -> Zeroizing<Vec<u8>> {
        Zeroizing::new(self.key.to_vec())
    }

    pub fn show(&self) {
        send(&self.passphrase);
    }

    pub fn take(&mut self) -> Zeroizing<Vec<u8>> {
        Zeroizing::new(mem::take(&mut self.passphrase))
    }

    pub fn replace(&mut self) -> Zeroizing<Vec<u8>> {
        Zeroizing::new(mem::replace(&mut self.passphrase, Vec::new()))
    }

    pub fn swap(&mut self, other: &mut Vault) {
        mem::swap(&mut self.passphrase, &mut other.passphrase);
    }

    pub fn with(&self, typed: u8) {
        let mut password = Zeroizing::new(Vec::with_capacity(self.passphrase.len() + 1));
        password.extend_from_slice(&self.passphrase);
        password.push(typed);
        send(&password);
    }
}

pub fn captured(password: &[u8]) {
    let mut key = Zeroizing::new([0u8; 32]);
    crate::load(&mut *key, password);
    let later = || send(&*key);
    later();
}

pub fn temporary(password: &str) {
    send(Zeroizing::new(format!("user:{password}")).as_bytes());
}
