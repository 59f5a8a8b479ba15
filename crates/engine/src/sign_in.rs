//! Signs a person in at a browser, and takes their rulings from a coding agent's dialog.

use atodds_core::{
    Error, Result,
    records::{ActorKind, Purpose, Role, TensionId, days_before},
};

use crate::{
    Engine, RulingDraft, Session, TokenTerms,
    actors::find_actor,
    store::{ADMIN_LOG, Access},
    views::{Done, IssuedToken, TensionView},
};

const BROWSER_SECONDS: u32 = 12 * 3_600;
const LINK_SECONDS: u32 = 300;
/// A token that has expired stays in the owners' list for this long.
const LISTED_DAYS: u32 = 7;

impl Session<'_> {
    /// Issues the secret for a browser's cookie.
    pub fn sign_in(&self) -> Result<IssuedToken> {
        self.issue_own(Purpose::Browser, BROWSER_SECONDS)
    }

    /// Issues the secret for a link that signs a browser in, once.
    pub fn sign_in_link(&self) -> Result<IssuedToken> {
        self.issue_own(Purpose::Link, LINK_SECONDS)
    }

    fn issue_own(&self, purpose: Purpose, seconds: u32) -> Result<IssuedToken> {
        if self.actor.kind == ActorKind::Agent && self.actor.role != Role::Reader {
            return Err(Error::forbidden(
                "only a person's or a reader's token signs in",
            ));
        }
        let scope = if self.is_confined() {
            &self.project
        } else {
            ADMIN_LOG
        };
        let tx = self.engine.store.begin(scope, self.write_access())?;
        tx.delete_tokens_expired_by(days_before(self.engine.now(), LISTED_DAYS))?;
        let terms = TokenTerms {
            bind: self.is_confined(),
            seconds: Some(seconds),
        };
        let issued = self.issue(&tx, self.actor.clone(), terms, purpose, self.token())?;
        tx.commit().map(|()| issued)
    }

    pub fn sign_out(&self) -> Result<()> {
        let Some(token) = self
            .token()
            .filter(|token| token.purpose == Purpose::Browser)
        else {
            return Ok(());
        };
        let tx = self.engine.store.begin(ADMIN_LOG, self.write_access())?;
        tx.delete_token(&token.id).and_then(|()| tx.commit())
    }

    /// Returns the person whose answers in the host's dialog count, if an owner has turned that on.
    pub fn dialog_person(&self) -> Result<Option<String>> {
        let is_on = self.settings()?.dialog_rulings && self.require_writer().is_ok();
        if is_on {
            Ok(self.actor.operator.clone())
        } else {
            Ok(None)
        }
    }

    /// Rules in the name of the agent's operator. Only a process that has itself put the question
    /// to that person, on a local store, may call this: it is no operation of the API.
    pub fn resolve_by_dialog(
        &self,
        id: TensionId,
        ruling: &RulingDraft,
    ) -> Result<Done<TensionView>> {
        let person = self
            .dialog_person()?
            .ok_or_else(|| Error::forbidden("answers in a dialog are switched off"))?;
        let actor = find_actor(&self.begin(Access::Read)?, &person)?;
        Self {
            actor,
            ..self.clone()
        }
        .person("resolve a tension")?
        .resolve(id, ruling)
    }
}

impl Engine {
    /// Spends a link, and signs its maker in.
    pub fn follow_link(&self, secret: &str) -> Result<IssuedToken> {
        let tx = self.store.begin(ADMIN_LOG, Access::write(""))?;
        let link = self.valid_token(&tx, secret, Purpose::Link)?;
        tx.delete_token(&link.id)?;
        let token = link.parent.map(|id| tx.token(&id)).transpose()?.flatten();
        let actor = find_actor(&tx, &link.actor)?;
        let project = link.project.unwrap_or_default();
        tx.commit()?;
        Session::new(self, actor, project, token).sign_in()
    }
}
