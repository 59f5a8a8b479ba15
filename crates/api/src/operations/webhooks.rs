//! A project's webhooks.

use atodds_core::{
    Result,
    records::{Webhook, WebhookFormat},
};
use atodds_engine::{Session, views::NewWebhook};
use http::Method;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    address,
    operation::Operation,
    route::{Needs, Route},
};

const WEBHOOKS: &str = "manage webhooks";

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Webhooks {
    pub webhooks: Vec<Webhook>,
}

/// List the project's webhooks, and how their deliveries stand.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ListWebhooks {}

impl Operation for ListWebhooks {
    type Reply = Webhooks;
    const ROUTE: Route = Route::new(Method::GET, "/v1/webhooks", Needs::Owner(WEBHOOKS));

    fn run(self, session: &Session) -> Result<Self::Reply> {
        Ok(Webhooks {
            webhooks: session.owner(WEBHOOKS)?.webhooks()?,
        })
    }
}

/// Have the project's disputes sent to a URL. The signing secret is shown only here.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct AddWebhook {
    pub url: String,
    /// `json` by default.
    pub format: Option<WebhookFormat>,
}

impl Operation for AddWebhook {
    type Reply = NewWebhook;
    const ROUTE: Route = Route::post("/v1/webhooks", Needs::Owner(WEBHOOKS))
        .creating()
        .keyed();

    fn run(self, session: &Session) -> Result<Self::Reply> {
        address::check_webhook_url(&self.url, session.is_confined())?;
        session
            .owner(WEBHOOKS)?
            .add_webhook(&self.url, self.format.unwrap_or_default())
    }
}

/// Remove a webhook, with what was waiting for it.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RemoveWebhook {
    pub id: String,
}

impl Operation for RemoveWebhook {
    type Reply = Webhook;
    const ROUTE: Route = Route::new(Method::DELETE, "/v1/webhooks/{id}", Needs::Owner(WEBHOOKS));

    fn run(self, session: &Session) -> Result<Self::Reply> {
        session.owner(WEBHOOKS)?.remove_webhook(&self.id)
    }
}

/// Have a test message sent to a webhook, once. Its `lastTriedAt` and `lastError` then give the result.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct TestWebhook {
    pub id: String,
}

impl Operation for TestWebhook {
    type Reply = Webhook;
    const ROUTE: Route = Route::post("/v1/webhooks/{id}/test", Needs::Owner(WEBHOOKS)).keyed();

    fn run(self, session: &Session) -> Result<Self::Reply> {
        session.owner(WEBHOOKS)?.test_webhook(&self.id)
    }
}
