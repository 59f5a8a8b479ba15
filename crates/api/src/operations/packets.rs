//! Letting any strong model read a project's claims.

use atodds_core::Result;
use atodds_engine::{
    PacketQuery, Session,
    views::{Answered, Done, PacketPage},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    operation::Operation,
    route::{Needs, Route},
};

/// Get packets of the claims that no reader has read yet. Give each `prompt` to a strong model.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct IssuePackets {
    /// At most 10, which is the default.
    pub limit: Option<usize>,
    /// `nextCursor` of the page before.
    pub cursor: Option<String>,
    /// Includes the claims that have been read already.
    pub again: Option<bool>,
}

impl Operation for IssuePackets {
    type Reply = PacketPage;
    const ROUTE: Route = Route::post("/v1/packets", Needs::Writer)
        .queued()
        .idempotent();

    fn run(self, session: &Session) -> Result<Self::Reply> {
        session.packets(&PacketQuery {
            limit: self.limit,
            cursor: self.cursor,
            again: self.again.unwrap_or_default(),
        })
    }
}

/// Hand in a model's reply to a packet. Its conflicts count as detections, with the caller's powers.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct AnswerPacket {
    /// The packet's id.
    pub packet: String,
    /// The model's whole answer, which holds the JSON object that the prompt asks for.
    pub reply: String,
}

impl Operation for AnswerPacket {
    type Reply = Done<Answered>;
    const ROUTE: Route = Route::change("/v1/answers", Needs::Writer);

    fn run(self, session: &Session) -> Result<Self::Reply> {
        session.answer(&self.packet, &self.reply)
    }
}
