//! A project's webhooks, and whether they work.

use std::{thread, time::Duration};

use atodds_api as api;
use atodds_core::{
    Result,
    records::{Webhook, WebhookFormat},
};
use maud::{Markup, html};

use super::outcome::Outcome;
use crate::web::{parts, visit::Visit};

/// The page waits this many times for a test's result, since most receivers answer at once.
const LOOKS: usize = 30;
const PAUSE: Duration = Duration::from_millis(100);

fn last_delivery(webhook: &Webhook) -> Markup {
    let time = html! { @if let Some(at) = webhook.last_tried_at { " " (parts::when(at)) } };
    html! {
        @match (&webhook.last_error, webhook.last_tried_at) {
            (Some(error), _) => { span.badge.bad { "failed" } (time) ": " (parts::text(error)) }
            (None, Some(_)) => { span.badge.good { "delivered" } (time) }
            (None, None) => span.quiet { "No delivery is on record." },
        }
    }
}

pub fn panel(visit: &Visit) -> Result<Markup> {
    let all = visit.call(api::ListWebhooks {})?.webhooks;
    Ok(html! {
        (visit.form("/admin/webhooks", "card filters", html! {
            label.grow {
                "URL" input type="url" name="url" required value=(visit.fields.text("url"));
            }
            (parts::select(visit, "format", "Format", None, WebhookFormat::NAMES))
            button.primary { "Add webhook" }
        }))
        @if all.is_empty() {
            (parts::empty(
                "No webhooks",
                "Add one to have this project's disputes sent to a chat channel or a service.",
            ))
        } @else {
            ul.rows {
                @for webhook in &all {
                    li {
                        div.grow {
                            p { (parts::text(&webhook.url)) " " (parts::badge(webhook.format)) }
                            p { (last_delivery(webhook)) }
                            p.meta { (webhook.waiting) " waiting · " (webhook.given_up) " given up" }
                        }
                        (visit.form("/admin/webhooks", "", html! {
                            button name="test" value=(webhook.id) aria-label={ "Send a test to " (webhook.id) } { "Send a test" }
                        }))
                        (visit.form("/admin/webhooks", "", html! {
                            button name="remove" value=(webhook.id)
                                aria-label={ "Remove " (webhook.id) }
                                data-confirm="Remove this webhook?"
                            {
                                "Remove"
                            }
                        }))
                    }
                }
            }
        }
    })
}

fn test(visit: &Visit, id: String) -> Result<Outcome> {
    let before = visit.act(api::TestWebhook { id })?;
    for _ in 0..LOOKS {
        let all = visit.call(api::ListWebhooks {})?.webhooks;
        if let Some(after) = all
            .iter()
            .find(|after| after.id == before.id && after.last_tried_at != before.last_tried_at)
        {
            return Ok(Outcome::Notice(
                html! { p.notice role="status" { "The test: " (last_delivery(after)) } },
            ));
        }
        thread::sleep(PAUSE);
    }
    Ok(Outcome::Notice(
        html! { p.notice role="status" { "The test is on its way. Reload the page to see how it went." } },
    ))
}

pub fn change(visit: &Visit) -> Result<Outcome> {
    let fields = &visit.fields;
    if let Some(id) = fields.get("test") {
        return test(visit, id);
    }
    if let Some(id) = fields.get("remove") {
        visit.call(api::RemoveWebhook { id })?;
        return Ok(Outcome::Done("removed"));
    }
    let added = visit.act(api::AddWebhook {
        url: fields.required("url")?,
        format: fields.choice("format")?,
    })?;
    Ok(Outcome::secret(
        &added.secret,
        &html! { "The receiver can check each message's signature with it. A chat service needs none." },
    ))
}
