//! `tensions` and `resolve`.

use atodds_core::{records::Tension, scope::Scope};
use atodds_engine::{
    Error, Report, Ruling, Session, Side,
    views::{Done, Effects, Reported, TensionView},
};

use super::{apply, note_skipped, walk};
use crate::{
    app::{App, IfMissing},
    args::{Answer, Resolve, TensionAction},
    input,
    output::{self, Result},
    render::{self, receipt::effects},
};

pub fn show_done(app: &App, done: &Done<TensionView>) -> Result<()> {
    note_skipped(app, &done.effects.skipped_checks);
    app.out.show(done, || render::tension::full(&done.subject) + &effects(&done.effects))
}

pub fn run(app: &App, action: TensionAction) -> Result<()> {
    let if_missing = match action {
        TensionAction::List(_) | TensionAction::Suspects(_) => IfMissing::Empty,
        TensionAction::Create { .. } => IfMissing::Create,
        _ => IfMissing::Fail,
    };
    app.with_session(if_missing, |session| match action {
        TensionAction::List(list) => {
            let page = session.tensions(
                list.status.parse().ok(),
                list.page.limit,
                list.page.cursor.as_deref(),
            )?;
            app.out.show(&page, || render::tension::list(&page, &list.status))
        }
        TensionAction::Show { id } => {
            let tension = session.tension(id)?;
            app.out.show(&tension, || render::tension::full(&tension))
        }
        TensionAction::Suspects(page) => {
            let page = session.suspects(page.limit, page.cursor.as_deref())?;
            app.out.show(&page, || render::tension::suspects(&page))
        }
        TensionAction::Create { a, b, question, impact } => {
            let sides = [a, b].map(|side| side.parse().map_or(Side::Text(side), Side::Id));
            create(app, session, &Report { sides, question, impact })
        }
        TensionAction::Propose { id, answer, relayed } => {
            show_done(app, &session.propose(id, &ruling(answer, None)?, relayed)?)
        }
        TensionAction::Reopen { id, reason } => {
            show_done(app, &session.human("reopen a tension")?.reopen(id, reason.as_deref())?)
        }
        TensionAction::Impact { id, impact } => {
            show_done(app, &session.human("change an impact")?.set_impact(id, impact)?)
        }
        TensionAction::Dismiss { a, b, reason } => {
            show_done(app, &session.human("dismiss a pair")?.dismiss(a, b, &reason)?)
        }
        TensionAction::Delete { id, reason, yes } => {
            let (person, tension) = (session.human("delete a tension")?, session.tension(id)?);
            if !yes && input::is_interactive() {
                output::aside(&render::tension::full(&tension));
            }
            input::confirm_destruction("delete", &id.to_string(), yes)?;
            let done = person.delete_tension(id, &reason)?;
            app.out.show(&done, || format!("Deleted {id}.\n{}", effects(&done.effects)))
        }
    })
}

fn create(app: &App, session: &Session, report: &Report) -> Result<()> {
    let done = session.report(report)?;
    note_skipped(app, &done.effects.skipped_checks);
    app.out.show(&done, || {
        let reported = match &done.subject {
            Reported::Tension(tension) => render::tension::full(tension),
            Reported::Suspect { suspect } => {
                render::tension::suspect(suspect) + "Both claims are confirmed, so an agent's report leaves a suspect for a person to raise.\n"
            }
        };
        reported + &effects(&done.effects)
    })
}

/// What the flags say, on top of the proposal that is being accepted, if one is.
fn ruling(answer: Answer, accepting: Option<&Tension>) -> Result<Ruling> {
    let base = match (accepting, answer.outcome, &answer.reason) {
        (Some(tension), outcome, _) => Ruling::proposed(tension, outcome)?,
        (None, Some(outcome), Some(reason)) => Ruling::new(outcome, reason),
        (None, Some(_), None) => {
            return Err(Error::invalid("a ruling needs a reason").hint("add --reason").into());
        }
        (None, None, _) => {
            return Err(Error::invalid("a ruling needs an outcome and a reason")
                .hint("add --outcome and --reason, or --accept for a proposal")
                .into());
        }
    };
    Ok(Ruling {
        reason: answer.reason.unwrap_or(base.reason),
        pattern: answer.pattern.or(base.pattern),
        text: answer.text.or(base.text),
        ..base
    })
}

pub fn resolve(app: &App, args: Resolve) -> Result<()> {
    app.with_session(IfMissing::Fail, |session| {
        let person = session.human("resolve a tension")?;
        let scope = |paths, when| Some(Scope { paths, when }).filter(|scope| !scope.is_empty());
        let scopes = [scope(args.a_path, args.a_when), scope(args.b_path, args.b_when)];
        let Answer { outcome, reason, pattern, text } = &args.answer;
        let is_bare = !args.accept
            && outcome.is_none()
            && [reason, pattern, text].iter().all(|it| it.is_none())
            && scopes == [None, None];
        if is_bare && !args.apply && input::is_interactive() {
            return walk::run(app, person, args.id);
        }
        let id = args.id.ok_or_else(|| {
            Error::invalid("walking the queue needs a terminal")
                .hint("run `atodds resolve ID --outcome OUTCOME --reason REASON`")
        })?;
        let tension = session.tension(id)?;
        let done = if is_bare && args.apply && tension.record.resolution.is_some() {
            Done { subject: tension, effects: Effects::default() }
        } else {
            let proposed = args.accept.then_some(&tension.record);
            person.resolve(id, &Ruling { scopes, ..ruling(args.answer, proposed)? })?
        };
        let text = render::tension::full(&done.subject) + &effects(&done.effects);
        apply::show(app, session, &done, &text, args.apply)
    })
}
