//! A headless Chromium with a private profile, and the process behind it.

use std::fs::{self, File};
use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use regex::Regex;
use rustix::process::{Pid, Signal, geteuid, kill_process_group, test_kill_process_group};
use tempfile::TempDir;

const NAMES: [&str; 3] = ["chromium", "chromium-browser", "google-chrome"];

const FLAGS: [&str; 17] = [
    "--headless",
    "--remote-debugging-pipe",
    "--no-first-run",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--disable-extensions",
    "--disable-component-update",
    "--disable-background-networking",
    "--disable-dev-shm-usage",
    "--disable-smooth-scrolling",
    "--password-store=basic",
    "--use-mock-keychain",
    // A Mac's scroll bars take no room.
    "--hide-scrollbars",
    // Frames from other sites then share the page's process, where they can be read.
    "--disable-site-isolation-trials",
    "--disable-features=BackForwardCache,SpareRendererForSitePerProcess",
    // Chromium turns this on for macOS alone.
    "--blink-settings=ariaModalPrunesAXTree=true",
];

/// Dropping it ends every process of the browser and removes the profile.
#[derive(Debug)]
pub struct Chromium {
    process: Child,
    home: TempDir,
}

/// The flags that leave a page only local files and the loopback server that it came from.
pub fn offline_flags(url: &str) -> Option<Vec<String>> {
    let loopback = Regex::new(r"^https?://((?:127\.0\.0\.1|localhost|\[::1\])(:\d+)?)(?:[/?#]|$)");
    let allowed = match loopback.ok()?.captures(url) {
        Some(parts) => {
            let usual = if url.starts_with("https") {
                ":443"
            } else {
                ":80"
            };
            let server = format!("{}{}", &parts[1], parts.get(2).map_or(usual, |_| ""));
            format!("MAP {server} {server}, ")
        }
        None if url.starts_with("http") => return None,
        None => String::new(),
    };
    Some(vec![
        format!("--host-resolver-rules={allowed}MAP * ~NOTFOUND"),
        "--no-proxy-server".to_owned(),
        "--webrtc-ip-handling-policy=disable_non_proxied_udp".to_owned(),
    ])
}

impl Chromium {
    /// Starts it, and returns the two ends of its DevTools pipe. It quits by itself when they close.
    pub fn start(flags: &[String]) -> Result<(Self, ChildStdin, ChildStdout), String> {
        let program = NAMES.iter().find_map(|name| which::which(name).ok());
        let program = program.ok_or_else(|| {
            format!(
                "--browser needs Chromium, and none of {} is on PATH. Install it, on Debian with `apt-get install chromium`",
                NAMES.join(", ")
            )
        })?;
        let spawn = || {
            let home = crate::simulator::private_directory()?;
            // The pipe must be the descriptors 3 and 4, which a shell can arrange.
            let mut process = Command::new("/bin/sh")
                .args(["-c", r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >&2"#])
                .arg(&program)
                .args(FLAGS)
                .args(flags)
                .args(geteuid().is_root().then_some("--no-sandbox"))
                .arg(format!("--user-data-dir={}/profile", home.path().display()))
                .arg("about:blank")
                .envs(
                    ["HOME", "TMPDIR", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"]
                        .map(|name| (name, home.path())),
                )
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(File::create(home.path().join("log"))?)
                .process_group(0)
                .spawn()?;
            let (input, output) = process
                .stdin
                .take()
                .zip(process.stdout.take())
                .ok_or(io::ErrorKind::BrokenPipe)?;
            io::Result::Ok((Self { process, home }, input, output))
        };
        spawn().map_err(|error| format!("cannot start {}: {error}", program.display()))
    }

    /// The last line that it printed.
    pub fn last_words(&self) -> Option<String> {
        let log = fs::read(self.home.path().join("log")).ok()?;
        String::from_utf8_lossy(&log)
            .lines()
            .last()
            .map(str::to_owned)
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        let group = Pid::from_child(&self.process);
        let _ = kill_process_group(group, Signal::KILL);
        let _ = self.process.wait();
        // A helper that is still dying could write into the profile while that is being removed.
        for _ in 0..400 {
            if test_kill_process_group(group).is_err() {
                break;
            }
            sleep(Duration::from_millis(5));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::offline_flags;

    #[test]
    fn a_local_page_reaches_only_its_own_server() {
        let rules =
            |url| offline_flags(url).map(|flags| flags[0].replace("--host-resolver-rules=", ""));
        assert_eq!(rules("file:///a.html").unwrap(), "MAP * ~NOTFOUND");
        assert_eq!(
            rules("http://127.0.0.1:81/a").unwrap(),
            "MAP 127.0.0.1:81 127.0.0.1:81, MAP * ~NOTFOUND"
        );
        assert_eq!(
            rules("https://localhost").unwrap(),
            "MAP localhost:443 localhost:443, MAP * ~NOTFOUND"
        );
        assert_eq!(rules("http://localhost.example/"), None);
    }
}
