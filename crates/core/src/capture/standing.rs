//! Recognises a standing claim by the way that it is put.

use super::has;
use crate::limits;

const MOST_BYTES: usize = 300;

pattern!(
    FILLER,
    r"^((and|but|also|so|oh|ok|okay|hey|hi|no|yes|ugh|please|pls|plz|btw|fyi|ps|by the way|heads up|actually|again
    |just so you know|for (future reference|the future|next time|the record|context)|one more thing|one thing
    |(please |just )?(remember|keep in mind|bear in mind|be aware|note) that|keep in mind|remember|reminder|note|important
    |(house|general|team|new|ground) rule|background)[,:!]? +)+"
);
// The speaker says that it is meant to last.
pattern!(
    MARKED,
    r"^(from now on|from here on( out)?|going forward|in (the )?future|as a rule|by convention|per (company|team) policy),? \w
    |\b(from now on|going forward|no exceptions)\W*$"
);
pattern!(ASKED_TO_KEEP, r"^(please,? )?remember( that|:) \w");
pattern!(
    ORDER,
    r"^((you (should|must) )?(always|never)|don'?t ever|do not ever|under no circumstances) [a-z]+ \S
    |^(whenever|every time|each time|any ?time) (you|i ask)\b.*, [a-z]+ \S"
);
pattern!(
    TEAM,
    r"^(we|(my|our|the) team) (always|never|only|no longer) [a-z]+
    |^(we|(my|our|the) team) ((don'?t|do not|doesn'?t|does not) )?(all |mostly |generally )?
    (use|prefer|follow|deploy|ship|release|target|support|require|allow|accept|permit|squash|rebase|version|host|store
    |name|call our|pin|track|enforce|indent|bill|charge|eat)s? \S
    |^we (don'?t|do not) (do|commit|push|merge|mock|log|own|sell|drink) \S
    |^(we|the team)('ve| have| has)? (agreed|decided|standardi[sz]ed|settled) (on|to|that|against) \S
    |^we('ve| have)? (switched|migrated|moved) (to|from|off) \S|^we('re| are) (pinned to|a [\w -]*(team|shop|company|startup))\b"
);
pattern!(
    PROJECT,
    r"^(in|for) (this|our) (repo|repository|project|codebase|team|company),? (we|all|every|always|never|[\w-]+s (live|go|are)) \S
    |^(all|every) (\w+ ){1,5}(must|has to|have to|needs? (a|an)) \S|^([\w`./-]+ ){1,5}(must (never|always)|should never|are (never|always) \w+ed) \S
    |^([\w`./-]+ ){1,6}(is|are) (banned|forbidden|off limits|not (allowed|permitted)|only allowed|reserved for)\b
    |^(our|the team'?s?) (\w+ )?(convention|policy|rule|style|standard|stack|sla|(default|main) branch|backend|frontend) is \S
    |^(our \w+( \w+)?|this (repo|project|codebase)) (uses?|requires?|follows?|runs? on|targets?|(is|are) (written|versioned|hosted|licensed)) \S"
);
pattern!(
    PERSON,
    r"^(i'?m|i am|my \w+ is) (\w+ly )?(an? )?(allergic to|(lactose|gluten)[ -](intolerant|free)|vegan|vegetarian|pescatarian|diabetic
    |c(o)?eliac|dyslexic|autistic|colou?r[ -]?blind|left-handed|deaf|hard of hearing|self-employed|retired|based in)\b
    |^(i'?m|i am) an? ([\w-]+ ){0,3}(developer|engineer|scientist|designer|teacher|nurse|doctor|student|manager|analyst|lawyer
    |writer|researcher|freelancer|accountant|architect|beginner)\b
    |^(i|my \w+) (have|has) (an? )?([\w-]+ ){0,2}(allergy|diabetes|asthma|adhd|dyslexia|disease|epilepsy|arthritis)\b
    |^i (live in|work (as|at|for|nights|remotely)) \S|^i (\w+ly |much )?prefer \S|^i (always|never|only) [a-z]+ \S
    |^i (don'?t|do not|can'?t|cannot) (eat|drink|drive|smoke|watch)\b|^i use [\w.+-]+(,? not \w+| for \w+|\W*$)
    |^call me \w+\W*$|^my (name|pronouns|time ?zone|birthday|native language|favou?rite \w+|dev machine|editor|shell) (is|are) \S"
);
// It holds for the moment, is unsure, is a complaint, or leans on words that are not in it.
pattern!(
    PASSING,
    r"\b(today|tonight|tomorrow|yesterday|right now|for now|at the moment|currently|this (time|once|one|morning|afternoon|week|pr|fix
    |task|ticket|change|session|chat|conversation|story|essay|script|file|function|test|page|case|example|branch|endpoint)|these|those
    |the (first|second|third|last|other|former|latter|previous|old|new|same) (one|option|version|draft|title|idea|approach)s?
    |yet|again|until|so far|lately|line \d+|rows? \d+|above|below|maybe|might|perhaps|probably|would|could|i (think|guess)|not sure|haha+|lol|lmao
    |crash(es|ed)?|hangs?|broken|stuck|wrong|you (suggested|wrote|gave|made|added)|just (wrote|made|added))\b
    |\b(always|never|only) (\w+ly |ever |even )?(mind|get|gets|got|see|saw|seen|seem|hear|heard|receive|forget|forgot|end up|have|had|know|knew
    |said|meant|thought|did|made|went|been|was|were|need|reach|hit|find|found|mess|struggle|lose|understand|say never|\w+[a-df-z]ed|\w+ing)\b
    |\b(do|does|use|prefer|allow|support|call|name|store) (it|that|this|them)\b|\b(prefer|use) the \w+( \w+)?\W*$|^(always|never) (mind|ever\W*$|(the|an?|in|on|to|from|with)\b)|\.\.\.|…"
);
// A clause that starts so is a request or a question of its own.
pattern!(
    REQUEST,
    r"^((so|and|but|now|then) )?(can|could|would|will|should|what|what'?s|whats|how|which|why|where|who|is|are|do (you|i|we)|does|any|got any
    |please|pls|plz|help|give|show|tell|suggest|recommend|fix|add|update|change|make|write|rewrite|redo|convert|replace|remove|swap|find|try
    |let'?s|i need|i want|thanks)\b|^so \w"
);
pattern!(
    CONDITION,
    r"^(if|when|whenever|unless|while|once|for|in|on|at|during|after|before|with|as|since|because)\b"
);

