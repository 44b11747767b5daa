use std::mem::ManuallyDrop;
use zeroize::{Zeroize, Zeroizing};

pub struct Session {
    pub id: u64,
    pub key: [u8; 32], // finds: MISSING_SOURCE_ZEROIZE high likely Session.key
}

pub struct MasterSecret(pub Vec<u8>); // finds: MISSING_SOURCE_ZEROIZE high likely MasterSecret.0

pub enum Login {
    Anonymous,
    Password(String), // finds: MISSING_SOURCE_ZEROIZE high likely Login::Password.0
}

pub struct Wipeable {
    pub seed: [u8; 32], // finds: MISSING_SOURCE_ZEROIZE high likely Wipeable.seed
}

impl Zeroize for Wipeable {
    fn zeroize(&mut self) {
        self.seed.zeroize();
    }
}

impl zeroize::ZeroizeOnDrop for Wipeable {}

pub struct Parked {
    pub key: ManuallyDrop<Zeroizing<[u8; 32]>>, // finds: MISSING_SOURCE_ZEROIZE critical likely Parked.key
}

pub struct Channel {
    pub send_key: [u8; 32],
    pub receive_key: [u8; 32], // finds: PARTIAL_WIPE high likely Channel.receive_key
}

impl Drop for Channel {
    fn drop(&mut self) {
        self.send_key.zeroize();
    }
}

pub struct Halved {
    pub key: [u8; 64], // finds: PARTIAL_WIPE high likely Halved.key
}

impl Drop for Halved {
    fn drop(&mut self) {
        self.key[..32].zeroize();
    }
}

pub struct Lazy {
    pub used: bool,
    pub key: [u8; 32], // finds: NOT_ON_ALL_PATHS high likely Lazy.key
}

impl Drop for Lazy {
    fn drop(&mut self) {
        if !self.used {
            self.key.zeroize();
        }
    }
}

#[derive(Clone, Copy)]
pub struct Cheap {
    pub key: [u8; 32], // finds: SECRET_COPY critical likely Cheap.key; MISSING_SOURCE_ZEROIZE high likely Cheap.key
}

#[derive(Debug)]
pub struct Chatty {
    pub password: String, // finds: SECRET_COPY low likely Chatty.password
}

impl Drop for Chatty {
    fn drop(&mut self) {
        self.password.zeroize();
    }
}

pub struct Sponge {
    state: [u8; 64], // finds: MISSING_SOURCE_ZEROIZE high needs_review Sponge.state
}

impl Sponge {
    fn absorb(&mut self, data: &[u8]) {
        for (lane, byte) in self.state.iter_mut().zip(data) {
            *lane ^= byte;
        }
    }

    pub fn keyed(&mut self, key: &[u8]) {
        self.absorb(key);
    }
}

pub struct Stream {
    pool: [u8; 32], // finds: MISSING_SOURCE_ZEROIZE high needs_review Stream.pool
}

impl Stream {
    pub fn fill_bytes(&mut self, into: &mut [u8]) {
        crate::load(into, &self.pool);
    }
}

pub struct Copied {
    pub key: [u8; 32], // finds: MISSING_SOURCE_ZEROIZE high likely Copied.key
}

impl Drop for Copied {
    fn drop(&mut self) {
        std::mem::take(&mut self.key).zeroize();
    }
}

pub struct Emptied {
    pub key: Vec<u8>, // finds: PARTIAL_WIPE medium likely Emptied.key
}

impl Drop for Emptied {
    fn drop(&mut self) {
        self.key.clear();
        self.key.as_mut_slice().zeroize();
    }
}
