use crate::{load, permit, send, Refused};
use std::collections::HashMap;
use zeroize::{Zeroize, Zeroizing};

pub fn never(password: &[u8]) {
    let mut key = Zeroizing::new([0u8; 32]);
    load(&mut *key, password);
    send(&*key);
}

pub fn formatted(password: &str) {
    let salt = Zeroizing::new(format!("wallet{password}"));
    send(salt.as_bytes());
}

pub fn neutral(password: &[u8]) {
    let mut block = Zeroizing::new([0u8; 32]);
    for (byte, secret) in block.iter_mut().zip(password) {
        *byte ^= secret;
    }
    send(&*block);
}

pub fn half(password: &[u8]) {
    let mut key = Zeroizing::new([0u8; 64]);
    load(&mut *key, password);
}

pub fn question(password: &[u8], attempts: u32) -> Result<(), Refused> {
    let mut key = Zeroizing::new(vec![0u8; 32]);
    load(&mut key, password);
    permit(attempts)?;
    send(&key);
    Ok(())
}

pub fn early(password: &[u8], cached: bool) {
    let mut key = [0u8; 32];
    load(&mut key, password);
    if !cached {
        send(&key); // wide: NOT_ON_ALL_PATHS medium needs_review key
    }
    key.zeroize();
}

pub async fn waiting(password: &[u8]) {
    let mut key = Zeroizing::new([0u8; 32]);
    load(&mut *key, password);
    std::future::pending::<()>().await;
    send(&*key);
}

/// The key of a map is no secret.
pub fn look_up(settings: &HashMap<String, u32>, section: &str) -> Option<u32> {
    let key = format!("{section}.limit");
    settings.get(&key).copied()
}
