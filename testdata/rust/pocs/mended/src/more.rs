use crate::common::{load, permit, send, wipe, Refused};
use alloc::{boxed::Box, string::String, vec, vec::Vec};

pub enum Login {
    Anonymous,
    Password(String),
}

impl Drop for Login {
    fn drop(&mut self) {
        if let Login::Password(text) = self {
            wipe(&mut core::mem::take(text).into_bytes());
        }
    }
}

pub struct Lazy {
    reported: bool,
    seed: Vec<u8>,
    listener: Box<dyn Fn()>,
}

impl Drop for Lazy {
    fn drop(&mut self) {
        wipe(&mut self.seed);
    }
}

pub struct Plain {
    key: [u8; 32],
}

impl Drop for Plain {
    fn drop(&mut self) {
        wipe(&mut self.key);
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
            let outcome = permit(attempts);
            wipe(&mut key);
            outcome
        }
    }
}

pub fn filled(password: impl AsRef<[u8]>) {
    let mut key = [0u8; 32];
    load(&mut key, password.as_ref());
    send(&key);
    wipe(&mut key);
}

pub async fn waiting(password: &[u8]) {
    let mut key = [0u8; 32];
    load(&mut key, password);
    wipe(&mut key);
    core::future::pending::<()>().await;
}

pub fn forgotten(password: &[u8]) {
    let mut key = vec![0u8; 32];
    load(&mut key, password);
    wipe(&mut key);
    core::mem::forget(key);
}
