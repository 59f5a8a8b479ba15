//! Sends a call to the user's own store, if that is the one that it means.

use atodds_core::{Error, Result, context::PERSONAL, text::is_personal};
use serde_json::{Map, Value};

use super::state::{Home, Mcp};

pub const ARGUMENT: &str = "personal";
const ID_ARGUMENTS: [&str; 4] = ["id", "claimA", "claimB", "supersedes"];

impl Mcp {
    /// Returns the server for the store that the arguments mean, and takes out what says so.
    pub(super) fn routed(&self, arguments: &mut Map<String, Value>) -> Result<Self> {
        let asked = match arguments.remove(ARGUMENT) {
            None | Some(Value::Null) => None,
            Some(Value::Bool(asked)) => Some(asked),
            Some(_) => return Err(Error::invalid("`personal` must be true or false")),
        };
        let (mut personal_ids, mut other_ids) = (0, 0);
        for name in ID_ARGUMENTS {
            if let Some(Value::String(id)) = arguments.get_mut(name) {
                match id
                    .strip_prefix(PERSONAL)
                    .filter(|rest| rest.starts_with("c-") || rest.starts_with("t-"))
                {
                    Some(rest) => (*id, personal_ids) = (rest.to_owned(), personal_ids + 1),
                    None => other_ids += 1,
                }
            }
        }
        if personal_ids > 0 && (other_ids > 0 || asked == Some(false)) {
            return Err(
                Error::invalid("a personal claim and the team's are in different stores")
                    .hint("nothing needs recording: the team's confirmed claim goes first"),
            );
        }
        let is_about_user = other_ids == 0
            && arguments.get("relayed") == Some(&Value::Bool(true))
            && arguments
                .get("text")
                .and_then(Value::as_str)
                .is_some_and(is_personal);
        let is_named = asked == Some(true) || personal_ids > 0;
        match (self.home, self.personal) {
            (Home::Machine(_, host), Some(own))
                if is_named || (asked.is_none() && is_about_user) =>
            {
                Ok(Self {
                    home: Home::Machine(own, host),
                    ..self.clone()
                })
            }
            _ if is_named => Err(Error::invalid("a server keeps nothing personal")
                .hint("the personal store is reached through `atodds mcp` on the user's machine")),
            _ => Ok(self.clone()),
        }
    }

    pub(super) fn is_personal(&self) -> bool {
        matches!(self.home, Home::Machine(workspace, _) if workspace.config.is_personal())
    }
}
