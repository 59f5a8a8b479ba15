//! Our own parsers, and pieces of input for each. The fuzz test and the `parsers` benchmark share them.

use std::hint::black_box;

use atodds_core::{capture, limits, secrets};
use atodds_detect::{
    Detector,
    remainder::{self, Loss},
    rules::{self, Reading},
};
use atodds_scan::{Document, Loading, import, rulebook::Rulebook};
use atodds_testing::SeededRandom;

pub struct Parser {
    pub name: &'static str,
    /// The size of input at which the benchmark times it.
    pub bytes: usize,
    /// The pieces from which input is built, separated by `¦`.
    pieces: &'static str,
    pub run: fn(&str),
}

const ANYWHERE: &str = " ¦ ¦\n¦\r\n¦\t¦.¦. ¦, ¦:¦;¦-¦(¦)¦`¦\"¦'¦’¦“¦\\¦/¦é¦e\u{301}¦İ¦ß¦ﬃ¦日本。¦❌ ¦\u{202e}¦\u{feff}¦\u{a0}¦\0¦a¦The ";
const AMOUNTS: &str = "0¦7¦1,000¦99999999999999999999¦1e308¦0.0000001¦-¦+¦%¦$¦€¦½¦٣¦v1.2¦.3¦2024-02-30¦25:61¦pm¦ ms¦ GB¦ days¦ per \
    ¦ to ¦at most ¦no more than ¦between ¦ and ¦twenty ¦million ¦half ¦May ¦31st¦limit is ¦not ¦never ¦no longer ";
const CONDITIONS: &str = "When ¦if ¦unless ¦except ¦in production¦on Fridays¦ or ¦ and ¦not ¦above 80%¦below 5¦the load is \
    ¦then ¦skip ¦without ¦always run ¦tests ¦is mandatory¦for ¦only ";
const NOTES: &str = "\n- ¦\n# ¦\n1. ¦**¦Label: ¦ — ¦The limit is 7¦, needs ¦ and I ¦ and has ¦; ¦It ¦Except ¦Never:\n¦\u{200b}¦金曜日¦（";
const MARKDOWN: &str = "\n\n¦- ¦  - ¦1. ¦# ¦> ¦|¦|--|\n¦```bash\n¦```text\n¦```¦**¦_¦~~¦<example>¦</example>¦<!--¦-->¦---\n¦paths: [¦paths: ¦{a,¦}¦[a](¦[\
    ¦@a.md ¦Never:¦Use it now. ¦never use ¦ or ¦instead of ¦git push \\\n¦# Bad\n¦&amp;¦It must ¦overrides ";
const ROWS: &str = "text¦,text\n¦key;¦priority¦tags¦,¦\"\"¦{\"text\":\"a\"}\n¦{\"text\":¦{\"scope\":¦[¦]¦}¦\\ud800¦1e999¦null¦true¦- ¦1. ¦sep=;\n";
const CHAT: &str = "From now on ¦We never ¦always ¦use npm¦Remember that ¦I prefer ¦?¦!¦> ¦```¦<a>¦</a>¦- ¦t-1 ¦is right¦no, ¦Except it. ¦because \
    ¦password=¦sk-¦AKIA¦-----BEGIN ¦://¦@¦eyJ";

pub const PARSERS: [Parser; 8] = [
    Parser {
        name: "facts",
        bytes: limits::CLAIM_CHARS,
        pieces: NOTES,
        run: note,
    },
    Parser {
        name: "quantities",
        bytes: limits::CLAIM_CHARS,
        pieces: AMOUNTS,
        run: compare,
    },
    Parser {
        name: "conditions",
        bytes: limits::CLAIM_CHARS,
        pieces: CONDITIONS,
        run: conditions,
    },
    Parser {
        name: "directives",
        bytes: 1 << 17,
        pieces: MARKDOWN,
        run: directives,
    },
    Parser {
        name: "import of a table",
        bytes: 1 << 17,
        pieces: ROWS,
        run: |text| rows("a.csv", text),
    },
    Parser {
        name: "import of JSON Lines",
        bytes: 1 << 17,
        pieces: ROWS,
        run: |text| rows("a.jsonl", text),
    },
    Parser {
        name: "import of a list",
        bytes: 1 << 17,
        pieces: ROWS,
        run: |text| rows("a.txt", text),
    },
    Parser {
        name: "capture",
        bytes: limits::MESSAGE_CHARS,
        pieces: CHAT,
        run: message,
    },
];

impl Parser {
    /// Joins from one to `most` random pieces.
    pub fn input(&self, random: &mut SeededRandom, most: usize) -> String {
        let pieces = [self.pieces, ANYWHERE].map(|all| all.split('¦').collect::<Vec<_>>());
        let piece = |random: &mut SeededRandom| {
            let sort = usize::from(random.below(3) == 0);
            random.pick(&pieces[sort])
        };
        (0..=random.below(most)).map(|_| piece(random)).collect()
    }
}

fn compare(text: &str) {
    let (a, b) = (
        Reading::new(text),
        Reading::new(&text.replacen('7', "8 s", 1)),
    );
    black_box((
        rules::compare(&a, &b),
        rules::align_units(&a, &b),
        rules::differing_spans(&a, &b),
    ));
}

fn note(text: &str) {
    let other = text.replacen('7', "8 s", 1);
    let evidence = Detector::with_models(None, None)
        .compare(text, &other)
        .comparison
        .evidence;
    let loss = Loss {
        fact: evidence.and_then(|evidence| evidence.fact_a),
        winner: &other,
    };
    black_box(remainder::of(text, &[loss]));
}

fn conditions(text: &str) {
    let other = text.replacen("80", "60", 1);
    black_box(rules::split_condition(text).map(|split| split.effect.of(text)));
    black_box((
        rules::meeting(text, &other),
        rules::Duties::of(text).clash(&rules::Duties::of(&other)),
    ));
}

fn directives(text: &str) {
    let loading =
        Loading::of(".claude/rules/a.md", text).unwrap_or_else(|| Loading::everywhere(""));
    let documents = [Document::markdown("a.md", text.to_owned(), loading)];
    black_box(
        Rulebook::new(&documents, &Detector::with_models(None, None))
            .rules
            .len(),
    );
}

fn rows(name: &str, text: &str) {
    black_box(import::parse(name, text.as_bytes(), None).is_ok());
    black_box(import::parse(name, format!("text,tags\n{text}").as_bytes(), None).is_ok());
}

fn message(text: &str) {
    black_box((
        capture::standing_claims(&capture::own_sentences(text)),
        secrets::find(text),
    ));
}

#[cfg(test)]
mod tests {
    use std::panic::catch_unwind;

    use super::*;

    /// `ATODDS_TEST_INPUTS` sets how many inputs each parser gets.
    #[test]
    fn no_input_makes_a_parser_panic() {
        let count =
            std::env::var("ATODDS_TEST_INPUTS").map_or(1_500, |count| count.parse().unwrap());
        for parser in &PARSERS {
            let mut random = SeededRandom(1);
            for _ in 0..count {
                let input = parser.input(&mut random, 30);
                assert!(
                    catch_unwind(|| (parser.run)(&input)).is_ok(),
                    "{}: {input:?}",
                    parser.name
                );
            }
            // Long runs of one piece nest deeply, and make large numbers.
            for _ in 0..count / 500 {
                let unit = parser.input(&mut random, 2);
                let input = unit.repeat(parser.bytes / unit.len());
                assert!(
                    catch_unwind(|| (parser.run)(&input)).is_ok(),
                    "{}: {unit:?} repeated",
                    parser.name
                );
            }
        }
    }
}
