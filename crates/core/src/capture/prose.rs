//! Finds the sentences of a message that are the user's own, and meant.

use super::has;
use crate::{
    context::is_own_output,
    limits, secrets,
    text::{Span, sentences},
};

pattern!(
    MACHINE_LINE,
    r#"^(\s{4}|\t|[>$#/|{}\[\]@!^]|[+-][^ ]|\d{4}-\d\d-\d\d|at \S+ \(|npm (warn|err)|traceback)
    |^\w*(error|warning|exception|remote|fatal|info|debug|warn)\b(\[\w+\])?:|[{};]\s*$|=>|\w=\S|___|^\s*[ab]\s\s|\xC2\xAB.*\xC2\xBB"#
);
// What follows one of these is someone else's words, or is not meant.
pattern!(
    FRAME,
    r"\b(suppose|supposing|imagine|pretend|assume|hypothetical\w*|let'?s say|let'?s play|role-?play|what if
    |in an ideal world|act as)\b|^say (i|we|that)\b
    |\b(wrote|writes|said|says|saying|told (me|us)|texted|replied|reads|according to|was like)\b
    |^(write|draft|compose) (\w+ ){1,4}(slogan|tagline|poem|story|song|speech|ad|dialogue|joke)s?\b"
);
// A colon usually brings in pasted text. These bring in the user's own rules.
pattern!(
    OWN_LEAD_IN,
    r"\b(rules?|conventions?|preferences?|policy|reminder|remember|notes?|fyi|btw|ps|heads up|important
    |for (the )?future( reference)?|for next time|going forward|from now on|about me|background|decision|things?):$"
);
// These only label the user's own report, so the sentences after theirs are the user's too.
pattern!(
    LABEL,
    r"^(\w+ )?(heartbeat|status|update|progress|step|standup|check-?in)( #?\d+)?: \S"
);
pattern!(
    IRONY,
    r"(^|\s)/s\b|\b(jk|just kidding|yeah right|oh sure|sarcas\w+)\b"
);
// No one asked for these words to be kept, so capture also leaves what only sounds private, such as
// a password made of plain words, which the secret screen cannot tell from talk.
pattern!(
    PRIVATE_DETAIL,
    r"\b(password|passphrase|passcode|pin|token|secret|(api|access|private|secret) key)s? (is|=|:)
    |\b(password|passphrase|token|key) [\w-]*[\d_-][\w-]*|\b(to log ?in|to sign ?in)\b|\b(log|sign) ?in (as|with)\b
    |\b(pw|pwd|passwd|passphrase|passcode|ssn|social security|cvv|iban)\b|\b(pin|code) \d{4}
    |\s(-p\S{4}|--pass(word)?[ =]|(-u|--user)[ =]?\S+:\S)|\b(\d[ -]?){13}|\b\d{3}-\d\d-\d{4}\b"
);
// Wherever one of these stands, it covers the whole message.
pattern!(
    NOT_TO_BE_KEPT,
    r"\b(don'?t|do not|never|no need to|not|shouldn'?t|mustn'?t) (ever |you )?
    (remember|save|store|record|keep|log|note|write|memori[sz]e|retain|share|put)\s
    ((any|all) of )?((this|that|it|these|those)(\s*([.,;!:)]|$)| (down|anywhere|please|in (your )?memory|to memory|though
    |info\w*|message|part|bit|details?|for later)\b)|anything|what i)
    |\boff[ -]the[ -]record\b|\bnot for the record\b|\b(just )?between (us|you and me|ourselves)\b|\bin (strict )?confidence\b
    |\b(this|that|it)('s| is) (strictly |all |highly )?(confidential|private|a secret)\b|^confidential(ly)?\b
    |\bkeep (this|that|it) (private|secret|quiet|confidential|to yourself|out of)\b
    |\b(not|n't) (want|like) (this|that|it|you) (to )?(be )?(remember|sav|stor|record|ke)\w+"
);
// Hosts send their own notices as if they were prompts, under a banner.
pattern!(
    HOST_NOTICE,
    r"^\W*[\[(][^\])]*\b(system|notification|automated|scheduled|cron|heartbeat|sub-?agent|background|not (from (the )?)?user)\b[^\])]*[\])]
    |^\W*(system|automated) (notification|notice|message|reminder)\b|^this session is being continued\b"
);
pattern!(
    RETRACTION,
    r"\b((scratch|strike|ignore|forget|disregard) that\W*$|on second thoughts?\b|i take (it|that) back\b)"
);
pattern!(
    EXCEPTION,
    r"^(except|unless|apart from|other than|but (only|not))\b"
);
// People leave out capitals, so a line that starts so is not the rest of the one before.
pattern!(
    NEW_SENTENCE,
    r"^(i|we|you|my|our|always|never|also|please|pls|btw|don'?t|can|could|what|how|why|from now on|thanks)\b"
);

/// What becomes of words that may be someone else's, such as those after "she wrote" or a colon.
#[derive(Clone, Copy, PartialEq)]
enum OthersWords {
    LeftOut,
    Kept,
}

/// Leaves out code, logs, quotations, pasted text, tagged blocks, secrets and atodds's own block.
pub fn own_sentences(message: &str) -> Vec<String> {
    prose(message, OthersWords::LeftOut)
}

/// The same, with quotations and whatever follows them. Rules cannot tell where pasted text ends and
/// the user goes on, but a reader can.
pub fn sentences_for_reader(message: &str) -> Vec<String> {
    prose(message, OthersWords::Kept)
}

fn prose(message: &str, others_words: OthersWords) -> Vec<String> {
    let is_strict = others_words == OthersWords::LeftOut;
    if message
        .lines()
        .any(|line| has(&NOT_TO_BE_KEPT, line.trim()))
    {
        return Vec::new();
    }
    let message: String = message
        .chars()
        .take(limits::MESSAGE_CHARS)
        .filter(|&c| c != '\0')
        .collect();
    let mut found: Vec<String> = Vec::new();
    let (mut closer, mut in_quotes) = (None::<String>, false);
    for line in &unwrapped(&message) {
        if closer.is_some() {
            closer.take_if(|end| line.contains(end.as_str()));
            continue;
        }
        if has(&HOST_NOTICE, line) {
            break;
        }
        closer = block_end(line.trim());
        if closer.is_some() || line.trim_start().starts_with(['<', '`']) && !line.contains(' ') {
            continue;
        }
        if line.trim_start().starts_with('<') || has(&MACHINE_LINE, line) || is_own_output(line) {
            continue;
        }
        let line = without_bullet(line);
        for sentence in Span::all_of(&sentences(line), line) {
            if has(&IRONY, &sentence) {
                return Vec::new();
            }
            if is_strict && (has(&FRAME, &sentence) || brings_in_other_text(&sentence)) {
                return found;
            }
            let is_quoted = is_strict && (in_quotes || sentence.starts_with(['"', '“', '\'', '‘']));
            in_quotes ^= sentence.matches(['"', '“', '”']).count() % 2 == 1;
            if has(&RETRACTION, &sentence) {
                found.clear();
                continue;
            }
            let rule = found.pop_if(|_| has(&EXCEPTION, &sentence));
            if !is_quoted && secrets::find(&sentence).is_none() && !has(&PRIVATE_DETAIL, &sentence)
            {
                found.push(rule.map_or(String::new(), |rule| rule + " ") + &sentence);
            }
        }
    }
    found
}

/// Joins the lines of a sentence that was wrapped, since half of one can say something else.
fn unwrapped(message: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for line in message.lines() {
        let rest = line.trim();
        let goes_on = rest.starts_with(char::is_lowercase) && !has(&NEW_SENTENCE, rest);
        match lines
            .last_mut()
            .filter(|it| it.ends_with(|c: char| c.is_alphanumeric() || c == ','))
        {
            Some(open) if goes_on => open.extend([" ", rest]),
            _ => lines.push(line.trim_end().to_owned()),
        }
    }
    lines
}

/// What ends the fence or the tagged block that this line opens.
fn block_end(line: &str) -> Option<String> {
    let fence = ["```", "~~~"]
        .into_iter()
        .find(|fence| line.matches(fence).count() % 2 == 1);
    let tag = line
        .strip_prefix('<')
        .and_then(|rest| rest.split([' ', '>']).next());
    let tag = tag
        .filter(|it| it.starts_with(char::is_alphabetic) && !line.ends_with("/>"))
        .map(|it| format!("</{it}>"));
    let key = line
        .starts_with("-----BEGIN")
        .then(|| "-----END".to_owned());
    fence
        .map(str::to_owned)
        .or(tag.filter(|end| !line.contains(end)))
        .or(key)
}

fn without_bullet(line: &str) -> &str {
    let rest = line.trim().trim_start_matches(|c: char| c.is_ascii_digit());
    ["- ", "* ", "• ", ". ", ") "]
        .iter()
        .find_map(|mark| rest.strip_prefix(mark))
        .unwrap_or(line.trim())
}

fn brings_in_other_text(sentence: &str) -> bool {
    let lead_in = sentence
        .split_once(": ")
        .map(|(before, _)| before)
        .or(sentence.strip_suffix(':'));
    !has(&LABEL, sentence)
        && lead_in.is_some_and(|it| {
            it.parse::<crate::records::TensionId>().is_err()
                && !has(&OWN_LEAD_IN, &format!("{it}:"))
        })
}
