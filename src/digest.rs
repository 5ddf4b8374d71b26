//! A short hash that is the same in every release, for state files and their names.

use sha2::{Digest, Sha256};

pub fn digest(bytes: impl AsRef<[u8]>) -> u64 {
    let hash = Sha256::digest(bytes);
    let first = hash.iter().take(8);
    first.fold(0, |sum, byte| sum << 8 | u64::from(*byte))
}
