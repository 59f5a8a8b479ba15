//! Importing files, and exporting and restoring a project.

use atodds_core::{
    Error, Result, limits,
    records::{ImportedFile, Origin, Row},
};
use atodds_engine::{
    Session,
    views::{FileImport, Transferred},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::ClaimInput;
use crate::{
    operation::Operation,
    route::{Needs, Route},
};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ImportRow {
    /// File and line, for messages.
    pub place: String,
    pub claim: ClaimInput,
    /// Where it stands in an instruction file.
    pub origin: Option<Origin>,
}

/// Everything that an instruction file now holds. One that is gone has no rows.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ImportFile {
    pub path: String,
    pub rows: Vec<ImportRow>,
}

impl From<ImportedFile> for ImportFile {
    fn from(ImportedFile { path, rows }: ImportedFile) -> Self {
        let rows = ImportRow::with_sources(rows);
        Self { path, rows }
    }
}

impl ImportRow {
    /// A row that names no source gets its place as one.
    pub fn with_sources(mut rows: Vec<Row>) -> Vec<Self> {
        for Row { place, draft } in &mut rows {
            // A very long path keeps its end, which says the most.
            let excess = place.chars().count().saturating_sub(limits::LINE_CHARS);
            draft
                .source
                .get_or_insert_with(|| place.chars().skip(excess).collect());
        }
        Self::all(rows)
    }

    pub fn all(rows: Vec<Row>) -> Vec<Self> {
        let row = |Row { place, mut draft }| Self {
            place,
            origin: draft.origin.take(),
            claim: draft.into(),
        };
        rows.into_iter().map(row).collect()
    }
}

fn rows(given: Vec<ImportRow>) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for row in given {
        let mut draft = row
            .claim
            .into_draft()
            .map_err(|error| error.at(&row.place))?;
        draft.origin = row.origin;
        rows.push(Row {
            place: row.place,
            draft,
        });
    }
    Ok(rows)
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Imported {
    pub results: Vec<FileImport>,
}

/// Check and write any number of rows, and follow the edits of instruction files. All commit together.
#[derive(Serialize, Deserialize, JsonSchema, Default)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Import {
    pub rows: Option<Vec<ImportRow>>,
    pub files: Option<Vec<ImportFile>>,
    /// Vouch for every claim, as a person.
    pub confirm: Option<bool>,
    /// The files are one checkout's, as a hook found them. No claim ends, a line that cannot be stored is
    /// passed over, and new lines count only for callers whose checkout has them.
    pub follow: Option<bool>,
}

impl Operation for Import {
    type Reply = Imported;
    const ROUTE: Route = Route::change("/v1/imports", Needs::Writer);

    fn run(self, session: &Session) -> Result<Self::Reply> {
        let file = |file: ImportFile| {
            Ok(ImportedFile {
                path: file.path,
                rows: rows(file.rows)?,
            })
        };
        let files = self
            .files
            .into_iter()
            .flatten()
            .map(file)
            .collect::<Result<Vec<_>>>()?;
        let plain = rows(self.rows.unwrap_or_default())?;
        let confirm = self.confirm.unwrap_or_default();
        let results = if self.follow != Some(true) {
            session.import(&plain, &files, confirm)?
        } else if plain.is_empty() && !confirm {
            session.follow(&files)?
        } else {
            return Err(Error::invalid(
                "`follow` goes with neither `rows` nor `confirm`",
            ));
        };
        Ok(Imported { results })
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ImportedPaths {
    pub paths: Vec<String>,
}

/// List the instruction files that claims follow.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ListImports {}

impl Operation for ListImports {
    type Reply = ImportedPaths;
    const ROUTE: Route = Route::get("/v1/imports");

    fn run(self, session: &Session) -> Result<Self::Reply> {
        Ok(ImportedPaths {
            paths: session.imported_paths()?.into_iter().collect(),
        })
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Exported {
    /// JSON Lines.
    pub export: String,
    #[serde(flatten)]
    pub counts: Transferred,
}

/// Get a copy of the whole project.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Export {}

impl Operation for Export {
    type Reply = Exported;
    const ROUTE: Route = Route::get("/v1/export").queued();

    fn run(self, session: &Session) -> Result<Self::Reply> {
        let mut bytes = Vec::new();
        let counts = session.export(&mut bytes)?.map_err(Error::internal)?;
        Ok(Exported {
            export: String::from_utf8(bytes).map_err(Error::internal)?,
            counts,
        })
    }
}

pub const RESTORE: &str = "restore an export";

/// Load an export, as it was, into an empty project.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Restore {
    /// JSON Lines.
    pub export: String,
}

impl Operation for Restore {
    type Reply = Transferred;
    const ROUTE: Route = Route::change("/v1/restore", Needs::Owner(RESTORE)).large();

    fn run(self, session: &Session) -> Result<Self::Reply> {
        session.owner(RESTORE)?.restore(&mut self.export.as_bytes())
    }
}
