//! Chats.

use std::time::{Duration, UNIX_EPOCH};

use futures_util::FutureExt;
use reins_store::Fact;
use reins_types::{
    Result,
    chat::{Image, Item, Message, Offer, QueueChange},
    commands::*,
    search::Hit,
    usage::UsageReport,
};

use super::Connection;
use crate::{
    chat::{Timing, account::AtLimit, dropped, images},
    ids::new_id,
    masking::{follow_chat, hide_in_item, refuse_mask},
    search,
};

impl Connection {
    pub async fn watch_chat(&self, WatchChat { stream, session, since }: WatchChat) -> Result<()> {
        let chat = self.host.sessions.chat(&session)?;
        let first = if since.is_some() {
            chat.clone().rejoin(since).boxed()
        } else {
            chat.clone().join(None).boxed()
        };
        let join = move || chat.clone().rejoin(None);
        if self.caller.device.is_some() {
            let masking = self.host.masking.clone();
            let follow = |stream_sender, joined| follow_chat(masking, stream_sender, joined, join);
            return self.streams.open_after(stream, first, follow).await;
        }
        self.streams
            .open_after(stream, first, |stream_sender, joined| stream_sender.follow(joined, join))
            .await
    }

    pub async fn earlier_items(&self, EarlierItems { session, before }: EarlierItems) -> Result<Vec<Item>> {
        let items = self.host.sessions.chat(&session)?.page_before(before).await?;
        Ok(items.into_iter().map(|item| self.shown(item)).collect())
    }

    pub async fn whole_item(&self, WholeItem { session, position }: WholeItem) -> Result<Item> {
        Ok(self.shown(self.host.sessions.chat(&session)?.whole_item(position).await?))
    }

    fn shown(&self, mut item: Item) -> Item {
        if self.caller.device.is_some() {
            hide_in_item(&self.host.secrets, &mut item);
        }
        item
    }

    pub async fn search_chats(&self, SearchChats { query, limit }: SearchChats) -> Result<Vec<Hit>> {
        let secrets = self.host.secrets.clone();
        self.host.db.in_background(move |db| search::find(db, &secrets, &query, limit)).await
    }

    pub async fn send_message(&self, params: SendMessage) -> Result<String> {
        let SendMessage { session, text, images, unattended, verbatim, now } = params;
        refuse_mask(self.caller.access, &text)?;
        let id = new_id();
        let message = Message { id: id.clone(), text, images, unattended, verbatim: verbatim == Some(true) };
        let timing = if now == Some(true) { Timing::Now } else { Timing::AfterTurn };
        let chat = self.host.sessions.chat(&session)?;
        chat.send_at(message, timing)?;
        chat.trust_checked().await;
        Ok(id)
    }

    pub async fn unqueue_message(&self, UnqueueMessage { session, message }: UnqueueMessage) -> Result<()> {
        self.host.sessions.chat(&session)?.unqueue(&message)
    }

    pub async fn change_queued(&self, ChangeQueued { session, message, change }: ChangeQueued) -> Result<()> {
        if let QueueChange::Edit { text } = &change {
            refuse_mask(self.caller.access, text)?;
        }
        self.host.sessions.chat(&session)?.change_queued(&message, change)
    }

    pub async fn read_background(
        &self,
        ReadBackground { session, position }: ReadBackground,
    ) -> Result<String> {
        let mut text = self.host.sessions.chat(&session)?.read_background(position).await?;
        if self.caller.device.is_some() {
            self.host.secrets.hide_in_streamed_text(&mut Default::default(), &mut text);
        }
        Ok(text)
    }

    pub async fn stop_background(&self, StopBackground { session, position }: StopBackground) -> Result<()> {
        self.host.sessions.chat(&session)?.stop_background(position)
    }

    pub async fn get_offer(&self, GetOffer { agent, folder }: GetOffer) -> Result<Offer> {
        let (db, project) = (&self.host.db, self.host.worktrees.origin(&folder));
        let own = db.fact(Fact::Offer(&agent, &project))?;
        own.map_or_else(|| db.fact(Fact::Offer(&agent, "")).map(Option::unwrap_or_default), Ok)
    }

    pub async fn ask_for_offer(&self, AskForOffer { agent, account }: AskForOffer) -> Result<Offer> {
        self.host.sessions.chats.ask_for_offer(agent, account).await
    }

    pub async fn resume_queue(&self, ResumeQueue { session }: ResumeQueue) -> Result<()> {
        self.host.sessions.chat(&session)?.resume_queue()
    }

    pub async fn resume_at_reset(&self, ResumeAtReset { session }: ResumeAtReset) -> Result<()> {
        self.host.sessions.chat(&session)?.resume_at_reset()
    }

    pub async fn read_usage(&self, ReadUsage { days, ahead_minutes }: ReadUsage) -> Result<UsageReport> {
        let now = (self.host.now)();
        self.host.db.in_background(move |db| db.usage(days, ahead_minutes, now)).await
    }

    pub async fn interrupt_chat(&self, InterruptChat { session }: InterruptChat) -> Result<()> {
        self.host.sessions.interrupt(&session)
    }

    pub async fn set_chat_model(&self, SetChatModel { session, choice }: SetChatModel) -> Result<()> {
        self.host.sessions.chat(&session)?.set_model(choice)
    }

    pub async fn set_chat_account(&self, params: SetChatAccount) -> Result<()> {
        let at_limit = if params.resume == Some(true) { AtLimit::GoOn } else { AtLimit::Wait };
        self.host.sessions.chat(&params.session)?.set_account(params.account, at_limit).await
    }

    pub async fn save_draft(&self, SaveDraft { session, text, base }: SaveDraft) -> Result<Option<String>> {
        refuse_mask(self.caller.access, &text)?;
        self.host.sessions.chat(&session)?.save_draft(&text, base.as_deref())
    }

    pub async fn add_image(&self, AddImage { session, image }: AddImage) -> Result<String> {
        session.as_ref().map(|session| self.host.sessions.chat(session)).transpose()?;
        let now = (self.host.now)();
        self.host.db.in_background(move |db| images::add(db, session.as_deref(), &image, now)).await
    }

    pub async fn add_file(&self, AddFile { name, base64 }: AddFile) -> Result<String> {
        let root = self.host.launcher.profile.dropped_files();
        let now = UNIX_EPOCH + Duration::from_millis((self.host.now)().unsigned_abs());
        reins_git::off_thread(move || dropped::keep(&root, &name, &base64, now)).await?
    }

    pub async fn read_image(&self, ReadImage { session, image }: ReadImage) -> Result<Image> {
        self.host.db.in_background(move |db| images::read(db, session.as_deref(), &image)).await
    }
}
