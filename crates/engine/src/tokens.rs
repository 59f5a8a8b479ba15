//! Tokens: made by people, shown once, and stored as hashes.

use atodds_core::{
    Error, NextStep, Result, limits,
    records::{Action, Actor, Purpose, Role, TokenInfo, after_seconds},
};

use crate::{
    Engine, Owner, Person, Session,
    actors::{END_USER, ensure, find_actor, is_for_end_users, own_agent},
    crypto::{random_bytes, sha256},
    paging::{check_limit, cut},
    store::{ADMIN_LOG, Access, Tx},
    views::{IssuedToken, TokenPage, UserTokens},
};

/// How far the clocks of two servers may differ.
const SKEW_SECONDS: u32 = 300;

#[derive(Debug, Clone, Copy, Default)]
pub struct TokenTerms {
    /// Confines the token to the session's project.
    pub bind: bool,
    pub seconds: Option<u32>,
}

impl Engine {
    pub(crate) fn valid_token(&self, tx: &Tx, secret: &str, purpose: Purpose) -> Result<TokenInfo> {
        let refused = |why| Error::unauthenticated(why).hint(NextStep::CreateToken);
        let unknown = || refused("the token is unknown to this store, or revoked");
        let token = tx
            .token_by_hash(&sha256(secret.trim()))?
            .filter(|token| token.purpose == purpose);
        let token = token.ok_or_else(unknown)?;
        // A token is valid only while it and each of its ancestors are.
        let mut ancestor = token.clone();
        loop {
            if ancestor.revoked {
                return Err(unknown());
            }
            if ancestor.expires_at.is_some_and(|end| end <= self.now()) {
                return Err(refused("the token has expired"));
            }
            if ancestor.expires_at.is_some()
                && after_seconds(self.now(), SKEW_SECONDS) < ancestor.created_at
            {
                return Err(Error::unauthenticated(
                    "the clock is behind the time when the token was made",
                )
                .hint(
                    "set the clock right; until then there is no telling whether it has expired",
                ));
            }
            match &ancestor.parent {
                Some(parent) => ancestor = tx.token(parent)?.ok_or_else(unknown)?,
                None => return Ok(token),
            }
        }
    }
}

fn is_revoked(tx: &Tx, token: &TokenInfo) -> Result<bool> {
    match &token.parent {
        Some(parent) if !token.revoked => tx
            .token(parent)?
            .map_or(Ok(true), |parent| is_revoked(tx, &parent)),
        _ => Ok(token.revoked),
    }
}

impl Session<'_> {
    /// A token made for its maker's own use is a child of the maker's, and so reaches no further.
    pub(crate) fn issue(
        &self,
        tx: &Tx,
        actor: Actor,
        terms: TokenTerms,
        purpose: Purpose,
        parent: Option<&TokenInfo>,
    ) -> Result<IssuedToken> {
        if terms
            .seconds
            .is_some_and(|seconds| !(1..=limits::TOKEN_SECONDS).contains(&seconds))
        {
            return Err(Error::invalid(format!(
                "`expiresIn` must be from 1 to {} seconds",
                limits::TOKEN_SECONDS
            )));
        }
        if is_for_end_users(&actor.name) && !terms.bind {
            return Err(Error::invalid(format!(
                "a token of `{}` must be bound to a project",
                actor.name
            )));
        }
        let token = format!("atodds_{}", hex::encode(random_bytes()?));
        let (hash, now) = (sha256(&token), self.engine.now());
        let own_end = terms.seconds.map(|seconds| after_seconds(now, seconds));
        let parent_end = parent.and_then(|parent| parent.expires_at);
        let info = TokenInfo {
            id: format!("k-{hash:.16}"),
            actor: actor.name.clone(),
            project: terms.bind.then(|| self.project.clone()),
            purpose,
            parent: parent.map(|parent| parent.id.clone()),
            created_at: now,
            expires_at: [own_end, parent_end].into_iter().flatten().min(),
            revoked: false,
        };
        tx.add_token(&info, &hash)?;
        Ok(IssuedToken {
            token,
            token_id: info.id,
            actor,
            project: info.project,
            expires_at: info.expires_at,
        })
    }
}

