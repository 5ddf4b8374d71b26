//! The executables that tests start.

use std::path::{Path, PathBuf};

pub const PRODUCT: &str = env!("CARGO_BIN_EXE_macos-agent");

/// Cargo builds it for the simulator's own integration tests, beside the product.
pub fn simulator() -> PathBuf {
    let binary = Path::new(PRODUCT).with_file_name("macos-agent-sim");
    let advice = "the simulator is not built: run `cargo test --workspace --no-run`";
    assert!(binary.exists(), "{advice}");
    binary
}
