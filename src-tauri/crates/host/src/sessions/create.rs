//! New sessions. The mode is decided here, once, and recorded. A session that cannot be launched is not created.

use reins_store::StoredSession;
use reins_types::{
    ErrorCode, Result,
    chat::Message,
    commands::CreateSession,
    launch::{Conversation, LaunchRequest},
    session::{GateState, ModeState, Purpose, SHELL, Session, SessionId, Status, Surface},
    text::title_from,
};

use super::{LiveSession, Sessions};
use crate::{chat, ids::new_id, launcher::Prepared};

/// A session that can be launched, and has not been stored yet.
pub struct NewSession {
    pub stored: StoredSession,
    prepared: Option<Prepared>,
    message: Option<Message>,
}

impl Sessions {
    pub async fn create(&self, params: CreateSession) -> Result<Session> {
        self.create_under(None, params).await
    }

    pub async fn create_under(&self, parent: Option<SessionId>, params: CreateSession) -> Result<Session> {
        let size = params.size.unwrap_or_default();
        let NewSession { stored, prepared, message } = self.prepare(parent, params).await?;
        self.projects.add(&stored.session.project)?;
        let live = self.load(self.records.create(stored)?)?;
        let started = match &live {
            LiveSession::Chat(chat) => message.map_or_else(|| chat.start(), |message| chat.send(message)),
            LiveSession::Terminal(terminal) => {
                terminal.begin(prepared, message.map(|message| message.text), size).await
            }
        };
        if let Err(error) = started {
            self.remove(live.record().id()).await?;
            return Err(error);
        }
        Ok(live.record().session())
    }

    /// A session of Reins' own. Its process has not been started.
    pub async fn create_for(&self, purpose: Purpose, params: CreateSession) -> Result<LiveSession> {
        let mut stored = self.prepare(None, params).await?.stored;
        if let Purpose::Script { name } = &purpose {
            stored.session.title = title_from(name);
        }
        stored.session.purpose = Some(purpose);
        self.projects.add(&stored.session.project)?;
        self.load(self.records.create(stored)?)
    }

    pub async fn prepare(&self, parent: Option<SessionId>, params: CreateSession) -> Result<NewSession> {
        let CreateSession { folder, task, agent, surface, mode, prompt, own_args, without_gate, .. } = params;
        let (worktrees, launcher) = (&self.worktrees, &self.launcher);
        let folder = task.map_or(Ok(folder), |task| worktrees.get(&task).map(|task| task.folder))?;
        worktrees.task_at(&folder)?.map_or(Ok(()), |task| worktrees.require_worktree(&task))?;
        let (id, folder) = (new_id(), launcher.environment.resolve_folder(&folder).await?);
        let task = worktrees.task_at(&folder)?;
        let prompt = prompt.filter(|prompt| !prompt.trim().is_empty());
        let launch = LaunchRequest {
            gate_waived: without_gate == Some(true),
            agent,
            account: params.account,
            surface,
            mode,
            own_args,
            folder: Some(folder.clone()),
            ..Default::default()
        };

        let message = prompt.clone().map(|text| Message {
            id: new_id(),
            text,
            images: vec![],
            unattended: false,
            verbatim: false,
        });
        message.iter().try_for_each(chat::check)?;
        let prepared = match (surface, launch.agent.as_str()) {
            (Surface::Terminal, SHELL) => None,
            (Surface::Chat, SHELL) => {
                return Err(ErrorCode::Invalid.with("A shell runs in a terminal, not a chat."));
            }
            (Surface::Chat, _) => Some(launcher.prepare(&launch).await?),
            (Surface::Terminal, _) => {
                launcher.folder_ready(&folder).await;
                let conversation = Some(Conversation::New { id: uuid::Uuid::new_v4().to_string() });
                Some(
                    launcher
                        .prepare(&LaunchRequest { prompt: prompt.clone(), conversation, ..launch.clone() })
                        .await?,
                )
            }
        };

        let now = (self.records.now)();
        let session = Session {
            id,
            parent,
            purpose: None,
            agent: prepared.as_ref().map_or(SHELL, |prepared| &prepared.agent.id).to_owned(),
            account: prepared.as_ref().and_then(|prepared| prepared.launch.account.clone()),
            title: title_from(&self.gates.secrets.hide(prompt.clone().unwrap_or_default())),
            status: Status::Idle,
            unread: false,
            turn_began: None,
            error: None,
            running: false,
            mode: prepared.as_ref().map(|prepared| mode_state(prepared, surface)),
            conversation: None,
            created: now,
            updated: now,
            project: task.as_ref().map_or(&folder, |task| &task.project).clone(),
            task: task.map(|task| task.id),
            folder,
            surface,
        };
        let stored = StoredSession {
            launch: LaunchRequest {
                agent: session.agent.clone(),
                account: None,
                mode: prepared.as_ref().and_then(|prepared| prepared.launch.mode.known()),
                custom_options: prepared.as_ref().and_then(|prepared| prepared.launch.custom_options.clone()),
                ..launch
            },
            note: prepared.as_ref().and_then(|prepared| prepared.launch.note.clone()),
            grants: Default::default(),
            known_rules: Default::default(),
            supervisor: None,
            origin: None,
            gate_waived: without_gate == Some(true),
            session,
        };
        Ok(NewSession { stored, prepared, message })
    }
}

fn mode_state(Prepared { agent, launch, .. }: &Prepared, surface: Surface) -> ModeState {
    ModeState {
        enforced: launch.enforced,
        note: launch.note.clone(),
        offered: launch.offered.clone(),
        monitor: launch.monitor.clone(),
        enforcement: launch.enforcement.clone(),
        gate: if reins_launch::has_gate(&agent.id, surface) { GateState::On } else { GateState::Absent },
        ..ModeState::new(launch.mode, launch.source)
    }
}