fn without_filler(clause: &str) -> &str {
    let end = FILLER
        .find(clause.as_bytes())
        .map_or(0, |found| found.end());
    clause.get(end..).unwrap_or(clause)
}

/// Each with the mark that ends it.
fn clauses(sentence: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let (mut start, mut in_code) = (0, false);
    for (at, c) in sentence.char_indices() {
        in_code ^= c == '`';
        let end = at + c.len_utf8();
        if matches!(c, ',' | ';' | '—')
            && !in_code
            && sentence
                .get(end..)
                .is_some_and(|rest| rest.starts_with(' '))
        {
            found.extend(sentence.get(start..=end));
            start = end + 1;
        }
    }
    found.extend(sentence.get(start..));
    found
}

fn claim_in(sentence: &str) -> Option<String> {
    if sentence.len() > 2 * MOST_BYTES {
        return None;
    }
    let clauses = clauses(without_filler(sentence));
    for start in 0..clauses.len().min(4) {
        // "I'm on the train, so never run the tests" holds only for as long as its cause does.
        if start > 0 && clauses[start].starts_with("so ") && !has(&MARKED, sentence) {
            break;
        }
        // A clause's first request is part of a lead-in such as "From now on,".
        let own = if start == 0 && (has(&CONDITION, clauses[0]) || has(&MARKED, sentence)) {
            2
        } else {
            1
        };
        let length = clauses[start..]
            .iter()
            .enumerate()
            .position(|(at, it)| at >= own && has(&REQUEST, it));
        let text = clauses[start..length.map_or(clauses.len(), |it| start + it)].concat();
        let text = without_filler(&text).trim_end_matches([' ', ',', ';', '—']);
        if (start == 0 && has(&ASKED_TO_KEEP, sentence))
            || [&MARKED, &ORDER, &TEAM, &PROJECT, &PERSON]
                .iter()
                .any(|it| has(it, text))
        {
            let is_meant = !text.contains('?')
                && !text.ends_with(':')
                && !has(&PASSING, text)
                && text.split_whitespace().count() >= 3;
            return (is_meant && text.len() <= MOST_BYTES).then(|| text.to_owned());
        }
        // What follows a condition does not hold without it.
        if has(&CONDITION, clauses[start]) || has(&PASSING, clauses[start]) {
            break;
        }
    }
    None
}

pub fn holds_standing_claim(sentence: &str) -> bool {
    claim_in(sentence).is_some()
}

/// In the user's words, from sentences that [`super::own_sentences`] gave.
pub fn standing_claims(sentences: &[String]) -> Vec<String> {
    sentences
        .iter()
        .filter_map(|sentence| claim_in(sentence))
        .take(limits::CLAIMS_PER_MESSAGE)
        .collect()
}
