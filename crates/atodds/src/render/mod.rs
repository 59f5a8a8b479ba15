//! Text for people. Users' words pass through `one_line` or `quoted`, so that they cannot move
//! the cursor, set a colour or start a line of their own.

pub mod audit;
pub mod claim;
pub mod event;
pub mod finding;
pub mod import;
pub mod receipt;
pub mod status;
pub mod style;
pub mod tension;

pub fn more(cursor: Option<&str>) -> String {
    cursor
        .map(|cursor| style::faint(format!("There is more: add --cursor {cursor}")) + "\n")
        .unwrap_or_default()
}

pub fn indent(text: &str) -> String {
    text.lines()
        .map(|line| {
            if line.is_empty() {
                "\n".into()
            } else {
                format!("  {line}\n")
            }
        })
        .collect()
}
