//! Turns a call of a tool into an operation.

use atodds_api as api;
use atodds_api::{
    Backend, ClaimInput, Operation, SideInput, parse,
    wording::{NO_CONFLICT, to_read_against},
};
use atodds_core::{Error, Result, scope::Scope};
use atodds_engine::views::{ClaimView, Receipt};
use atodds_scan::import::dates;
use atodds_workspace::{checkout, paths, personal};
use rmcp::model::{CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock};
use serde::Serialize;
use serde_json::Value;

use super::{
    bounds::{REPLY_BYTES, item_limit, reply},
    coercion::coerced,
    replies,
    state::{Context, Home, Mcp, Work},
    tools::{Claim, FlagConflict, GetContext, ListTensions, Recall, ReportTension, Status, Why},
};
use crate::{background, hosts};

impl TryFrom<Claim> for ClaimInput {
    type Error = Error;

    fn try_from(claim: Claim) -> Result<Self> {
        let Claim {
            text,
            kind,
            relayed,
            confidence,
            load_bearing,
            source,
            tags,
            paths,
            when,
            supersedes,
            expires_at,
            observed_at,
        } = claim;
        let scope = Some(Scope {
            paths: paths.unwrap_or_default(),
            when,
        });
        Ok(Self {
            text,
            kind,
            relayed,
            confidence,
            load_bearing,
            source,
            tags,
            scope,
            supersedes,
            expires_at: expires_at
                .map(|day| dates::typed_end("expiresAt", &day))
                .transpose()?,
            observed_at: observed_at
                .map(|day| dates::typed_time("observedAt", &day))
                .transpose()?,
            ..Self::default()
        })
    }
}

#[derive(Serialize)]
struct Remembered {
    #[serde(flatten)]
    receipt: replies::Receipt,
    /// Its ids are those of the user's own store.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    personal: bool,
    /// A model does what a reply says far more surely than what a tool's description said earlier.
    #[serde(skip_serializing_if = "Option::is_none")]
    next: Option<String>,
}

impl Remembered {
    /// `is_gone` tells a line that the caller's checkout does not have, which is no guidance there.
    fn new(
        mut receipt: Receipt,
        is_saved: bool,
        personal: bool,
        is_gone: impl Fn(&ClaimView) -> bool,
    ) -> Self {
        receipt.related.retain(|related| !is_gone(&related.claim));
        let sides = receipt
            .effects
            .tensions
            .iter()
            .flat_map(|tension| [&tension.claim_a, &tension.claim_b]);
        let gone: Vec<String> = sides
            .filter(|side| is_gone(side))
            .map(|side| side.record.id.to_string())
            .collect();
        let next = if !gone.is_empty() {
            Some(format!(
                "Do not follow {}: this checkout does not have that line.",
                gone.join(" or ")
            ))
        } else {
            to_read_against(&receipt).filter(|_| is_saved).map(|id| {
                let store = if personal { " and `personal` true" } else { "" };
                format!(
                    "Read each claim in `related`. If one cannot be true together with {id}, call \
                    `flag_conflict` with the two ids{store}. {NO_CONFLICT}"
                )
            })
        };
        Self {
            receipt: receipt.into(),
            personal,
            next,
        }
    }
}

impl Home {
    fn gone_lines(self, backend: Backend) -> Result<impl Fn(&ClaimView) -> bool + use<>> {
        let lines = match self {
            Self::Machine(workspace, _) => checkout::lines(&workspace.config, backend, None, None)?,
            Self::Server => None,
        };
        Ok(move |claim: &ClaimView| checkout::lacks(lines.as_ref(), claim))
    }
}

impl Mcp {
    /// Models often give absolute paths, which only this machine can place in the project.
    fn claim(&self, fields: Value) -> Result<ClaimInput> {
        let mut claim = ClaimInput::try_from(parse::<Claim>(fields)?)?;
        if let (Home::Machine(workspace, _), Some(scope)) = (self.home, &mut claim.scope) {
            paths::root_scope(&workspace.config, scope);
        }
        Ok(claim)
    }

