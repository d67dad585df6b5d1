//! A host-owned terminal: a program on a PTY, its true screen and scrollback, and any number of viewers.
//!
//! One task reads the program's output whether or not anyone is looking, and answers its queries.

mod clipboard;
mod keys;
mod paste;
mod screen;
mod viewer;

use std::{
    collections::VecDeque,
    io::{self, ErrorKind},
    sync::{Arc, Weak},
};

pub use clipboard::{Clipboard, ClipboardFilter};
pub use keys::has_key;
use parking_lot::Mutex;
pub use paste::NotPasted;
use reins_process::{Pty, Spec, Tree, spawn_pty};
use reins_types::terminal::{TerminalColours, TerminalEvent, TerminalSize};
pub use screen::{Extent, Fed, Screen};
use tokio::sync::{Notify, watch};
use viewer::Feed;
pub use viewer::{Acks, MAX_PIECE, Update, Viewer};

const MAX_INPUT: usize = 8 << 20;
/// A program that asks without reading must not use up the room for what the person types.
const MAX_ANSWERS: usize = 64 << 10;
const READ_SIZE: usize = 16 << 10;

/// These describe the terminal that the host was started from.
const OTHER_TERMINALS: [&str; 12] = [
    "COLORFGBG",
    "COLUMNS",
    "ITERM_SESSION_ID",
    "KITTY_WINDOW_ID",
    "LC_TERMINAL",
    "LINES",
    "STY",
    "TERM_PROGRAM",
    "TERM_PROGRAM_VERSION",
    "TMUX",
    "TMUX_PANE",
    "VTE_VERSION",
];

/// Dropping the last clone stops the program.
#[derive(Clone)]
pub struct Terminal {
    shared: Arc<Mutex<Shared>>,
    tree: Tree,
    /// Closed once the program has ended.
    pty: Weak<Pty>,
    input_waiting: Arc<Notify>,
    output: watch::Receiver<()>,
}

struct Shared {
    screen: Screen,
    clipboard: Clipboard,
    viewers: Vec<Weak<Feed>>,
    /// What the terminal has had no room for yet.
    input: VecDeque<u8>,
    /// How often something has been typed.
    typed: u64,
    /// Keys have come since the last Enter or Ctrl+C.
    unentered: bool,
    exit: Option<Option<i32>>,
}

impl Terminal {
    /// Call it inside a tokio runtime.
    pub fn spawn(spec: &Spec, size: TerminalSize) -> io::Result<Self> {
        let mut spec = spec.clone();
        spec.env.retain(|name, _| !OTHER_TERMINALS.contains(&name.as_str()));
        spec.env.insert("TERM".into(), "xterm-256color".into());
        spec.env.insert("COLORTERM".into(), "truecolor".into());
        let screen = Screen::new(size);
        let (pty, tree) = spawn_pty(&spec, screen.size().cols, screen.size().rows)?;

        let shared = Shared {
            screen,
            clipboard: Clipboard::default(),
            viewers: Vec::new(),
            input: VecDeque::new(),
            typed: 0,
            unentered: false,
            exit: None,
        };
        let (signal, output) = watch::channel(());
        let pump = Pump {
            shared: Arc::new(Mutex::new(shared)),
            tree,
            pty: Arc::new(pty),
            input_waiting: Arc::default(),
            output: signal,
        };
        let terminal = Self {
            shared: pump.shared.clone(),
            tree: pump.tree.clone(),
            pty: Arc::downgrade(&pump.pty),
            input_waiting: pump.input_waiting.clone(),
            output,
        };
        tokio::spawn(pump.run());
        Ok(terminal)
    }

    /// Types the bytes, all or none, and never waits.
    pub fn write(&self, bytes: Vec<u8>) -> io::Result<()> {
        let pty = self
            .pty
            .upgrade()
            .ok_or_else(|| io::Error::new(ErrorKind::BrokenPipe, "The program has ended."))?;
        let mut shared = self.shared.lock();
        if shared.input.len() + bytes.len() > MAX_INPUT {
            let message =
                format!("More than {} MB would be waiting for the program to read it.", MAX_INPUT >> 20);
            return Err(io::Error::new(ErrorKind::QuotaExceeded, message));
        }
        if has_key(&bytes) {
            shared.typed += 1;
            shared.unentered = !paste::ends_input(&bytes);
        }
        shared.clipboard.typed(&bytes);
        let bytes = shared.screen.spell(bytes);
        shared.input.extend(bytes);
        if shared.flush_input(&pty) {
            self.input_waiting.notify_one();
        }
        Ok(())
    }

    /// What the program is told when it asks.
    pub fn set_colours(&self, colours: TerminalColours) {
        self.shared.lock().screen.set_colours(colours);
    }

