//! Finds credentials in text before it is stored. Talk about secrets is not a secret.

use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

/// Where a pattern has a group, the group must also look like a real value.
const PATTERNS: [(&str, &str); 17] = [
    ("a private key", r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY"),
    ("an atodds token", r"atodds_[0-9a-f]{32}"),
    ("an AWS access key", r"\b(?:AKIA|ASIA)[0-9A-Z]{16}"),
    ("a GitHub token", r"gh[pousr]_[A-Za-z0-9]{20}|github_pat_\w{20}"),
    ("a GitLab token", r"glpat-[\w-]{20}"),
    ("a Slack token", r"xox[abeprs]-[0-9][\w-]{9}|xapp-[0-9]-[\w-]{9}"),
    ("a webhook URL", r"hooks\.slack\.com/services/\w+/\w+/\w{16}|/api/webhooks/\d+/[\w-]{40}"),
    ("a Stripe key", r"\b[sr]k_(?:live|test)_[A-Za-z0-9]{16}|\bwhsec_[A-Za-z0-9+/]{24}"),
    ("a Google key", r"AIza[\w-]{35}|\bya29\.[\w-]{30}"),
    ("a registry token", r"\b(?:npm|hf)_[A-Za-z0-9]{30}|\bpypi-AgE[\w-]{30}|\bdop_v1_[0-9a-f]{40}"),
    ("a SendGrid key", r"\bSG\.[\w-]{16,}\.[\w-]{16}"),
    ("a JSON web token", r"\beyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8}"),
    ("an API key", r"\bsk-(?:ant-|proj-)[\w-]{20}|\bsk-[A-Za-z0-9]{20}"),
    ("an API key", r"\bsk-([\w-]{20,})"),
    ("a password in a URL", r"://[^\s/:@]*:([^\s/@]+)@"),
    ("a credential in a header", r"(?i)\b(?:bearer|authorization: *basic) +([\w.+/=~-]{16,})"),
    (
        "a password or key",
        r#"(?i)(?:password|passwd|passphrase|secret|token|(?:api|access|secret|private|account)[ _-]?key)\b["']?(?: +(?:for|of|to|on)(?: +[\w-]+){1,3})? *(?:[:=]|\bis\b:?) *["'`]?([^\s"'`]{8,})"#,
    ),
];

static COMPILED: LazyLock<Vec<(&str, Regex)>> = LazyLock::new(|| {
    #[expect(clippy::expect_used, reason = "the patterns are constants, and tests compile them")]
    let compile =
        |pattern| RegexBuilder::new(pattern).unicode(false).build().expect("a valid pattern");
    PATTERNS.iter().map(|&(name, pattern)| (name, compile(pattern))).collect()
});

/// The sort of secret that `text` holds, never the secret itself.
pub fn find(text: &str) -> Option<&'static str> {
    let found = COMPILED.iter().find(|(_, pattern)| {
        pattern.captures_iter(text.as_bytes()).any(|found| {
            let Some(value) = found.get(1) else { return true };
            let value = String::from_utf8_lossy(value.as_bytes());
            let in_url = found.get(0).is_some_and(|all| all.as_bytes().starts_with(b"://"));
            !is_placeholder(&value) && (in_url || looks_random(&value))
        })
    });
    found.map(|(name, _)| *name)
}

fn is_placeholder(value: &str) -> bool {
    let lower = value.to_lowercase();
    value.starts_with(['$', '<', '{', '%', '*', '[', '/', '~'])
        || value.contains("://")
        || ["xxxx", "...", "example", "your", "changeme", "redacted"]
            .iter()
            .any(|it| lower.contains(it))
        || ["pass", "password", "secret", "pwd", "postgres", "token"].contains(&lower.as_str())
}

/// Letters and digits run together, as in no word, variable name or `AES-256`.
fn looks_random(value: &str) -> bool {
    let value = value.trim_end_matches(['.', ',', ';', ')']);
    let mixed = |part: &str| {
        let has = |test: fn(&char) -> bool| part.chars().any(|c| test(&c));
        let case_changes = part
            .as_bytes()
            .windows(2)
            .filter(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
        (part.len() >= 7 && has(char::is_ascii_digit) && has(char::is_ascii_alphabetic))
            || (part.len() >= 16 && case_changes.count() * 5 >= part.len())
    };
    value.split(['-', '_', '/', '.']).any(mixed)
}
