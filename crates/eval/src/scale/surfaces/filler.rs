//! Fills in the placeholders of a call, as `calls.txt` describes them.

use std::collections::HashMap;

use serde_json::Value;

const QUERY_WORDS: usize = 8;

/// What the call before used and got, in one run.
#[derive(Default)]
struct Earlier {
    ids: Vec<String>,
    reply: String,
}

pub struct Filler<'a> {
    texts: std::iter::Cycle<std::slice::Iter<'a, String>>,
    claim: usize,
    tension: usize,
    url: &'a str,
    round: usize,
    earlier: HashMap<usize, Earlier>,
}

impl<'a> Filler<'a> {
    pub fn new(texts: &'a [String], tensions: usize, url: &'a str) -> Self {
        Self {
            texts: texts.iter().cycle(),
            // The first claims are the sides of tensions.
            claim: 2 * tensions,
            tension: 0,
            url,
            round: 0,
            earlier: HashMap::new(),
        }
    }

    pub fn keep_reply(&mut self, run: usize, reply: String) {
        self.earlier.entry(run).or_default().reply = reply;
    }

    /// Names that the next round makes differ from this one's.
    pub fn end_round(&mut self) {
        self.round += 1;
    }

    /// Every tenth claim is a person's.
    fn next_claim(&mut self, is_persons: bool) -> String {
        self.claim += 1;
        while (self.claim % 10 == 1) != is_persons {
            self.claim += 1;
        }
        format!("c-{}", self.claim)
    }

    /// Every other tension is open.
    fn next_open_tension(&mut self) -> String {
        self.tension += 1;
        format!("t-{}", 2 * self.tension - 1)
    }

    /// The text loses what would need escaping in JSON or in a list of arguments.
    fn next_text(&mut self, most_words: usize) -> String {
        let text = self.texts.next().map_or("", String::as_str);
        let text = text
            .trim_start_matches('-')
            .replace(['"', '\\', '|', ';'], "");
        Vec::from_iter(text.split_whitespace().take(most_words)).join(" ")
    }

    pub fn fill(&mut self, call: &str, run: usize) -> String {
        let earlier = self.earlier.remove(&run).unwrap_or_default();
        let (mut earlier_ids, mut ids) = (earlier.ids.into_iter(), Vec::new());
        let mut filled = String::new();
        for (at, piece) in call.split(['<', '>']).enumerate() {
            let value = match piece {
                _ if at % 2 == 0 => piece.to_owned(),
                "claim" => self.next_claim(false),
                "confirmed" => self.next_claim(true),
                "tension" => self.next_open_tension(),
                "same" => earlier_ids.next().unwrap_or_default(),
                "text" => self.next_text(usize::MAX),
                "query" => self.next_text(QUERY_WORDS),
                "run" => format!("{}{run}", self.round),
                "url" => self.url.to_owned(),
                "packet" => packet_in(&earlier.reply).unwrap_or_default().to_owned(),
                pointer => text_at(&earlier.reply, pointer).unwrap_or_default(),
            };
            if at % 2 == 1 && !["text", "query", "run"].contains(&piece) {
                ids.push(value.clone());
            }
            filled += &value;
        }
        self.earlier.entry(run).or_default().ids = ids;
        filled
    }
}

/// Gives the field as it would stand between quotes in JSON.
fn text_at(reply: &str, pointer: &str) -> Option<String> {
    let reply: Value = serde_json::from_str(reply).ok()?;
    let quoted = reply.pointer(pointer)?.to_string();
    Some(quoted.strip_prefix('"')?.strip_suffix('"')?.to_owned())
}

fn packet_in(reply: &str) -> Option<&str> {
    Some(reply.split_once("Packet ")?.1.split_once(',')?.0)
}
