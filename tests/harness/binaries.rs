//! The executables that tests start.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

pub const PRODUCT: &str = env!("CARGO_BIN_EXE_macos-agent");

/// Cargo builds only a package's own binaries for its tests, so the others are built here. After
/// `cargo test --workspace` there is nothing left to do.
static BUILT: LazyLock<&Path> = LazyLock::new(|| {
    let dir = Path::new(PRODUCT).parent().unwrap();
    let profile = match dir.file_name().unwrap().to_str().unwrap() {
        "debug" => "dev",
        other => other,
    };
    let built = Command::new(env!("CARGO"))
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .args(["build", "--offline", "--workspace", "--profile", profile])
        .args(["--bin", "macos-agent-sim", "--examples", "--target-dir"])
        .arg(dir.parent().unwrap())
        .output()
        .unwrap();
    let errors = String::from_utf8_lossy(&built.stderr);
    assert!(built.status.success(), "{errors}");
    dir
});

pub fn simulator() -> PathBuf {
    BUILT.join("macos-agent-sim")
}

pub fn example_plugin() -> PathBuf {
    BUILT.join("examples/macos-agent-backend-macism")
}
