//! Recognises a message that opens by taking back what the user said earlier.

/// A retraction is short, and the rest of a long message is about something else.
const OPENING_CHARS: usize = 200;

pattern!(
    OF_THE_LAST,
    r"^\W*((no|nope|wait|oh|ok|okay|actually|sorry|oops|please)\W+)*
    ((scratch|strike|forget) that|(don'?t|do not) (keep|save|remember|store) (that|it)|i take (it|that) back)
    ( one| rule| please)?\s*($|[,.;!-])"
);
pattern!(
    OF_A_TOPIC,
    r"^\W*((no|nope|wait|oh|ok|okay|actually|sorry|oops|please|and|scratch that)\W+)*
    (forget|scratch|(don'?t|do not) (keep|remember))\s
    ((what i (said|told you)|the rule|my rule) about (?<topic>[^.,;!?]+)|(?<id>c-\d+)\b)"
);

#[derive(Debug, PartialEq)]
pub struct Retraction {
    /// The user's words, and nothing else of their message.
    pub words: String,
    /// What is taken back, in words or as a claim's id. Without it, that is whatever was kept last.
    pub topic: Option<String>,
}

pub fn retraction(message: &str) -> Option<Retraction> {
    let first_line = message.trim_start().lines().next()?.replace('’', "'");
    let opening: String = first_line.chars().take(OPENING_CHARS).collect();
    let found = OF_A_TOPIC
        .captures(opening.as_bytes())
        .or_else(|| OF_THE_LAST.captures(opening.as_bytes()))?;
    let text = |part: regex::bytes::Match| String::from_utf8_lossy(part.as_bytes()).into_owned();
    let words = text(found.get(0)?);
    if crate::secrets::find(&words).is_some() {
        return None;
    }
    Some(Retraction {
        words,
        topic: found.name("topic").or(found.name("id")).map(text),
    })
}
