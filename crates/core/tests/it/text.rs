use atodds_core::text::sentences;
use atodds_core::{
    context::estimate_tokens,
    text::{is_function_word, one_line, quoted, terms},
};

#[test]
fn terms_are_stems_and_pieces_of_unspaced_scripts() {
    assert_eq!(
        terms("We're deploying the Services"),
        ["re", "deploy", "servic"]
    );
    assert_eq!(terms("用Redis缓存"), ["用", "redi", "缓", "存", "缓存"]);
    assert!(
        ["a", "don", "not", "yours"]
            .into_iter()
            .all(is_function_word)
    );
}

#[test]
fn sentences_end_at_stops_outside_code_and_abbreviations() {
    let text = "Use `a. b` here, e.g. in v1.2. Then stop!\n好。";
    let found: Vec<String> = sentences(text).iter().map(|span| span.of(text)).collect();
    assert_eq!(
        found,
        ["Use `a. b` here, e.g. in v1.2.", "Then stop!", "好。"]
    );
}

#[test]
fn quoting_cannot_be_broken_out_of() {
    assert_eq!(quoted("a\"b\\\"c\\"), r#""a\"b\\\"c\\""#);
    assert_eq!(
        one_line("a\r\nb\u{1b}[2J\u{202e}\u{85}"),
        r"a\nb\u{1b}[2J\u{202e}\u{85}"
    );
}

#[test]
fn the_token_estimate_is_never_below_real_tokenizers() {
    let corpus = concat!(env!("CARGO_MANIFEST_DIR"), "/../../training/corpus/claims");
    let mut samples: Vec<String> = [
        "rules-go-operator",
        "team-booking-api",
        "personal-retiree",
        "world-people",
    ]
    .map(|name| std::fs::read_to_string(format!("{corpus}/{name}.txt")).unwrap())
    .into();
    samples.extend(
        [
            "订单服务每天凌晨备份数据库，备份保留三十天。",
            "金曜日には本番環境へデプロイしません。",
            "Резервные копии делаем по ночам и храним месяц.",
            "Tuotantoon ei koskaan julkaista perjantaisin iltapäivällä.",
            "हम शुक्रवार को कभी तैनात नहीं करते",
            "3f786850e387550fdab836ed7e6dc881de23001b dGhpcyBpcyBub3QgYSBzZWNyZXQ= 🚀🔥👩‍💻",
        ]
        .map(String::from),
    );
    for tokenizer in [
        tiktoken_rs::cl100k_base().unwrap(),
        tiktoken_rs::o200k_base().unwrap(),
    ] {
        for sample in &samples {
            let (estimate, real) = (
                estimate_tokens(sample),
                tokenizer.encode_ordinary(sample).len(),
            );
            assert!(estimate >= real, "{estimate} < {real} for {sample:.40}");
            assert!(
                !sample.contains('|') || estimate * 10 <= real * 17,
                "{estimate} is far over {real}"
            );
        }
    }
}

#[test]
fn a_task_s_term_is_found_in_every_word_that_has_it_as_its_stem() {
    let words = "Dying skies abilities possibly sensibility relational hoping flies cries Early \
        generously organization agency happiness agreed x86 ＤＥＰＬＯＹＳ café 日本語";
    for word in words.split(' ') {
        let text = format!("one `{word}` — two");
        let found = |task| atodds_core::text::SoughtTerms::of(task).share_in([&text].into_iter());
        assert_eq!(found(word), 1.0, "{word}");
        assert_eq!(found("one hopeless"), 0.5, "{word}");
    }
}

#[test]
fn a_text_is_surely_over_only_a_limit_that_its_line_is_over() {
    use atodds_core::{
        context::{estimate_tokens, is_surely_over},
        text::quoted,
    };
    for piece in [
        "\r\nred",
        "\tred",
        "\nthe",
        " always",
        " `a/b.rs`",
        "日本",
        " Übung",
        "\"",
        " 12345",
    ] {
        let text = format!("use the list:{}", piece.repeat(20));
        let tokens = estimate_tokens(&quoted(&text));
        assert!(!is_surely_over(&text, tokens), "{piece:?}");
    }
    assert!(is_surely_over(&"`a/b.rs` ".repeat(20), 40));
}
