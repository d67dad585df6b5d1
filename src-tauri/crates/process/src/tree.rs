//! The host's handle on a supervised program and on everything that it starts.

use std::sync::{Arc, OnceLock};

use tokio::{process::Child, sync::watch};

use crate::os::{memory, signals, start::Control};

/// Dropping the last clone stops the tree.
#[derive(Debug, Clone)]
pub struct Tree {
    pid: u32,
    /// The tree ends when this closes, as it also does when the host is killed.
    pub(crate) control: Arc<Control>,
    ended: watch::Receiver<Option<Option<i32>>>,
    /// The program's id, once it is frozen.
    frozen: Arc<OnceLock<u32>>,
}

impl Tree {
    pub(crate) fn of_child(mut supervisor: Child, control: Control) -> Self {
        let pid = supervisor.id().unwrap_or_default();
        Self::watch(pid, control, async move { supervisor.wait().await.ok()?.code() })
    }

    /// `exit` gives the supervisor's code.
    pub(crate) fn watch(
        pid: u32,
        control: Control,
        exit: impl Future<Output = Option<i32>> + Send + 'static,
    ) -> Self {
        let (report, ended) = watch::channel(None);
        tokio::spawn(async move { report.send_replace(Some(exit.await.filter(Control::is_programs_code))) });
        Self { pid, control: Arc::new(control), ended, frozen: Arc::default() }
    }

    /// The supervisor's id.
    pub fn pid(&self) -> u32 {
        self.pid
    }

    /// The host's end of the socket to this tree's monitor. Only the first caller gets it.
    #[cfg(unix)]
    pub fn take_monitor_socket(&self) -> Option<std::os::unix::net::UnixStream> {
        self.control.monitor.lock().ok()?.take()
    }

    /// The ids of the program and of all that it has started, parents first.
    pub fn processes(&self) -> Vec<u32> {
        // The id of a supervisor that has ended may be another process's by now.
        if self.ended.borrow().is_some() { Vec::new() } else { self.control.processes(self.pid) }
    }

    /// Whether a process has outlived the one that started it, as a daemon does. macOS does not show these.
    pub fn has_orphans(&self) -> bool {
        Control::has_orphans(self.pid, &self.processes())
    }

    /// The bytes that the program and all it has started use. `None` once they have ended.
    pub fn memory(&self) -> Option<u64> {
        self.processes().into_iter().filter_map(memory::of).reduce(|sum, bytes| sum + bytes)
    }

    /// Resolves once the whole tree is gone, with the program's code: none if it was stopped or died of a
    /// signal. Cancel-safe.
    pub async fn exited(&self) -> Option<i32> {
        self.ended.clone().wait_for(Option::is_some).await.ok().and_then(|code| code.flatten())
    }

    /// From now on the program does nothing more, not even what it does on exit. Commands that it started in
    /// groups of their own run on until [`Self::stop`]. Where nothing can be suspended, the tree ends at once.
    pub fn freeze(&self) {
        match self.processes().first() {
            Some(program) if signals::suspend_group(*program) => {
                self.frozen.get_or_init(|| *program);
            }
            _ => self.control.stop(),
        }
    }

    /// Ends every process, and returns once none is left. Where the system has a way to ask them first, it does.
    pub async fn stop(&self) {
        if let Some(program) = self.frozen.get().filter(|program| self.processes().contains(program)) {
            signals::kill_group(*program);
        }
        self.control.stop();
        self.exited().await;
    }
}
