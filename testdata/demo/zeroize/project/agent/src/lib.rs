//! Remembers the keyring's passphrase for a while, so that it is typed only once.
//! A sample for the audit. Its fault is deliberate.

use std::time::{Duration, Instant};

pub struct Unlocked {
    passphrase: String,
    until: Instant,
}

impl Unlocked {
    pub fn new(passphrase: String, lasting: Duration) -> Self {
        Unlocked { passphrase, until: Instant::now() + lasting }
    }

    /// Lends the passphrase while it lasts.
    pub fn lend(&self) -> Option<&str> {
        (Instant::now() < self.until).then_some(&self.passphrase)
    }
}
