use crate::{load, permit, send, Refused};
use zeroize::Zeroize;

pub fn never(password: &[u8]) {
    let mut key = [0u8; 32]; // finds: MISSING_SOURCE_ZEROIZE high likely key
    load(&mut key, password);
    send(&key);
}

pub fn formatted(password: &str) {
    let salt = format!("wallet{password}"); // finds: MISSING_SOURCE_ZEROIZE high likely salt
    send(salt.as_bytes());
}

pub fn neutral(password: &[u8]) {
    let mut block = [0u8; 32]; // finds: MISSING_SOURCE_ZEROIZE high needs_review block
    for (byte, secret) in block.iter_mut().zip(password) {
        *byte ^= secret;
    }
    send(&block);
}

pub fn half(password: &[u8]) {
    let mut key = [0u8; 64];
    load(&mut key, password);
    key[..32].zeroize(); // finds: PARTIAL_WIPE high likely key
}

pub fn question(password: &[u8], attempts: u32) -> Result<(), Refused> {
    let mut key = vec![0u8; 32];
    load(&mut key, password);
    permit(attempts)?; // finds: MISSING_ON_ERROR_PATH high likely key
    send(&key);
    key.zeroize();
    Ok(())
}

pub fn early(password: &[u8], cached: bool) {
    let mut key = [0u8; 32];
    load(&mut key, password);
    if cached { // finds: NOT_DOMINATING_EXITS high likely key
        return;
    }
    send(&key);
    key.zeroize();
}

pub async fn waiting(password: &[u8]) {
    let mut key = [0u8; 32];
    load(&mut key, password);
    std::future::pending::<()>().await; // finds: NOT_ON_ALL_PATHS high likely key
    send(&key);
    key.zeroize();
}
