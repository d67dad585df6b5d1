//! Serves the calls that start a program, and those of programs that the monitor cannot see into.

use std::{
    io::{self, Write},
    sync::atomic::Ordering::Relaxed,
    time::Duration,
};

use super::{
    caller::{Caller, file_id},
    decode::Exec,
    filter::Reply,
    host::Held,
    outside::{self, CANNOT_START},
    resolve::{Resolver, View},
    serve::Server,
    stand_in,
    syscalls::{Abi, Syscall},
};
use crate::{
    FromMonitor, Outcome,
    decide::{Answers, Launch, Program, Relation, Rights, Stop},
};

pub const AGENT_OUTSIDE: &str = "The agent starts through a program that gains rights, such as sudo or snap, which the monitor cannot follow.";

impl Server {
    pub fn exec(&self, exec: &Exec, abi: &Abi, resolver: &Resolver, held: Held) -> Option<Reply> {
        let caller = resolver.caller;
        let args = Vec::from_iter(exec.args.iter().map(|arg| arg.to_string_lossy().into_owned()));
        let mut launch = Launch::new(&exec.path, &exec.file.real, args);
        // The supervisor's own child is about to become the agent. The host sends no policy until it has.
        if !self.session.has_policy() && file_id(caller.proc("exe")) == self.own_executable {
            self.tags.mark(caller, Program::agent(&launch));
            return Some(Reply::Continue);
        }
        let parent = self.program(caller);
        let file = file_id(&exec.file.real);
        if exec.path.starts_with("/proc")
            && launch.args.get(1).is_some_and(|arg| arg == stand_in::FLAG)
            && file_id(&exec.path) == self.own_executable
        {
            return Some(Reply::Continue);
        }
        launch.relation = match file {
            _ if file == self.own_executable => Relation::Reins,
            _ if parent.is_agent() && file == file_id(caller.proc("exe")) => Relation::SameProgram,
            _ if parent.is_agent() && file_id(caller.proc("fd/1")) == self.streams[1] => Relation::SameOutput,
            _ => Relation::Other,
        };
        if outside::gains_rights(&exec.file.real) && !parent.is_confined() && outside::is_unconfined(caller) {
            launch.rights = Rights::Gained;
        }
        let judge = |_| self.with_asker(&parent, resolver, &held.answers, |asker| asker.launch(&launch));
        match self.policy(Duration::ZERO).and_then(judge) {
            Ok(program) if launch.rights == Rights::Gained => {
                if program.is_agent() && parent.may_launch_agent() {
                    self.host.send(&FromMonitor::Unavailable { why: AGENT_OUTSIDE.into() });
                }
                // If this cannot be done, the program starts here without its rights and says so itself.
                let Ok(command) = outside::command(caller, abi, exec) else { return Some(Reply::Continue) };
                let Ok(socket) = stand_in::substitute(&self.listener, &held.call, abi, exec) else {
                    return Some(Reply::Continue);
                };
                // Without a status, the stand-in exits as for a program that cannot start.
                let _ = self.outside.run(command, socket);
                None
            }
            Ok(program) => {
                self.tags.mark(caller, program);
                Some(Reply::Continue)
            }
            Err(stop) => self.stop(stop, held, |held| {
                // An agent tells its model what a failed command printed, but not why a shell did not start.
                let explains =
                    parent.is_agents_side() && launch.script().is_some() && resolver.view() == View::Same;
                match explains.then(|| stand_in::substitute(&self.listener, &held.call, abi, exec)) {
                    Some(Ok(mut socket)) => {
                        let _ = socket.write_all(&CANNOT_START.to_ne_bytes());
                        None
                    }
                    Some(Err(_)) | None => Some(Reply::Fail(libc::EACCES)),
                }
            }),
        }
    }

    /// A process that may not be dumped may not be read by the monitor either. So only those that hold keys get
    /// their wish. The others are kept from leaving a core file, which is what they mostly want.
    pub fn hide(&self, caller: Caller) -> Reply {
        if self.program(caller).holds_keys() {
            return Reply::Continue;
        }
        let none = libc::rlimit64 { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: `none` is only read.
        unsafe { libc::prlimit64(caller.0, libc::RLIMIT_CORE, &none, std::ptr::null_mut()) };
        Reply::Pretend
    }

    /// For a call whose arguments could not be read.
    pub fn unreadable(&self, held: &Held, abi: &Abi, resolver: &Resolver, error: &io::Error) -> Reply {
        match error.raw_os_error() {
            Some(libc::EPERM | libc::EACCES) => {}
            // /proc has no such descriptor.
            Some(libc::ENOENT) => return Reply::Fail(libc::EBADF),
            // The kernel would have found the same fault.
            errno => return Reply::Fail(errno.unwrap_or(libc::EINVAL)),
        }
        if matches!(abi.call(held.call.data.nr.cast_unsigned()), Some(Syscall::Exec(_))) {
            self.unjudged.lock().insert(resolver.caller);
            self.any_unjudged.store(true, Relaxed);
        }
        let program = self.program(resolver.caller);
        let noted = self.with_asker(&program, resolver, &held.answers, |asker| {
            asker.note_program(Outcome::Hidden);
            Ok(())
        });
        if noted.is_ok() { Reply::Continue } else { Reply::Fail(libc::EACCES) }
    }

    /// Judges a program that a hidden process has started, at its first call that can be read.
    pub fn judge_late(&self, resolver: &Resolver, answers: &Answers) -> Result<(), Stop> {
        let caller = resolver.caller;
        if !self.any_unjudged.load(Relaxed) || !self.unjudged.lock().contains(&caller) {
            return Ok(());
        }
        let Ok(file) = caller.link("exe") else { return Ok(()) };
        let launch = Launch::new(&file, &file, caller.arguments());
        let program =
            self.with_asker(&self.program(caller), resolver, answers, |asker| asker.launch(&launch))?;
        self.tags.mark(caller, program);
        self.unjudged.lock().remove(&caller);
        Ok(())
    }
}
