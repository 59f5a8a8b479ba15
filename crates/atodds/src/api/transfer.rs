//! Files in, and copies of a project out and back.

use atodds_core::records::{Draft, Origin};
use atodds_engine::{Error, ImportedFile, Result, Transferred, import::Row, views::FileImport};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ClaimInput, Needs, Route, list_reply, operation, request};

request! {
    ImportRow {
        /// File and line, for messages.
        place: String,
        claim: ClaimInput,
        /// Where it stands in an instruction file.
        origin: Option<Origin>,
    }
}

request! {
    /// Everything that an instruction file now holds. One that is gone has no rows.
    ImportFile { path: String, rows: Vec<ImportRow>, }
}

impl ImportRow {
    pub fn all(rows: Vec<Row>) -> Vec<Self> {
        let row = |Row { place, mut draft }| Self {
            place,
            origin: draft.origin.take(),
            claim: draft.into(),
        };
        rows.into_iter().map(row).collect()
    }
}

fn rows(rows: Vec<ImportRow>) -> Result<Vec<Row>> {
    let row = |ImportRow { place, claim, origin }| {
        let draft = Draft { origin, ..claim.into_draft().map_err(|error| error.at(&place))? };
        Ok(Row { place, draft })
    };
    rows.into_iter().map(row).collect()
}

list_reply!(Imported { results: FileImport });

request! {
    /// Check and write any number of rows, and follow the edits of instruction files. All commit together.
    Import {
        rows: Option<Vec<ImportRow>>,
        files: Option<Vec<ImportFile>>,
        /// Vouch for every claim, as a person.
        confirm: Option<bool>,
    }
}
operation!(Import -> Imported, Route::change("/v1/imports", Needs::Writer), |it, session| {
    let file = |file: ImportFile| Ok(ImportedFile { path: file.path, rows: rows(file.rows)? });
    let files = it.files.into_iter().flatten().map(file).collect::<Result<Vec<_>>>()?;
    let plain = rows(it.rows.unwrap_or_default())?;
    Ok(Imported { results: session.import(&plain, &files, it.confirm.unwrap_or_default())? })
});

list_reply!(ImportedPaths { paths: String });

request! {
    /// List the instruction files that claims follow.
    ListImports {}
}
operation!(ListImports -> ImportedPaths, Route::get("/v1/imports"), |_, session| {
    Ok(ImportedPaths { paths: session.imported_paths()?.into_iter().collect() })
});

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Exported {
    /// JSON Lines.
    pub export: String,
    #[serde(flatten)]
    pub counts: Transferred,
}

request! {
    /// Get a copy of the whole project.
    Export {}
}
operation!(Export -> Exported, Route::get("/v1/export").queued(), |_, session| {
    let mut bytes = Vec::new();
    let counts = session.export(&mut bytes)?.map_err(Error::storage)?;
    Ok(Exported { export: String::from_utf8(bytes).map_err(Error::storage)?, counts })
});

pub const RESTORE: &str = "restore an export";

request! {
    /// Load an export, as it was, into an empty project.
    Restore {
        /// JSON Lines.
        export: String,
    }
}
operation!(Restore -> Transferred, Route::change("/v1/restore", Needs::Owner(RESTORE)).large(), |it, session| {
    session.owner(RESTORE)?.restore(&mut it.export.as_bytes())
});
