//! Answers the trapped calls, on as many threads as the [`Pool`] calls for.

use std::{
    collections::HashSet,
    io,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

use parking_lot::Mutex;

use super::{
    caller::{Caller, FileId, file_id},
    decode::{Decoder, Event},
    filter::{Listener, Reply},
    host::{Held, Host},
    outside::Outside,
    pool::{Callers, Pool, Threads},
    proc_folder::ProcFolder,
    resolve::{Resolver, View},
    syscalls::Abi,
    tags::Tags,
};
use crate::{
    FromMonitor,
    decide::{Access, Answers, Asker, Compiled, Process, Program, Session, Stop},
};

const HEARS_HOST: &str = "hears-host";
/// The files of rules are looked at before each program starts, and this often while programs only open files.
const RULES_LAST: Duration = Duration::from_millis(10);

pub struct Server {
    pub listener: Listener,
    pub host: Host,
    pub session: Session,
    pub tags: Tags,
    pub outside: Outside,
    /// The session's own standard input, output and error.
    pub streams: [Option<FileId>; 3],
    pub own_executable: Option<FileId>,
    /// The threads whose last `exec` could not be read, and is still to be judged.
    pub unjudged: Mutex<HashSet<Caller>>,
    pub any_unjudged: AtomicBool,
    /// Whether any process has changed its mounts or its root folder.
    views_differ: AtomicBool,
    pool: Pool,
}

pub fn start(listener: Listener, host: Host, outside: Outside) -> io::Result<()> {
    host.send(&FromMonitor::Started);
    let server = Arc::new(Server {
        listener,
        host,
        session: Session::default(),
        tags: Tags::default(),
        outside,
        streams: [0, 1, 2].map(|fd| file_id(format!("/proc/self/fd/{fd}"))),
        own_executable: file_id("/proc/self/exe"),
        unjudged: Mutex::default(),
        any_unjudged: AtomicBool::new(false),
        views_differ: AtomicBool::new(false),
        pool: Pool::of_one(),
    });
    server.add_thread()?;
    let hear_host = move || {
        while !server.host.is_gone() {
            server.host.wait();
            server.catch_up();
            server.host.withdraw(&server.listener);
        }
        server.session.give_up_waiting();
    };
    thread::Builder::new().name(HEARS_HOST.into()).spawn(hear_host).map(drop)
}

impl Server {
    fn add_thread(self: &Arc<Self>) -> io::Result<()> {
        let server = self.clone();
        thread::Builder::new().spawn(move || server.work()).map(drop)
    }

    fn work(self: Arc<Self>) {
        let proc = ProcFolder::default();
        loop {
            let Ok(call) = self.listener.receive() else { continue };
            // Without another thread the calls only queue.
            if self.pool.took(call.pid) == Threads::TooFew && self.add_thread().is_err() {
                self.pool.could_not_start();
            }
            let reply = self.decide(Held { call, answers: Answers::new() }, &proc);
            match (self.pool.decided(), reply) {
                (Callers::One, Some(reply)) => self.listener.reply(&call, reply),
                (Callers::Several, Some(reply)) => self.listener.reply_on_any_processor(&call, reply),
                (_, None) => {}
            }
            self.pool.rest_if_spare();
        }
    }

    /// Acts on all that the host has sent. What it told before it let a call pass its hook is known from here on.
    pub fn catch_up(&self) {
        for held in self.host.read(|message| self.session.apply(message)) {
            let call = held.call;
            // The call is judged again, since the rules may have changed while it waited.
            if self.listener.is_waiting(&call) {
                self.decide(held, &ProcFolder::default()).inspect(|reply| self.listener.reply(&call, *reply));
            }
        }
    }

    /// `None` if the call waits, or has had its reply. A fault in here refuses it.
    fn decide(&self, held: Held, proc: &ProcFolder) -> Option<Reply> {
        catch_unwind(AssertUnwindSafe(|| self.dispatch(held, proc)))
            .unwrap_or(Some(Reply::Fail(libc::EACCES)))
    }

    fn dispatch(&self, held: Held, proc: &ProcFolder) -> Option<Reply> {
        let caller = Caller(held.call.pid.cast_signed());
        let Some(abi) = Abi::of(held.call.data.arch) else { return Some(Reply::Fail(libc::ENOSYS)) };
        let resolver = Resolver::new(caller, proc, (!self.views_differ.load(Relaxed)).then_some(View::Same));
        let event = match (Decoder { call: &held.call, abi, resolver: &resolver }).event() {
            Ok(event) => event,
            Err(error) => return Some(self.unreadable(&held, abi, &resolver, &error)),
        };
        if let Err(stop) = self.judge_late(&resolver, &held.answers) {
            return self.stop(stop, held, |_| {
                // SAFETY: no memory is passed.
                unsafe { libc::kill(caller.0, libc::SIGKILL) };
                None
            });
        }
        match event {
            Event::File(access) => {
                if let Err(stop) = self.access(access, &resolver, &held.answers) {
                    return self.stop(stop, held, |_| Some(Reply::Fail(libc::EACCES)));
                }
            }
            Event::Exec(exec) => return self.exec(&exec, abi, &resolver, held),
            Event::Connect => self.program(caller).note_connection(),
            Event::Hide => return Some(self.hide(caller)),
            Event::Confine => self.tags.mark(caller, self.program(caller).confined()),
            Event::ChangeView => self.views_differ.store(true, Relaxed),
            Event::Nothing => {}
        }
        Some(Reply::Continue)
    }

    pub fn policy(&self, every: Duration) -> Result<Arc<Compiled>, Stop> {
        // The thread that would read the new policy cannot wait for it.
        if self.host.is_gone() || thread::current().name() == Some(HEARS_HOST) {
            return self.session.policy();
        }
        self.session.current_policy(every, || self.host.send(&FromMonitor::RulesChanged))
    }

    pub fn program(&self, caller: Caller) -> Arc<Program> {
        self.tags.program(caller).unwrap_or_else(|| Arc::new(Program::stranger()))
    }

    fn access(&self, mut access: Access, resolver: &Resolver, answers: &Answers) -> Result<(), Stop> {
        let policy = self.policy(RULES_LAST)?;
        access.files().for_each(|file| policy.links.add_names(file));
        if policy.is_routine(&access) {
            return Ok(());
        }
        let program = self.program(resolver.caller);
        self.with_asker(&program, resolver, answers, |asker| asker.access(&access))
    }

    pub fn with_asker<T>(
        &self,
        program: &Program,
        resolver: &Resolver,
        answers: &Answers,
        decide: impl FnOnce(&Asker) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        self.catch_up();
        let (policy, report) = (self.session.policy()?, |message| self.host.send(&message));
        decide(&Asker {
            session: &self.session,
            policy: &policy,
            program,
            process: resolver,
            answers,
            report: &report,
        })
    }

    /// Asks, or explains the refusal and then calls `refuse`.
    pub fn stop(&self, stop: Stop, held: Held, refuse: impl FnOnce(&Held) -> Option<Reply>) -> Option<Reply> {
        match stop {
            Stop::Ask(question) => self.decide(self.host.ask(*question, held)?, &ProcFolder::default()),
            Stop::Refuse(explanation) => {
                // The output of a command is what its model reads. The agent's own would spoil its screen.
                let caller = Caller(held.call.pid.cast_signed());
                if let Some(explanation) = explanation
                    && file_id(caller.proc("fd/2")) != self.streams[2]
                {
                    caller.tell(&explanation);
                }
                refuse(&held)
            }
        }
    }
}

impl Process for Resolver<'_> {
    fn id(&self) -> i32 {
        self.caller.0
    }

    fn thread_name(&self) -> String {
        self.caller.status("Name").unwrap_or_default()
    }

    fn cwd(&self) -> std::path::PathBuf {
        Self::cwd(self)
    }

    fn arguments(&self) -> Vec<String> {
        self.caller.arguments()
    }
}
