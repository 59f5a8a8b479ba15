//! Where a project's disputes are sent.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Time;
use crate::records::Timestamp;

named_enum!(
    #[derive(Default)]
    pub enum WebhookFormat {
        #[default]
        Json,
        Slack,
    }
);

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Webhook {
    pub id: String,
    pub url: String,
    pub format: WebhookFormat,
    /// It was made with a token for one project, and so may not reach the server's own network.
    pub public_only: bool,
    #[schemars(with = "Time")]
    pub created_at: Timestamp,
    /// Events that have yet to be delivered.
    pub waiting: u32,
    /// Events that were dropped after the last try.
    pub given_up: u32,
    #[serde(default)]
    #[schemars(with = "Option<Time>")]
    pub last_tried_at: Option<Timestamp>,
    /// Why the latest try failed, if it did.
    pub last_error: Option<String>,
}
