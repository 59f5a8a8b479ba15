use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

named_enum!(ActorKind {
    Human = "human",
    Agent = "agent",
});

named_enum!(Role {
    Reader = "reader",
    Member = "member",
    Owner = "owner",
});

/// A person or an agent. Name and kind never change, so records carry them as a [`By`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Actor {
    pub name: String,
    pub kind: ActorKind,
    pub role: Role,
    /// The person that an agent works for.
    pub operator: Option<String>,
}

impl Actor {
    pub fn by(&self) -> By {
        By { name: self.name.clone(), kind: self.kind }
    }
}

/// Who did something. It is a record of the past and grants nothing.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct By {
    pub name: String,
    pub kind: ActorKind,
}

impl By {
    pub fn is_human(&self) -> bool {
        self.kind == ActorKind::Human
    }
}
