//! Random input for the parsers, and endless input for the commands.
//! `ATODDS_TEST_INPUTS` sets how many inputs each parser gets.

use std::{fs::File, panic::catch_unwind};

use atodds_testing::Dice;

use crate::{parsers::PARSERS, sandbox::*};

#[test]
fn no_input_makes_a_parser_panic() {
    let count = std::env::var("ATODDS_TEST_INPUTS").map_or(1_500, |count| count.parse().unwrap());
    for parser in &PARSERS {
        let mut dice = Dice(1);
        for _ in 0..count {
            let input = parser.input(&mut dice, 30);
            assert!(catch_unwind(|| (parser.run)(&input)).is_ok(), "{}: {input:?}", parser.name);
        }
        // Long runs of one piece nest deeply, and make large numbers.
        for _ in 0..count / 500 {
            let unit = parser.input(&mut dice, 2);
            let input = unit.repeat(parser.bytes / unit.len());
            assert!(
                catch_unwind(|| (parser.run)(&input)).is_ok(),
                "{}: {unit:?} repeated",
                parser.name
            );
        }
    }
}

#[test]
fn endless_input_is_refused_within_a_memory_cap() {
    let sandbox = Sandbox::new();
    let token = sandbox.init();
    File::create(sandbox.path("AGENTS.md")).unwrap().set_len(8 << 30).unwrap();
    for (command, cause) in [
        ("remember --stdin", "limit of 64 MiB"),
        ("import -", "limit of 64 MiB"),
        ("check --stdin", "limit of 4 MiB"),
        ("compare --stdin", "limit of 4 MiB"),
        ("import /dev/zero", "limit of 4 MiB"),
        ("scan", "4 MiB"),
        ("restore --project new /dev/stdin", "not an atodds export"),
        ("login http://127.0.0.1:1", "limit"),
        ("hook", "limit"),
        ("mcp", "limit"),
    ] {
        let script = format!("ulimit -d 500000; tr '\\0' a </dev/zero | \"$0\" {command}");
        let run = sandbox.program("sh", &["-c", &script, env!("CARGO_BIN_EXE_atodds")]);
        let ran = if command.starts_with("restore") { run.token(&token) } else { run }.run();
        assert!(
            ran.code <= 2 && (ran.err + &ran.out).contains(cause),
            "{command}: exit {}",
            ran.code
        );
    }
    assert_eq!(sandbox.counts()["claims"]["active"], 0);
}