    /// The size is brought within 2 to 1,000 columns and 2 to 500 rows.
    pub fn resize(&self, size: TerminalSize) {
        let mut shared = self.shared.lock();
        let Some(size) = shared.screen.resize(size) else { return };
        if let Some(pty) = self.pty.upgrade() {
            // This fails only for a terminal that no process has open.
            let _ = pty.resize(size.cols, size.rows);
        }
        feeds(&shared.viewers).for_each(|feed| feed.event(TerminalEvent::Resized { size }));
    }

    pub fn size(&self) -> TerminalSize {
        self.shared.lock().screen.size()
    }

    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// Like [`Tree::exited`], but only after the last output has reached the screen. Cancel-safe.
    pub async fn exited(&self) -> Option<i32> {
        let (code, mut output) = (self.tree.exited().await, self.output());
        while output.changed().await.is_ok() {}
        code
    }

    /// Absent while the program runs, and if it was stopped.
    pub fn exit_code(&self) -> Option<i32> {
        self.shared.lock().exit.flatten()
    }

    /// The bytes that draw the scrollback and the screen.
    pub fn snapshot(&self) -> Vec<u8> {
        self.shared.lock().screen.snapshot(Extent::Whole)
    }

    /// The last so many lines that are not empty, as plain text.
    pub fn last_lines(&self, count: usize) -> String {
        self.shared.lock().screen.last_lines(count)
    }

    /// The rows that are showing, as plain text.
    pub fn screen_text(&self) -> String {
        self.shared.lock().screen.text()
    }

    /// Changes with each piece of output, and closes after the last. The program runs on while one is held.
    pub fn output(&self) -> watch::Receiver<()> {
        self.output.clone()
    }

    /// Starts with a snapshot, and misses nothing after it.
    pub fn viewer(&self) -> Viewer {
        Viewer::new(self.shared.clone())
    }
}

impl Shared {
    /// Writes what the terminal has room for, and says whether any is left.
    fn flush_input(&mut self, pty: &Pty) -> bool {
        while !self.input.is_empty() {
            match pty.write_now(self.input.as_slices().0) {
                Ok(written @ 1..) => drop(self.input.drain(..written)),
                Err(error) if error.kind() == ErrorKind::WouldBlock => return true,
                Ok(0) | Err(_) => self.input.clear(),
            }
        }
        self.input.shrink_to(READ_SIZE);
        false
    }
}

fn feeds(viewers: &[Weak<Feed>]) -> impl Iterator<Item = Arc<Feed>> {
    viewers.iter().filter_map(Weak::upgrade)
}

/// Moves bytes to and from the program until its whole tree has ended.
struct Pump {
    shared: Arc<Mutex<Shared>>,
    tree: Tree,
    pty: Arc<Pty>,
    input_waiting: Arc<Notify>,
    output: watch::Sender<()>,
}

impl Pump {
    async fn run(self) {
        let mut buffer = vec![0; READ_SIZE];
        let ended = async {
            tokio::select! {
                _ = self.tree.exited() => {}
                () = self.output.closed() => self.tree.stop().await,
            }
        };
        let moving = async { tokio::join!(self.read(&mut buffer), self.write()) };
        tokio::select! {
            () = ended => {}
            _ = moving => {}
        }
        while let Ok(length @ 1..) = self.pty.read_now(&mut buffer) {
            self.show(&buffer[..length]);
            tokio::task::yield_now().await;
        }
        let code = self.tree.exited().await;
        let mut shared = self.shared.lock();
        (shared.exit, shared.input) = (Some(code), VecDeque::new());
        feeds(&shared.viewers).for_each(|feed| feed.wake());
    }

    async fn read(&self, buffer: &mut [u8]) {
        while let Ok(length @ 1..) = self.pty.read(buffer).await {
            self.show(&buffer[..length]);
            // In a flood there is always more, and keystrokes must get their turn.
            tokio::task::yield_now().await;
        }
    }

    /// Never returns.
    async fn write(&self) {
        loop {
            self.input_waiting.notified().await;
            while self.pty.writable().await.is_ok() && self.shared.lock().flush_input(&self.pty) {}
        }
    }

    fn show(&self, output: &[u8]) {
        let shared = &mut *self.shared.lock();
        let answers = if feeds(&shared.viewers).all(|feed| feed.is_behind()) {
            feeds(&shared.viewers).for_each(|feed| feed.miss(output.len()));
            shared.screen.feed_unseen(output)
        } else {
            let fed = shared.screen.feed(output);
            if !fed.for_viewers.is_empty() {
                feeds(&shared.viewers).for_each(|feed| feed.output(fed.for_viewers));
            }
            // Each viewer honours it only if the gesture was its own.
            if let Some(write) = shared.clipboard.find(output) {
                feeds(&shared.viewers).for_each(|feed| feed.output(&write));
            }
            fed.for_program
        };
        if !answers.is_empty() && shared.input.len() < MAX_ANSWERS {
            shared.input.extend(answers);
            if shared.flush_input(&self.pty) {
                self.input_waiting.notify_one();
            }
        }
        self.output.send_replace(());
    }
}
