//! What a form of the admin pages leads to.

use maud::{Markup, html};

pub enum Outcome {
    Done(&'static str),
    /// A secret is shown in the response to the form, so that it is in no URL.
    Notice(Markup),
}

impl Outcome {
    pub fn secret(secret: &str, advice: &Markup) -> Self {
        Self::Notice(html! {
            div.notice.good role="status" {
                p { "Copy this secret now. It is shown only this once." }
                p { code.secret { (secret) } }
                p { (advice) }
            }
        })
    }
}