    /// Calls an operation, and replies with what `shape` keeps of its answer.
    async fn forward<O: Operation, R: Serialize + 'static>(
        &self,
        context: &Context,
        work: Work,
        request: O,
        shape: fn(O::Reply) -> R,
    ) -> Result<CallToolResponse> {
        self.with_backend(context, work, move |backend| {
            Ok(reply(shape(backend.call(request)?)))
        })
        .await
    }

    /// Writes a claim, or tries one.
    async fn write(
        &self,
        context: &Context,
        work: Work,
        request: impl Operation<Reply = Receipt>,
    ) -> Result<CallToolResponse> {
        let (home, personal) = (self.home, self.is_personal());
        self.with_backend(context, work, move |backend| {
            let is_gone = home.gone_lines(backend)?;
            Ok(reply(Remembered::new(
                backend.call(request)?,
                work == Work::Write,
                personal,
                is_gone,
            )))
        })
        .await
    }

    pub(super) async fn call(
        &self,
        mut call: CallToolRequestParams,
        context: &Context,
    ) -> Result<CallToolResponse> {
        let mut fields = coerced(&call.name, call.arguments.take().unwrap_or_default());
        self.routed(&mut fields)?
            .dispatch(call, fields.into(), context)
            .await
    }

    async fn dispatch(
        &self,
        call: CallToolRequestParams,
        fields: Value,
        context: &Context,
    ) -> Result<CallToolResponse> {
        match call.name.as_ref() {
            "context" => self.context(parse(fields)?, context).await,
            "recall" => {
                let Recall { query, limit } = parse(fields)?;
                let request = api::Recall {
                    query,
                    limit: Some(item_limit(limit)),
                    ..Default::default()
                };
                let home = self.home;
                self.with_backend(context, Work::Read, move |backend| {
                    let own = match home {
                        Home::Machine(workspace, _) => personal::hits_beside(workspace, &request)?,
                        Home::Server => Vec::new(),
                    };
                    let mut recalled = backend.call(request)?;
                    let is_gone = home.gone_lines(backend)?;
                    recalled.results.retain(|hit| !is_gone(&hit.claim));
                    Ok(reply(replies::Recalled::new(recalled, own)))
                })
                .await
            }
            "remember" => {
                let request = api::Remember(self.claim(fields)?);
                let remembered = self.write(context, Work::Write, request).await;
                if let Home::Machine(workspace, _) = self.home {
                    background::start_reader(workspace);
                }
                remembered
            }
            "check" => {
                let request = api::CheckClaim(self.claim(fields)?);
                self.write(context, Work::Judge, request).await
            }
            "status" => {
                let Status {} = parse(fields)?;
                let request = api::GetStatus {
                    limit: Some(5),
                    as_of: None,
                    weeks: None,
                };
                self.forward(context, Work::Read, request, replies::Status::from)
                    .await
            }
            "why" => {
                let Why { id } = parse(fields)?;
                let story = self.with_backend(context, Work::Read, move |backend| backend.why(&id));
                Ok(reply(replies::Story::from(story.await?)))
            }
            "list_tensions" => self.list_tensions(parse(fields)?, context).await,
            "report_tension" => self.report_tension(parse(fields)?, context).await,
            "flag_conflict" => self.flag_conflict(parse(fields)?, context).await,
            "resolve_tension" => self.resolve(parse(fields)?, call, context).await,
            "review_suspects" => self.review(parse(fields)?, context).await,
            "get_packet" => self.get_packet(parse(fields)?, context).await,
            "answer_packet" => self.answer_packet(parse(fields)?, context).await,
            _ => Err(Error::not_found("there is no such tool")),
        }
    }

    async fn list_tensions(
        &self,
        asked: ListTensions,
        context: &Context,
    ) -> Result<CallToolResponse> {
        let ListTensions {
            status,
            limit,
            cursor,
        } = asked;
        let request = api::ListTensions {
            status,
            limit: Some(item_limit(limit)),
            cursor,
            ..Default::default()
        };
        self.forward(context, Work::Read, request, replies::TensionPage::from)
            .await
    }

    async fn report_tension(
        &self,
        asked: ReportTension,
        context: &Context,
    ) -> Result<CallToolResponse> {
        let ReportTension {
            claim_a,
            claim_b,
            actionable_question,
            impact,
        } = asked;
        let [claim_a, claim_b] = [claim_a, claim_b].map(SideInput::typed);
        let request = api::CreateTension {
            claim_a,
            claim_b,
            actionable_question,
            impact,
        };
        self.forward(
            context,
            Work::Write,
            request,
            replies::Done::<replies::Reported>::from,
        )
        .await
    }

    async fn flag_conflict(
        &self,
        asked: FlagConflict,
        context: &Context,
    ) -> Result<CallToolResponse> {
        let FlagConflict { claim_a, claim_b } = asked;
        let request = api::FlagConflict { claim_a, claim_b };
        self.forward(
            context,
            Work::Write,
            request,
            replies::Done::<replies::Reported>::from,
        )
        .await
    }

    async fn context(&self, asked: GetContext, context: &Context) -> Result<CallToolResponse> {
        let client = || {
            context
                .client_info()
                .and_then(|client| hosts::of_client(&client.name))
        };
        let local_host = match self.home {
            Home::Machine(workspace, host) => {
                host.or_else(client).map(|host| (&workspace.config, host))
            }
            Home::Server => None,
        };
        let GetContext {
            task,
            budget,
            mut path,
        } = asked;
        if let Home::Machine(workspace, _) = self.home {
            path = path.map(|path| paths::of_context(&workspace.config, &path));
        }
        let (home, host) = (self.home, local_host.map(|(_, host)| host));
        let fetched = self.with_backend(context, Work::Read, move |backend| {
            let checkout = match home {
                Home::Machine(workspace, _) => {
                    let named =
                        paths::named_in(&workspace.config, task.as_deref().unwrap_or_default());
                    // With a path, the scopes of the lines decide.
                    let named = path.is_none().then_some(&named[..]);
                    checkout::lines(&workspace.config, backend, host, named)?
                }
                Home::Server => None,
            };
            let max_bytes = Some(REPLY_BYTES);
            let request = api::GetContext {
                task,
                budget,
                path,
                checkout,
                max_bytes,
                ..Default::default()
            };
            match home {
                Home::Machine(workspace, _) => personal::Pending::start(workspace, &request)
                    .add_to(backend.call(request)?, backend),
                Home::Server => backend.call(request),
            }
        });
        let text = fetched.await?.context.text;
        if let Some((config, host)) = local_host {
            hosts::note_context_fetched(host, config);
        }
        let text = if text.is_empty() {
            format!("{} nothing is recorded yet)", atodds_core::context::NOTE)
        } else {
            text
        };
        Ok(CallToolResult::success(vec![ContentBlock::text(text)]).into())
    }
}
