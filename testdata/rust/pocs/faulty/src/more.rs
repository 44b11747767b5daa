use crate::common::{load, permit, send, wipe, Refused};
use alloc::{boxed::Box, string::String, vec, vec::Vec};

pub enum Login {
    Anonymous,
    Password(String),
}

pub struct Lazy {
    reported: bool,
    seed: Vec<u8>,
    listener: Box<dyn Fn()>,
}

impl Drop for Lazy {
    fn drop(&mut self) {
        if !self.reported {
            wipe(&mut self.seed);
        }
    }
}

pub struct Plain {
    key: [u8; 32],
}

impl Drop for Plain {
    fn drop(&mut self) {
        self.key.fill(0);
    }
}

pub mod doors {
    use super::*;

    pub struct Door {
        pub(super) password: [u8; 32],
    }

    impl Drop for Door {
        fn drop(&mut self) {
            wipe(&mut self.password);
        }
    }

    impl Door {
        fn open(&self, attempts: u32) -> Result<(), Refused> {
            let mut key = vec![0u8; 32];
            load(&mut key, &self.password);
            permit(attempts)?;
            wipe(&mut key);
            Ok(())
        }
    }
}

pub fn filled(password: impl AsRef<[u8]>) {
    let mut key = [0u8; 32];
    load(&mut key, password.as_ref());
    send(&key);
    key.fill(0);
}

pub async fn waiting(password: &[u8]) {
    let mut key = [0u8; 32];
    load(&mut key, password);
    core::future::pending::<()>().await;
    wipe(&mut key);
}

pub fn forgotten(password: &[u8]) {
    let mut key = vec![0u8; 32];
    load(&mut key, password);
    core::mem::forget(key);
}

pub fn misnamed(password: &[u8], salt: &[u8]) {
    let mut key = [0u8; 32];
    load(&mut key, salt);
    send(&key);
    send(password);
}

pub fn generic<S: Iterator<Item = u8>>(source: S) {
    let password: Vec<u8> = source.collect();
    send(&password);
}
