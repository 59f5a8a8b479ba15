use atodds_core::{
    Code,
    records::{Draft, Kind},
};

use atodds_scan::import::parse;

const CSV: &str = "text,kind,confidence,load_bearing,tags\n\"Zoë ships, then rests\",decision,0.8,true,\"a, b\"\nTea is free,,,,\n";

fn drafts(name: &str, bytes: impl AsRef<[u8]>) -> Vec<Draft> {
    parse(name, bytes.as_ref(), None)
        .unwrap()
        .rows
        .into_iter()
        .map(|row| row.draft)
        .collect()
}

fn expected() -> Vec<Draft> {
    let tags = vec!["a".into(), "b".into()];
    let first = Draft {
        kind: Some(Kind::Decision),
        confidence: Some(0.8),
        load_bearing: true,
        tags,
        ..Draft::new("Zoë ships, then rests")
    };
    vec![first, Draft::new("Tea is free")]
}

#[test]
fn tables_as_people_save_them_read_like_the_clean_one() {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
    };
    let marked = format!("\u{feff}{CSV}");
    for saved in [
        CSV.into(),
        format!("```csv\n{CSV}Total,,0.8,,\n```\n").into(),
        marked.clone().into(),
        CSV.replace('\n', "\r\n").into(),
        CSV.replace('\n', "\r").into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(CSV, u16::to_le_bytes),
        format!("Team notes, March\n\n{CSV},,,,\n\n").into(),
        "sep=;\nClaim;KIND;Confidence;Load Bearing;Tags\nZoë ships, then rests;Decision;0,8;YES;a, b\nTea is free;N/A\n".into(),
        "Tags\tText\tkind\tconfidence\tloadBearing\na;b\tZoë ships, then rests\tdecision\t80%\t1\n\tTea is free\n".as_bytes().to_vec(),
    ] {
        assert_eq!(drafts("notes.csv", &saved), expected(), "{}", String::from_utf8_lossy(&saved));
    }
}

#[test]
fn json_reads_as_lines_or_as_an_array() {
    let first = r#"{"text": "Zoë ships, then rests", "kind": "decision", "confidence": "0.8", "loadBearing": true, "tags": ["a", "b"]}"#;
    let second = r#"{"text": "Tea is free", "source": null}"#;
    for saved in [
        format!("{first}\n{second}"),
        format!("\u{feff}{first}\r\n\r\n{second}\r\n"),
        format!("[\n{first},\n{second}\n]"),
    ] {
        assert_eq!(drafts("no-ending", saved), expected());
    }
}

#[test]
fn a_list_loses_its_bullets_and_keeps_its_meaning() {
    let list = "# Notes\n\nTea is free\n-5 degrees is too cold\n1. Lock the door\n   when you leave\n\nNever:\n\n* [x] share a badge\n---\n```sh\nls\n```\n## Things to avoid\n- loud calls\n";
    let texts: Vec<String> = drafts("notes.md", list)
        .into_iter()
        .map(|draft| draft.text)
        .collect();
    assert_eq!(
        texts,
        [
            "Tea is free",
            "-5 degrees is too cold",
            "Lock the door when you leave",
            "Never: share a badge",
            "Things to avoid: loud calls"
        ]
    );
}

#[test]
fn what_is_left_out_is_said() {
    let warnings = parse("a.csv", b"My title\ntext,owner\nTea is free,Ada\n", None)
        .unwrap()
        .warnings;
    assert_eq!(
        warnings,
        [
            "a.csv: line 1: skipped a line above the header",
            "a.csv: ignored what is not a field of a claim: \"owner\""
        ]
    );
}

#[test]
fn a_bad_file_is_refused_with_its_line_and_cause() {
    for (name, bytes, cause) in [
        (
            "a.csv",
            &b"title\n\ntext,confidence\n\"two\nlines\",1\n\nb,high\n"[..],
            "line 7: `confidence` must be a number",
        ),
        (
            "a.csv",
            b"text,kind\nok,fact\n,fact\n",
            "line 3: `text` is empty",
        ),
        (
            "a.csv",
            b"text\nWe ship, then rest\n",
            "line 2: the row has 2 cells",
        ),
        (
            "a.csv",
            b"text,kind\n\"open,fact\nb,fact\n",
            "line 2: a quoted cell is not closed",
        ),
        ("a.csv", b"text,Text\na,b\n", "two columns"),
        (
            "a.csv",
            b"Tea is free,fact,memory\nLunch is late,fact,memory\n",
            "header with a `text` column",
        ),
        ("a.csv", b"PK\x03\x04", "workbook"),
        (
            "a.jsonl",
            b"{\"text\": \"a\"}\n{\"text\": \"b\"\n{\"text\": \"c\"}",
            "line 2: not valid JSON",
        ),
        (
            "a.jsonl",
            b"{\"text\": \"a\"}\n\n7\n",
            "line 3: not a JSON object",
        ),
        (
            "a.jsonl",
            b"{\"format\":\"atodds-export\",\"version\":1}",
            "it holds no claims",
        ),
        ("a.txt", b"fine\ncaf\xe9\n", "line 2 is not valid UTF-8"),
        (
            "a.txt",
            b"fine and long enough\nbad\0\n",
            "line 2 holds a NUL",
        ),
        ("a.txt", b"\n \n", "holds no claims"),
    ] {
        let error = parse(name, bytes, None).err().unwrap();
        assert!(
            error.code == Code::InvalidInput && error.message.contains(cause),
            "{error:?}"
        );
    }
}
