//! What every part of the host shares.

use std::{
    path::PathBuf,
    sync::{Arc, OnceLock, Weak},
};

use parking_lot::Mutex;
use reins_client::Profile;
use reins_types::{
    Result, app::AppEvent, inbox::InboxEvent, log::LogEvent, session::Timestamp, terminal::TerminalColours,
};

use crate::{
    Options, activity::Activity, callers::Callers, db::Db, environment::Environment, feed::Feed,
    gate::project_rules::ProjectRulesCache, links::Links, repeats::Repeats, secrets::Secrets,
    sessions::Sessions, settings::SettingsStore, tasks::Tasks, trust::NestedSkills,
};

pub struct Services {
    pub profile: Profile,
    /// The `reins` program.
    pub executable: PathBuf,
    /// The id of this run of the host.
    pub run: String,
    pub now: fn() -> Timestamp,
    pub db: Arc<Db>,
    pub app: Feed<AppEvent>,
    pub settings: SettingsStore,
    pub environment: Environment,
    pub secrets: Secrets,
    pub activity: Activity,
    pub callers: Callers,
    pub links: Links,
    pub repeats: Repeats,
    /// How one session reaches its parent and its workers.
    pub sessions: OnceLock<Weak<Sessions>>,
    pub tasks: Tasks,
    pub project_rules: ProjectRulesCache,
    pub nested_skills: NestedSkills,
    pub inbox: Feed<InboxEvent>,
    pub decisions: Feed<LogEvent>,
    pub terminal_colours: Mutex<TerminalColours>,
}

impl Services {
    pub fn open(options: Options) -> Result<Self> {
        let Options { profile, executable, environment, now } = options;
        let db = Arc::new(Db::open(&profile.database())?);
        let app = Feed::default();
        Ok(Self {
            settings: SettingsStore::new(profile.settings(), db.clone(), app.clone()),
            environment: Environment::new(environment),
            secrets: Secrets::default(),
            activity: Activity::default(),
            callers: Callers::default(),
            links: Links::default(),
            repeats: Repeats::default(),
            run: new_id(),
            sessions: OnceLock::new(),
            tasks: Tasks::new(&profile),
            project_rules: ProjectRulesCache::default(),
            nested_skills: NestedSkills::default(),
            inbox: Feed::default(),
            decisions: Feed::default(),
            terminal_colours: Mutex::default(),
            profile,
            executable,
            now,
            db,
            app,
        })
    }
}

/// An id that is short enough to type.
pub fn new_id() -> String {
    uuid::Uuid::new_v4().simple().to_string().chars().take(12).collect()
}