impl Person<'_> {
    /// Issues a token for the caller's own agent.
    pub fn agent_token(&self) -> Result<IssuedToken> {
        if is_for_end_users(&self.actor.name) {
            return Err(Error::forbidden("an end user cannot make tokens")
                .hint("the application gets both of a user's tokens from /user-tokens"));
        }
        let tx = self.engine.store.begin(ADMIN_LOG, self.write_access())?;
        let agent = own_agent(&self.actor);
        ensure(&tx, &agent)?;
        let terms = TokenTerms {
            bind: self.is_confined(),
            seconds: None,
        };
        let issued = self.issue(&tx, agent, terms, Purpose::Api, self.token())?;
        self.log(
            &tx,
            Action::TokenCreated {
                id: issued.token_id.clone(),
            },
        )?;
        tx.commit().map(|()| issued)
    }
}

impl Owner<'_> {
    pub fn create_token(&self, actor: &str, terms: TokenTerms) -> Result<IssuedToken> {
        self.administer(|tx| {
            self.once_keeping_no_reply(tx, || self.issue_logged(tx, find_actor(tx, actor)?, terms))
        })
    }

    pub(crate) fn issue_logged(
        &self,
        tx: &Tx,
        actor: Actor,
        terms: TokenTerms,
    ) -> Result<IssuedToken> {
        let issued = self.issue(tx, actor, terms, Purpose::Api, None)?;
        self.log(
            tx,
            Action::TokenCreated {
                id: issued.token_id.clone(),
            },
        )?;
        Ok(issued)
    }

    /// Issues an end user's tokens. They are made too often to log, and take no store-wide lock.
    pub fn user_tokens(&self, seconds: u32, create: bool) -> Result<UserTokens> {
        self.require_whole_store()?;
        let person = Actor::person(END_USER, Role::Member);
        let tx = self.begin(self.write_access())?;
        if tx.create_project()? && !create {
            return Err(Error::not_found("there is no such project"));
        }
        tx.delete_tokens_expired_by(self.engine.now())?;
        let issue = |actor: Actor| {
            ensure(&tx, &actor)?;
            self.issue(
                &tx,
                actor,
                TokenTerms {
                    bind: true,
                    seconds: Some(seconds),
                },
                Purpose::Api,
                None,
            )
        };
        let tokens = UserTokens {
            agent: issue(own_agent(&person))?,
            person: issue(person)?,
        };
        tx.commit().map(|()| tokens)
    }

    /// Lists tokens. One that was made with a revoked token is revoked too.
    pub fn tokens(
        &self,
        actor: Option<&str>,
        limit: usize,
        cursor: Option<&str>,
    ) -> Result<TokenPage> {
        self.require_whole_store()?;
        check_limit(limit)?;
        let tx = self.begin(Access::Read)?;
        let most = if actor.is_some() {
            usize::MAX
        } else {
            limit + 1
        };
        let mut tokens = tx.tokens(cursor.unwrap_or_default(), most)?;
        tokens.retain(|token| actor.is_none_or(|name| token.actor.eq_ignore_ascii_case(name)));
        let next_cursor = cut(&mut tokens, limit, |token| token.id.clone());
        for token in &mut tokens {
            token.revoked = is_revoked(&tx, token)?;
        }
        tokens.sort_by_key(|token| token.created_at);
        Ok(TokenPage {
            tokens,
            next_cursor,
        })
    }

    pub fn revoke_token(&self, id: &str) -> Result<TokenInfo> {
        self.administer(|tx| {
            // The argument is not repeated, in case it is a token and not an id.
            let token = tx.token(id)?.ok_or_else(|| {
                Error::not_found("no token has that id").hint(NextStep::ListTokens)
            })?;
            let revoked = TokenInfo {
                revoked: true,
                ..token.clone()
            };
            if !token.revoked {
                tx.update_token(&revoked)?;
                self.require_a_way_in(tx)?;
                self.log(tx, Action::TokenRevoked { id: id.to_owned() })?;
            }
            Ok(revoked)
        })
    }
}
