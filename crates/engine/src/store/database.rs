//! The little that differs between the databases when a statement runs.
//!
//! Statements number their parameters `?1`, `?2`, test a list with `= ANY(?n)`, and may call
//! `inner_product` on vectors. Every number is a 64-bit integer, and so is every truth value.

use std::time::Duration;

use atodds_core::{
    Error, Result,
    records::{ClaimId, TensionId, Timestamp},
};

use super::{error::DatabaseResult, waiting::LONGEST_WAIT};

pub trait Database: Send + Sync {
    fn begin(&self, project: &str, access: Access) -> DatabaseResult<Box<dyn Transaction + '_>>;
    fn erase_remnants(&self) -> DatabaseResult<()>;
    fn damage(&self) -> DatabaseResult<Vec<String>>;
}

pub type EachRow<'a> = &'a mut dyn FnMut(&dyn Row) -> Result<()>;

/// A connection inside a transaction, which is rolled back if this is dropped.
pub trait Transaction {
    fn query(&self, sql: &str, params: &[Param], each: EachRow) -> DatabaseResult<()>;
    /// Returns the expression that selects the column `vector` for [`Row::vector`].
    fn vector_column(&self) -> &'static str;
    fn allow(&self, exemption: &Exemption) -> DatabaseResult<()>;
    fn commit(self: Box<Self>) -> DatabaseResult<()>;
}

/// What the database's guards let pass for the rest of a transaction.
#[derive(Clone)]
pub enum Exemption {
    /// A person erases the whole project.
    Erasure,
    /// Claims are held and disputed with the powers of the writes that are being checked again.
    Rechecks,
    /// The writer retires the claims that it relayed from this conversation.
    TakingBack(String),
}

pub trait Row {
    fn optional_int(&self, column: usize) -> Result<Option<i64>>;
    fn real(&self, column: usize) -> Result<f64>;
    /// Returns the bytes of a text or a blob.
    fn optional_bytes(&self, column: usize) -> Result<Option<&[u8]>>;
    fn vector(&self, column: usize) -> Result<Vec<f32>>;

    fn int(&self, column: usize) -> Result<i64> {
        Ok(self.optional_int(column)?.unwrap_or_default())
    }

    fn bytes(&self, column: usize) -> Result<&[u8]> {
        self.optional_bytes(column)?
            .ok_or_else(|| Error::storage("the store holds a null in place of a text"))
    }

    fn id(&self, column: usize) -> Result<u32> {
        Ok(self.int(column)? as u32)
    }

    fn text(&self, column: usize) -> Result<String> {
        Ok(String::from_utf8_lossy(self.bytes(column)?).into_owned())
    }
}

#[derive(Clone)]
pub enum Param<'a> {
    Int(Option<i64>),
    Text(&'a str),
    Bytes(Option<&'a [u8]>),
    Ints(Vec<i64>),
    Vector(&'a [f32]),
}

macro_rules! as_int {
    ($($type:ty: $convert:expr,)+) => {$(
        impl From<$type> for Param<'_> {
            fn from(value: $type) -> Self {
                Some(value).into()
            }
        }

        impl From<Option<$type>> for Param<'_> {
            fn from(value: Option<$type>) -> Self {
                Self::Int(value.map($convert))
            }
        }
    )+};
}

as_int! {
    i64: |number| number,
    u32: i64::from,
    bool: i64::from,
    usize: |size| i64::try_from(size).unwrap_or(i64::MAX),
    ClaimId: |id| id.0.into(),
    TensionId: |id| id.0.into(),
    Timestamp: Timestamp::as_millisecond,
}

impl<'a> From<&'a str> for Param<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text)
    }
}

impl<'a> From<&'a String> for Param<'a> {
    fn from(text: &'a String) -> Self {
        Self::Text(text)
    }
}

impl From<&[ClaimId]> for Param<'_> {
    fn from(ids: &[ClaimId]) -> Self {
        Self::Ints(ids.iter().map(|id| id.0.into()).collect())
    }
}

#[derive(Clone, Copy)]
pub enum Access<'a> {
    /// Reads a consistent snapshot.
    Read,
    /// Excludes the project's other writers. The database checks what this actor may change.
    Write {
        actor: &'a str,
        longest_wait: Duration,
    },
    /// Writes indexes and use counts. It fails if another writer is busy, and a power cut may undo it.
    Upkeep,
}

impl<'a> Access<'a> {
    pub const fn write(actor: &'a str) -> Self {
        Self::Write {
            actor,
            longest_wait: LONGEST_WAIT,
        }
    }
}

/// Refuses a schema that a later version made.
pub fn check_version(version: usize, newest: usize) -> Result<usize> {
    if version > newest {
        let message = format!(
            "the store is from a newer atodds: its schema is {version}, and this one knows up to {newest}"
        );
        return Err(Error::storage(message).hint("upgrade atodds; the store was left untouched"));
    }
    Ok(version)
}
