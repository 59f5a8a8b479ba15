//! `project` and `webhook`.

use atodds_api::{
    AddWebhook, CreateProject, DeleteProject, ListProjects, ListWebhooks, RemoveWebhook,
    TestWebhook, wording::time,
};
use atodds_core::{Result, records::Webhook, text::one_line};
use atodds_workspace::IfMissing;

use crate::{
    app::App,
    args::{ProjectAction, WebhookAction},
    input,
    render::{
        self,
        style::{STRONG, paint},
    },
};

pub fn project(app: &App, action: ProjectAction) -> Result<()> {
    app.with_backend(IfMissing::Fail, |backend| match action {
        ProjectAction::List(page) => {
            let page = backend.call(ListProjects {
                limit: Some(page.limit),
                cursor: page.cursor,
            })?;
            app.out.show(&page, || {
                let keys: String = page
                    .projects
                    .iter()
                    .map(|project| one_line(&project.key) + "\n")
                    .collect();
                keys + &render::more(page.next_cursor.as_deref())
            })
        }
        ProjectAction::Create { key } => {
            let project = backend.call(CreateProject { key })?;
            app.out.show(&project, || {
                format!("The project {} is there.", project.key)
            })
        }
        ProjectAction::Delete { key, yes } => {
            backend.require_person("manage projects")?;
            input::confirm_destruction("delete", &key, yes)?;
            let project = backend.call(DeleteProject { key })?;
            app.out
                .show(&project, || format!("The project {} is gone.", project.key))
        }
    })
}

fn line(webhook: &Webhook) -> String {
    let Webhook {
        id,
        format,
        waiting,
        given_up,
        ..
    } = webhook;
    let failure: String = webhook
        .last_error
        .iter()
        .map(|error| format!("; last error: {}", one_line(error)))
        .collect();
    let tried = webhook
        .last_tried_at
        .map(|at| format!("; last tried {}", time(at)))
        .unwrap_or_default();
    format!(
        "{id}  {format}  {}  {waiting} waiting, {given_up} given up{tried}{failure}\n",
        one_line(&webhook.url)
    )
}

pub fn webhook(app: &App, action: WebhookAction) -> Result<()> {
    app.with_backend(IfMissing::Fail, |backend| match action {
        WebhookAction::Add { url, format } => {
            let added = backend.call(AddWebhook { url, format: Some(format) })?;
            app.out.show(&added, || {
                let (id, secret) = (&added.webhook.id, paint(STRONG, &added.secret));
                format!("Added {id}. `atodds serve` sends its messages, signed with this secret, which is shown only once:\n\n  {secret}")
            })
        }
        WebhookAction::List => {
            let all = backend.call(ListWebhooks {})?;
            app.out.show(&all, || all.webhooks.iter().map(line).collect())
        }
        WebhookAction::Test { id } => {
            let webhook = backend.call(TestWebhook { id })?;
            app.out.show(&webhook, || "Queued a test message. `atodds webhook list` shows how it went.".into())
        }
        WebhookAction::Remove { id } => {
            let removed = backend.call(RemoveWebhook { id })?;
            app.out.show(&removed, || format!("Removed {}.", removed.id))
        }
    })
}
