//! Keeps a user's text as text in a prompt block and in a terminal.

use std::fmt::Write;

const EXCERPT_CHARS: usize = 60;

/// Characters that hide or reorder text. Joiners are left out, since scripts and emoji need them.
pub fn is_invisible(c: char) -> bool {
    matches!(c, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{61c}' | '\u{2028}'..='\u{202e}'
        | '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}')
}

/// The text on one line, with control and invisible characters spelled out.
pub fn one_line(text: &str) -> String {
    if !text.contains(|c: char| c.is_control() || is_invisible(c)) {
        return text.to_owned();
    }
    let mut line = String::with_capacity(text.len());
    for c in text.replace("\r\n", "\n").chars() {
        match c {
            '\n' => line.push_str("\\n"),
            '\t' => line.push(' '),
            c if c.is_control() || is_invisible(c) => {
                let _ = write!(line, "{}", c.escape_unicode());
            }
            c => line.push(c),
        }
    }
    line
}

/// The text on one line, in double quotes that it cannot close.
pub fn quoted(text: &str) -> String {
    if !text.contains('"') && !text.ends_with('\\') {
        return ["\"", &one_line(text), "\""].concat();
    }
    let mut escaped = String::with_capacity(text.len());
    let mut backslashes = 0;
    for c in text.chars() {
        // Only backslashes before a quote are doubled, so that paths and patterns stay legible.
        if c == '"' {
            escaped.push_str(&"\\".repeat(backslashes + 1));
        }
        backslashes = if c == '\\' { backslashes + 1 } else { 0 };
        escaped.push(c);
    }
    format!("\"{}{}\"", one_line(&escaped), "\\".repeat(backslashes))
}

/// The start of the text, quoted, for a label or an error message.
pub fn excerpt(text: &str) -> String {
    excerpt_of(text, EXCERPT_CHARS)
}

/// At most this many characters from the start of the text, quoted.
pub fn excerpt_of(text: &str, most: usize) -> String {
    let mut start: String = text.chars().take(most).collect();
    if start.len() < text.len() {
        start.push('…');
    }
    quoted(&start)
}
