//! Chats.

use reins_types::{
    ErrorCode, Result,
    chat::{Image, Item, Message},
    commands::*,
    search::Hit,
    turn::Turn,
};

use super::Connection;
use crate::{
    chat::images,
    ids::new_id,
    masking::{follow_chat, hide_in_item, refuse_mask},
    search,
};

impl Connection {
    pub async fn watch_chat(&self, WatchChat { stream, session, since }: WatchChat) -> Result<()> {
        let chat = self.host.sessions.chat(&session)?;
        let joined = if since.is_some() { chat.rejoin(since)? } else { chat.join(None)? };
        let join = move || chat.rejoin(None);
        if self.caller.device.is_some() {
            return self
                .streams
                .open(stream, |outlet| follow_chat(self.host.masking.clone(), outlet, joined, join));
        }
        self.streams.open(stream, |outlet| outlet.follow(joined, join))
    }

    pub async fn earlier_items(&self, EarlierItems { session, before }: EarlierItems) -> Result<Vec<Item>> {
        let items = self.host.sessions.chat(&session)?.page_before(before)?;
        Ok(items.into_iter().map(|item| self.shown(item)).collect())
    }

    pub async fn whole_item(&self, WholeItem { session, position }: WholeItem) -> Result<Item> {
        Ok(self.shown(self.host.sessions.chat(&session)?.whole_item(position)?))
    }

    pub async fn list_turns(&self, ListTurns { session }: ListTurns) -> Result<Vec<Turn>> {
        let db = &self.host.db;
        db.session(&session)?;
        db.turns(&session)
    }

    fn shown(&self, mut item: Item) -> Item {
        if self.caller.device.is_some() {
            hide_in_item(&self.host.secrets, &mut item);
        }
        item
    }

    pub async fn search_chats(&self, SearchChats { query, limit }: SearchChats) -> Result<Vec<Hit>> {
        let host = self.host.clone();
        let find = move || search::find(&host.db, &host.secrets, &query, limit);
        let found = tokio::task::spawn_blocking(find).await;
        found.map_err(|error| ErrorCode::System.with(format!("The search failed: {error}.")))?
    }

    pub async fn send_message(&self, params: SendMessage) -> Result<String> {
        let SendMessage { session, text, images, unattended } = params;
        refuse_mask(self.caller.access, &text)?;
        let id = new_id();
        self.host.sessions.chat(&session)?.send(Message {
            id: id.clone(),
            text,
            images,
            unattended,
            verbatim: false,
        })?;
        Ok(id)
    }

    pub async fn unqueue_message(&self, UnqueueMessage { session, message }: UnqueueMessage) -> Result<()> {
        self.host.sessions.chat(&session)?.unqueue(&message)
    }

    pub async fn resume_queue(&self, ResumeQueue { session }: ResumeQueue) -> Result<()> {
        self.host.sessions.chat(&session)?.resume_queue()
    }

    pub async fn interrupt_chat(&self, InterruptChat { session }: InterruptChat) -> Result<()> {
        self.host.sessions.interrupt(&session)
    }

    pub async fn set_chat_model(&self, SetChatModel { session, choice }: SetChatModel) -> Result<()> {
        self.host.sessions.chat(&session)?.set_model(choice)
    }

    pub async fn save_draft(&self, SaveDraft { session, text, base }: SaveDraft) -> Result<Option<String>> {
        refuse_mask(self.caller.access, &text)?;
        self.host.sessions.chat(&session)?.save_draft(&text, base.as_deref())
    }

    pub async fn add_image(&self, AddImage { session, image }: AddImage) -> Result<String> {
        self.host.sessions.chat(&session)?;
        images::add(&self.host.db, &session, &image)
    }

    pub async fn read_image(&self, ReadImage { session, image }: ReadImage) -> Result<Image> {
        images::read(&self.host.db, &session, &image)
    }
}
