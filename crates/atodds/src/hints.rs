//! Words an error's next step for the command line.

use atodds_core::{Error, NextStep};

pub fn of(error: &Error) -> Option<String> {
    error.hint.as_ref()?.in_words(|step| Some(as_command(step)))
}

fn as_command(step: &NextStep) -> String {
    let words = match step {
        NextStep::Explain(id) => return format!("see `atodds why {id}`"),
        NextStep::Resolve(id) => return format!("settle it with `atodds resolve {id}`"),
        NextStep::Reopen(id) => {
            return format!("to rule again, first run `atodds tensions reopen {id}`");
        }
        NextStep::CreateStore => "run `atodds init`",
        NextStep::ChooseAnotherStore => {
            "point --db or ATODDS_DB at another path; for a server, use ATODDS_URL or `atodds login`"
        }
        NextStep::CheckStore => "run `atodds doctor`",
        NextStep::AskPerson => {
            "tell the user, who can do it in their own terminal (a `!` command in a coding agent \
            counts as the agent's); for a tension, an agent can suggest an answer with `atodds tensions propose`"
        }
        NextStep::AddAgent => {
            "give the agent a token of its own: `atodds actor add NAME --kind agent`"
        }
        NextStep::AddActorAgain => "an owner can add it again with `atodds actor add`",
        NextStep::AddOwner => "first make another with `atodds actor role NAME owner`",
        NextStep::CreateToken => "an owner can make a token with `atodds token create NAME`",
        NextStep::ListActors => "`atodds actor list` shows the actors and their roles",
        NextStep::ListTokens => "`atodds token list` shows the ids",
        NextStep::ListSettings => "`atodds settings` lists them",
        NextStep::ListWebhooks => "`atodds webhook list` shows the ids",
        NextStep::ListTensions => "list them with `atodds tensions --status all`",
        NextStep::FindClaim => "find its id with `atodds recall`",
        NextStep::NextPage => "page on with --cursor",
        NextStep::RestoreElsewhere => {
            "restore into a new project with --project, or into a new store with --db; `atodds import` adds an export's claims to this one"
        }
        NextStep::ImportInstead => "to load plain claims, use `atodds import`",
        NextStep::GiveReason => "add --reason",
        NextStep::GiveText => "add --text",
        NextStep::WriteAgain => "to bring it back, write it again with `atodds remember`",
    };
    words.to_owned()
}
