//! The frames that a stand-in process and the server exchange over their socket.

use std::io::{self, Read, Write};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// The environment variable that tells a stand-in where its server listens.
pub const SOCKET_VARIABLE: &str = "MACOS_AGENT_SIM_SOCKET";
/// The socket's file name, beside the stand-ins.
pub const SOCKET_NAME: &str = ".socket";
/// The two stand-ins that are no macOS tools.
pub const COUNTERS_COMMAND: &str = "sim-counters";
pub const PAGE_COMMAND: &str = "sim-page";

/// How a stand-in was started.
#[derive(Debug, Serialize, Deserialize)]
pub struct Start {
    pub name: String,
    pub argv: Vec<Vec<u8>>,
    pub cwd: PathBuf,
    pub stdin_is_terminal: bool,
}

/// A message in either direction.
#[derive(Debug)]
pub enum Frame {
    Start(Start),
    /// Asks the stand-in to pass its stdin on.
    WantStdin,
    /// A piece of it, or nothing at its end.
    Stdin(Vec<u8>),
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
    Exit(u8),
    /// Asks the stand-in to die by `SIGKILL`.
    Die,
}

impl Frame {
    pub fn write(&self, mut to: impl Write) -> io::Result<()> {
        let start;
        let (tag, body): (u8, &[u8]) = match self {
            Self::Start(details) => {
                start = serde_json::to_vec(details)?;
                (0, &start)
            }
            Self::WantStdin => (1, &[]),
            Self::Stdin(bytes) => (2, bytes),
            Self::Stdout(bytes) => (3, bytes),
            Self::Stderr(bytes) => (4, bytes),
            Self::Exit(status) => (5, std::slice::from_ref(status)),
            Self::Die => (6, &[]),
        };
        to.write_all(&[&[tag][..], &(body.len() as u64).to_le_bytes(), body].concat())
    }

    pub fn read(mut from: impl Read) -> io::Result<Self> {
        let mut header = [0; 9];
        from.read_exact(&mut header)?;
        let [tag, length @ ..] = header;
        let length = u64::from_le_bytes(length);
        let mut body = Vec::new();
        if from.take(length).read_to_end(&mut body)? as u64 != length {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Ok(match (tag, body.as_slice()) {
            (0, json) => Self::Start(serde_json::from_slice(json)?),
            (1, _) => Self::WantStdin,
            (2, _) => Self::Stdin(body),
            (3, _) => Self::Stdout(body),
            (4, _) => Self::Stderr(body),
            (5, &[status]) => Self::Exit(status),
            (6, _) => Self::Die,
            _ => return Err(io::ErrorKind::InvalidData.into()),
        })
    }
}
