//! Claims on their way in from a file.

use super::Draft;

#[derive(Debug, Clone, PartialEq)]
pub struct Row {
    /// File and line.
    pub place: String,
    pub draft: Draft,
}

/// Everything that a file now holds. One that is gone has no rows.
#[derive(Clone)]
pub struct ImportedFile {
    pub path: String,
    pub rows: Vec<Row>,
}
