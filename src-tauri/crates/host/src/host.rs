//! Every part of the host, and what each is given. A part is made only from those above it here, so none can point
//! back.

use std::{path::PathBuf, sync::Arc};

use reins_client::Profile;
use reins_store::Db;
use reins_types::{Result, app::AppEvent};
use tokio::sync::{Notify, mpsc};

use crate::{
    activity::Activity,
    callers::Callers,
    chat::ChatContext,
    checkpoints::Checkpoints,
    clock::Clock,
    decision_log::DecisionLog,
    detection::Detection,
    devices::Devices,
    environment::{Environment, Variables},
    feed::Feed,
    file_index::FileIndex,
    gate::GateContext,
    idempotent_calls::IdempotentCalls,
    ids::new_id,
    launcher::Launcher,
    masking::Masking,
    page_connections::PageConnections,
    policy::Policies,
    projects::Projects,
    push::Push,
    records::Records,
    rule_files::RuleFiles,
    secrets::Secrets,
    sessions::Sessions,
    settings::SettingsStore,
    ssh_agent::SshAgent,
    tasks::{Tasks, pull_requests::PullRequests},
    terminal::TerminalContext,
    timeline::Timeline,
    trust::TrustStore,
    web::{DevicePort, NewClient, Sockets, WebLinks},
    workers::Workers,
    worktrees::Worktrees,
};

pub struct Options {
    pub profile: Profile,
    /// The `reins` program.
    pub executable: PathBuf,
    /// The host's own environment.
    pub environment: Variables,
    pub now: Clock,
}

/// What the commands act on. Nothing below them sees it.
pub struct Host {
    /// The id of this run of the host.
    pub run: String,
    pub now: Clock,
    pub db: Arc<Db>,
    pub app: Feed<AppEvent>,
    pub activity: Activity,
    pub environment: Arc<Environment>,
    pub settings: Arc<SettingsStore>,
    pub secrets: Arc<Secrets>,
    pub callers: Arc<Callers>,
    pub projects: Arc<Projects>,
    pub worktrees: Arc<Worktrees>,
    pub rule_files: Arc<RuleFiles>,
    pub trust: Arc<TrustStore>,
    pub policies: Arc<Policies>,
    pub launcher: Arc<Launcher>,
    pub detection: Detection,
    pub records: Arc<Records>,
    pub sessions: Arc<Sessions>,
    pub tasks: Arc<Tasks>,
    pub pull_requests: Arc<PullRequests>,
    pub workers: Workers,
    pub timeline: Arc<Timeline>,
    pub masking: Arc<Masking>,
    pub devices: Arc<Devices>,
    pub device_port: Arc<DevicePort>,
    pub web: WebLinks,
    pub push: Arc<Push>,
    pub page_connections: PageConnections,
    pub idempotent_calls: IdempotentCalls,
    pub file_index: FileIndex,
    /// Absent unless ssh started the host, and forwarded an agent.
    pub ssh_agent: Option<Arc<SshAgent>>,
    pub exit: Notify,
}

/// An `Arc` of the struct, with a clone of each variable named, and then the fields given in full.
macro_rules! shared {
    ($name:ident { $($given:ident),* $(; $($field:ident: $value:expr),*)? }) => {
        Arc::new($name { $($given: Clone::clone(&$given),)* $($($field: $value),*)? })
    };
}

impl Host {
    /// `clients` is where the web ports send those who connect.
    pub fn open(options: Options, clients: mpsc::UnboundedSender<NewClient>) -> Result<Arc<Self>> {
        let Options { profile, executable, mut environment, now } = options;
        let ssh_agent = SshAgent::take_over(&mut environment, &profile.data);
        let (db, app) = (Arc::new(Db::open(&profile.database())?), Feed::default());
        let (activity, secrets, callers) =
            (Activity::default(), Arc::<Secrets>::default(), Arc::<Callers>::default());
        let environment = Arc::new(Environment::new(environment));
        let settings = Arc::new(SettingsStore::new(profile.settings(), db.clone(), app.clone()));
        let projects = shared!(Projects { db, app });
        let worktrees = Arc::new(Worktrees::new(&profile, db.clone(), app.clone()));
        let rule_files = shared!(RuleFiles { db, worktrees; cache: Default::default() });
        let trust = shared!(TrustStore { db, environment, rule_files, projects; cache: Default::default() });
        let policies = shared!(Policies { profile, settings, environment, rule_files, trust, worktrees; saved: Default::default() });
        let launcher =
            shared!(Launcher { profile, executable, settings, environment, worktrees, trust, secrets });
        let log = shared!(DecisionLog { db, secrets, now; feed: Feed::default() });
        let checkpoints = Arc::new(Checkpoints::new(
            profile.checkpoints(),
            db.clone(),
            environment.clone(),
            activity.clone(),
            now,
        ));

        let records = shared!(Records { db, app, log, checkpoints, worktrees, activity, now; inbox: Feed::default(), turn_ended: tokio::sync::broadcast::Sender::new(64), loaded: Default::default() });
        let gates = shared!(GateContext { records, policies, trust, callers, secrets });
        let chats =
            shared!(ChatContext { db, launcher, checkpoints, settings, callers, secrets, activity, now });
        let terminals = shared!(TerminalContext { db, launcher, callers, secrets, activity, now; colours: Default::default() });
        let sessions = shared!(Sessions { records, launcher, projects, worktrees, gates, chats, terminals; live: Default::default() });
        let tasks = shared!(Tasks {
            profile, db, environment, settings, projects, worktrees, trust, launcher, sessions, callers, activity, now;
            locks: Default::default(), discards_changed: Default::default(), compared: Default::default()
        });
        let timeline =
            shared!(Timeline { db, checkpoints, sessions, tasks, activity; opening: Default::default() });

        let masking = shared!(Masking { secrets, environment, settings });
        let devices = Devices::new(db.clone(), now);
        let sockets = shared!(Sockets { devices, callers, masking, clients; refusals: Arc::default() });
        let device_port = shared!(DevicePort {
            db, profile, environment, settings, activity, sockets;
            state: Default::default(), changes: Default::default()
        });
        let push = shared!(Push { db, records, devices, device_port, settings, secrets, now; last_input: Default::default() });

        Ok(shared!(Self {
            now, db, app, activity, environment, settings, secrets, callers, projects, worktrees, rule_files, trust,
            policies, launcher, records, sessions, tasks, timeline, masking, devices, device_port, push;
            run: new_id(),
            detection: Detection::new(launcher.clone(), app.clone()),
            pull_requests: PullRequests::new(tasks.clone(), app.clone()),
            workers: Workers::new(sessions.clone(), tasks.clone()),
            web: WebLinks::new(db.clone(), activity.clone(), sockets),
            page_connections: PageConnections::default(),
            idempotent_calls: IdempotentCalls::default(),
            file_index: FileIndex::default(),
            ssh_agent: ssh_agent.map(Arc::new),
            exit: Notify::new()
        }))
    }
}

#[cfg(test)]
mod tests;
