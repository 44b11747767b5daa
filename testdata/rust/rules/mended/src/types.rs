use std::fmt;
use std::mem::ManuallyDrop;
use zeroize::{Zeroize, Zeroizing};

pub struct Session {
    pub id: u64,
    pub key: Zeroizing<[u8; 32]>,
}

pub struct MasterSecret(pub Vec<u8>);

impl Drop for MasterSecret {
    fn drop(&mut self) {
        self.0.zeroize();
    }
}

pub enum Login {
    Anonymous,
    Password(String),
}

impl Drop for Login {
    fn drop(&mut self) {
        if let Login::Password(text) = self {
            text.zeroize();
        }
    }
}

pub struct Wipeable {
    pub seed: [u8; 32],
}

impl Zeroize for Wipeable {
    fn zeroize(&mut self) {
        self.seed.iter_mut().zeroize();
    }
}

impl Drop for Wipeable {
    fn drop(&mut self) {
        self.zeroize();
    }
}

pub struct Parked {
    pub key: ManuallyDrop<Zeroizing<[u8; 32]>>,
}

impl Drop for Parked {
    fn drop(&mut self) {
        unsafe { ManuallyDrop::drop(&mut self.key) }
    }
}

pub struct Channel {
    pub send_key: [u8; 32],
    pub receive_key: [u8; 32],
}

impl Drop for Channel {
    fn drop(&mut self) {
        self.send_key.zeroize();
        self.receive_key.zeroize();
    }
}

pub struct Halved {
    pub key: [u8; 64],
}

impl Drop for Halved {
    fn drop(&mut self) {
        self.key[..32].zeroize();
        self.key[32..].zeroize();
    }
}

pub struct Lazy {
    pub key: Option<[u8; 32]>,
}

impl Drop for Lazy {
    fn drop(&mut self) {
        if let Some(key) = self.key.as_mut() {
            key.zeroize();
        }
    }
}

pub struct Cheap {
    pub key: Box<Zeroizing<[u8; 32]>>,
}

pub struct Chatty {
    pub password: Zeroizing<String>,
}

impl fmt::Debug for Chatty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Chatty").finish_non_exhaustive()
    }
}

pub struct Sponge {
    state: [u8; 64],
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

impl Drop for Sponge {
    fn drop(&mut self) {
        self.state.zeroize();
    }
}

pub struct Stream {
    pool: Zeroizing<[u8; 32]>,
}

impl Stream {
    pub fn fill_bytes(&mut self, into: &mut [u8]) {
        crate::load(into, &*self.pool);
    }
}

/// None of these is a secret, or owns one.
pub struct Hello<'a> {
    pub public_key: Vec<u8>,
    pub verifying_key: Vec<u8>,
    pub key_share: Vec<u8>,
    pub key_id: String,
    pub short_key: u64,
    pub secret: &'a [u8; 32],
}

pub struct Taken {
    pub key: Vec<u8>,
    pub seed: Option<Vec<u8>>,
    pub password: String,
    pub psk: std::sync::Mutex<[u8; 32]>,
}

impl Drop for Taken {
    fn drop(&mut self) {
        std::mem::take(&mut self.key).zeroize();
        if let Some(mut seed) = self.seed.take() {
            seed.zeroize();
        }
        let _ = Zeroizing::new(std::mem::take(&mut self.password));
        self.psk.get_mut().unwrap().zeroize();
    }
}

struct Seed([u8; 32]);

impl Zeroize for Seed {
    fn zeroize(&mut self) {
        self.0.zeroize();
    }
}

pub struct Wallet {
    inner: Zeroizing<Seed>,
}

union Backend {
    small_key: ManuallyDrop<Zeroizing<[u8; 16]>>,
    large_key: ManuallyDrop<Zeroizing<[u8; 32]>>,
}

pub struct Cipher {
    backend: Backend,
    is_small: bool,
}

impl Cipher {
    pub fn blank() -> Self {
        Cipher { backend: Backend { large_key: Default::default() }, is_small: false }
    }
}

impl Drop for Cipher {
    fn drop(&mut self) {
        match self.is_small {
            true => unsafe { ManuallyDrop::drop(&mut self.backend.small_key) },
            false => unsafe { ManuallyDrop::drop(&mut self.backend.large_key) },
        }
    }
}
