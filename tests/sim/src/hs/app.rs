//! One life of Hammerspoon's Lua state, from a start or reload to the next: its message port and its thread.

use std::collections::{HashMap, VecDeque};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;
use std::{io, thread};

use super::scripts;
use crate::{Machine, Process, STACK_BYTES, lock};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Handshake,
    Register,
    Command,
    Legacy,
    Unregister,
}

/// A request to the app.
#[derive(Debug)]
pub struct Message {
    pub kind: Kind,
    pub client: u64,
    /// Pairs it with its reply, which may come when the client has moved on.
    pub sequence: u64,
    pub body: Vec<u8>,
    /// How long the main thread is occupied before it gets to this message.
    pub delay: Duration,
}

/// What the app sends to a client.
#[derive(Debug)]
pub enum Delivery {
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
    Reply {
        sequence: u64,
        body: Vec<u8>,
    },
    /// Lua has asked for this, and the simulator does not imitate it.
    NotModelled(String),
    /// The port is gone.
    Invalidated,
}

/// Where a client listens, and the process that does so.
type ClientPort = (Sender<Delivery>, Arc<Process>);

#[derive(Default)]
pub struct App {
    /// Shared with the lives before and after a reload.
    pub process: Arc<Process>,
    queue: Mutex<VecDeque<Message>>,
    arrived: Condvar,
    clients: Mutex<HashMap<u64, ClientPort>>,
    last_client: AtomicU64,
    closed: AtomicBool,
}

impl App {
    pub fn start(
        machine: Machine,
        main_thread: Arc<Mutex<()>>,
        before_reload: Option<Arc<Self>>,
    ) -> io::Result<Arc<Self>> {
        let process = before_reload
            .map(|app| app.process.clone())
            .unwrap_or_default();
        let app = Arc::new(Self {
            process,
            ..Self::default()
        });
        let own = app.clone();
        thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(move || {
                let _turn = lock(&main_thread);
                if let Err(error) = scripts::run(&machine, &own)
                    && !own.process.is_killed()
                {
                    own.tell_all(|| Delivery::Stderr(format!("hs: simulator: {error}\n").into()));
                }
                own.close();
                own.tell_all(|| Delivery::Invalidated);
            })?;
        Ok(app)
    }

    /// Takes no more messages, and lets the thread end once it is back in its run loop.
    pub fn close(&self) {
        let _queue = lock(&self.queue);
        self.closed.store(true, SeqCst);
        self.arrived.notify_all();
    }

    pub fn is_closed(&self) -> bool {
        self.closed.load(SeqCst)
    }

    pub fn kill(&self) {
        self.process.kill();
        self.close();
        self.tell_all(|| Delivery::Invalidated);
    }

    /// Queues a message, unless the port is gone.
    pub fn post(&self, message: Message) -> bool {
        let mut queue = lock(&self.queue);
        if !self.is_closed() {
            queue.push_back(message);
            self.arrived.notify_all();
        }
        !self.is_closed()
    }

    /// Returns once a message is waiting, the port is closed, or `limit` has passed.
    pub fn wait(&self, limit: Duration) {
        let idle = |queue: &mut VecDeque<_>| queue.is_empty() && !self.is_closed();
        drop(
            self.arrived
                .wait_timeout_while(lock(&self.queue), limit, idle),
        );
    }

    pub fn take_message(&self) -> Option<Message> {
        lock(&self.queue).pop_front().filter(|_| !self.is_closed())
    }

    pub fn queued_chunks(&self) -> usize {
        let is_chunk = |message: &&Message| matches!(message.kind, Kind::Command | Kind::Legacy);
        lock(&self.queue).iter().filter(is_chunk).count()
    }

    /// Opens a client's own port.
    pub fn connect(&self, process: Arc<Process>) -> (u64, Receiver<Delivery>) {
        let (sender, receiver) = mpsc::channel();
        let client = self.last_client.fetch_add(1, SeqCst) + 1;
        lock(&self.clients).insert(client, (sender, process));
        (client, receiver)
    }

    pub fn disconnect(&self, client: u64) {
        lock(&self.clients).remove(&client);
    }

    /// The client's process, while it lives.
    pub fn client_process(&self, client: u64) -> Option<Arc<Process>> {
        let clients = lock(&self.clients);
        clients
            .get(&client)
            .map(|(_, process)| process.clone())
            .filter(|process| !process.is_killed())
    }

    /// False if the client is gone.
    pub fn tell(&self, client: u64, delivery: Delivery) -> bool {
        let clients = lock(&self.clients);
        let port = clients.get(&client);
        port.is_some_and(|(port, process)| !process.is_killed() && port.send(delivery).is_ok())
    }

    pub fn tell_all(&self, delivery: impl Fn() -> Delivery) {
        for (port, _) in lock(&self.clients).values() {
            let _ = port.send(delivery());
        }
    }
}
