//! The server that the real `adb` client talks to. Its device runs each command in a real shell.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::thread;

use super::Platform;
use crate::Machine;

/// The protocol of Debian's client and of Google's. A client kills a server of another.
const VERSION: &str = "0029";

/// How the device's shell is started.
pub struct Shell {
    pub folder: PathBuf,
    pub environment: Vec<(&'static str, OsString)>,
}

pub fn serve(listener: &TcpListener, machine: &Machine, shell: Shell) {
    let shell = Arc::new(shell);
    for client in listener
        .incoming()
        .flatten()
        .take_while(|_| !machine.is_shut_down())
    {
        let (machine, shell) = (machine.clone(), shell.clone());
        thread::spawn(move || attend(&client, &machine, &shell));
    }
}

fn request(mut client: &TcpStream) -> io::Result<String> {
    let mut length = [0; 4];
    client.read_exact(&mut length)?;
    let length =
        u64::from_str_radix(&String::from_utf8_lossy(&length), 16).map_err(io::Error::other)?;
    io::read_to_string(client.take(length))
}

fn answer(mut client: &TcpStream, status: &str, text: &str) -> io::Result<()> {
    client.write_all(format!("{status}{:04x}{text}", text.len()).as_bytes())
}

/// Why the device with this serial, or the only one, cannot be used.
fn refusal(devices: &[(String, String)], serial: Option<&str>) -> Option<String> {
    let mut fitting = devices
        .iter()
        .enumerate()
        .filter(|(_, (own, _))| serial.is_none_or(|serial| serial == own));
    match (fitting.next(), fitting.next(), serial) {
        (None, _, Some(serial)) => Some(format!("device '{serial}' not found")),
        (None, ..) => Some("no devices/emulators found".into()),
        (_, Some(_), _) => Some("more than one device/emulator".into()),
        (Some((_, (_, state))), ..) if state != "device" => Some(format!("device {state}")),
        (Some((0, _)), ..) => None,
        _ => Some("simulator: not modelled: a second phone".into()),
    }
}

fn attend(mut client: &TcpStream, machine: &Machine, shell: &Shell) -> io::Result<()> {
    client.set_nodelay(true)?;
    let mut devices = machine.phone().devices.clone();
    devices.retain(|_| machine.phone().platform == Platform::Android);
    let asked = request(client)?;
    let serial = asked.strip_prefix("host:tport:serial:").or_else(|| {
        asked
            .strip_prefix("host-serial:")?
            .strip_suffix(":features")
    });
    match (asked.as_str(), refusal(&devices, serial)) {
        ("host:version", _) => answer(client, "OKAY", VERSION),
        ("host:devices" | "host:devices-l", _) => {
            let line = |(serial, state): &(String, String)| {
                format!("{serial:<22} {state} model:Simulated transport_id:1\n")
            };
            answer(client, "OKAY", &String::from_iter(devices.iter().map(line)))
        }
        (_, Some(refusal)) => answer(client, "FAIL", &refusal),
        (asked, _) if asked.ends_with(":features") => answer(client, "OKAY", "shell_v2,cmd"),
        (asked, _) if asked.starts_with("host:tport:") => {
            client.write_all(&[&b"OKAY"[..], &1_u64.to_le_bytes()].concat())?;
            run(client, machine, shell)
        }
        _ => answer(client, "FAIL", "simulator: not modelled"),
    }
}

fn run(mut client: &TcpStream, machine: &Machine, shell: &Shell) -> io::Result<()> {
    let asked = request(client)?;
    let Some((service, script)) = asked
        .split_once(':')
        .filter(|(service, _)| *service == "exec" || service.starts_with("shell,v2"))
    else {
        return answer(client, "FAIL", "simulator: not modelled");
    };
    client.write_all(b"OKAY")?;
    let is_raw = service == "exec";
    machine.phone().scripts.push(script.into());
    let events = machine.phone().events.len();
    let mut child = Command::new("/bin/sh")
        .args([
            "-c",
            &format!("{}{script}", if is_raw { "exec 2>&1\n" } else { "" }),
        ])
        .env_clear()
        .envs(shell.environment.iter().cloned())
        .current_dir(&shell.folder)
        .stdin(if is_raw {
            Stdio::null()
        } else {
            Stdio::piped()
        })
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    if let Some(stdin) = child.stdin.take() {
        let client = client.try_clone()?;
        thread::spawn(move || forward_stdin(client, stdin));
    }
    let output = child.wait_with_output()?;
    let has_acted = machine.phone().events.len() > events;
    if has_acted && std::mem::take(&mut machine.phone().drops_answer) {
        return client.shutdown(std::net::Shutdown::Write);
    }
    if is_raw {
        return client.write_all(&output.stdout);
    }
    let status = vec![output.status.code().unwrap_or(137) as u8];
    for (kind, bytes) in [(1, output.stdout), (2, output.stderr), (3, status)] {
        for piece in bytes.chunks(4000) {
            client
                .write_all(&[&[kind][..], &(piece.len() as u32).to_le_bytes(), piece].concat())?;
        }
    }
    // The client waits for the end, and the reader of its stdin holds the socket open.
    client.shutdown(std::net::Shutdown::Write)
}

/// Reads on after the shell has ended, since unread bytes would reset the connection.
fn forward_stdin(mut client: TcpStream, stdin: impl Write) -> io::Result<()> {
    let mut stdin = Some(stdin);
    loop {
        let mut header = [0; 5];
        client.read_exact(&mut header)?;
        let [kind, length @ ..] = header;
        let mut bytes = vec![0; u32::from_le_bytes(length) as usize];
        client.read_exact(&mut bytes)?;
        stdin.take_if(|stdin| kind == 4 || (kind == 0 && stdin.write_all(&bytes).is_err()));
    }
}
