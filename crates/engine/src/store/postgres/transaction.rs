//! Runs the shared SQL on PostgreSQL.

use std::{cell::RefCell, error::Error as StdError};

use atodds_core::{Error, Result};
use postgres::{
    Client,
    types::{FromSql, ToSql, Type},
};

use super::sql::literal;
use crate::store::{
    database::{EachRow, Exemption, Param, Row, Transaction},
    error::DatabaseResult,
    pool::Lease,
    writers::WritePermit,
};

pub struct PostgresTransaction<'a> {
    lease: Lease<'a, Client>,
    _permit: Option<WritePermit<'a>>,
    /// This is None once the transaction has ended.
    client: RefCell<Option<Client>>,
    project: String,
}

impl<'a> PostgresTransaction<'a> {
    pub fn new(
        lease: Lease<'a, Client>,
        permit: Option<WritePermit<'a>>,
        client: Client,
        project: &str,
    ) -> Self {
        Self {
            lease,
            _permit: permit,
            client: RefCell::new(Some(client)),
            project: project.to_owned(),
        }
    }

    fn with_client<T>(
        &self,
        act: impl FnOnce(&mut Client) -> std::result::Result<T, postgres::Error>,
    ) -> DatabaseResult<T> {
        let mut slot = self.client.borrow_mut();
        let client = slot
            .as_mut()
            .ok_or_else(|| Error::storage("the transaction has ended"))?;
        Ok(act(client)?)
    }

    /// Only a connection that ends its transaction cleanly is used again.
    fn end(&mut self, sql: &str) -> DatabaseResult<()> {
        if let Some(mut client) = self.client.take() {
            client.batch_execute(sql)?;
            self.lease.connection = Some(client);
        }
        Ok(())
    }
}

impl Drop for PostgresTransaction<'_> {
    fn drop(&mut self) {
        let _ = self.end("ROLLBACK");
    }
}

/// `?2` becomes `$2`. A vector is sent as an array, which needs no look-up of pgvector's type.
fn in_dialect(sql: &str, params: &[Param]) -> String {
    let mut pieces = sql.split('?');
    let mut translated = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (digits, rest) = piece.split_at(piece.bytes().take_while(u8::is_ascii_digit).count());
        let param = digits
            .parse::<usize>()
            .ok()
            .and_then(|number| params.get(number.wrapping_sub(1)));
        let cast = if matches!(param, Some(Param::Vector(_))) {
            "::vector"
        } else {
            ""
        };
        translated.extend(["$", digits, cast, rest]);
    }
    translated
}

impl Transaction for PostgresTransaction<'_> {
    fn query(&self, sql: &str, params: &[Param], each: EachRow) -> DatabaseResult<()> {
        let typed: Vec<(&(dyn ToSql + Sync), Type)> = params
            .iter()
            .map(|param| match param {
                Param::Int(number) => (number as _, Type::INT8),
                Param::Text(text) => (text as _, Type::TEXT),
                Param::Bytes(bytes) => (bytes as _, Type::BYTEA),
                Param::Ints(numbers) => (numbers as _, Type::INT8_ARRAY),
                Param::Vector(vector) => (vector as _, Type::FLOAT4_ARRAY),
            })
            .collect();
        let rows =
            self.with_client(|client| client.query_typed(&in_dialect(sql, params), &typed))?;
        Ok(rows.iter().try_for_each(|row| each(row))?)
    }

    fn vector_column(&self) -> &'static str {
        "vector_send(vector)"
    }

    fn allow(&self, exemption: &Exemption) -> DatabaseResult<()> {
        let (setting, value) = match exemption {
            Exemption::Erasure => ("erasing", self.project.as_str()),
            Exemption::Rechecks => ("rechecking", "on"),
            Exemption::TakingBack(conversation) => ("conversation", conversation.as_str()),
        };
        let sql = format!("SET LOCAL atodds.{setting} = {}", literal(value));
        self.with_client(|client| client.batch_execute(&sql))
    }

    fn commit(mut self: Box<Self>) -> DatabaseResult<()> {
        // Alone, COMMIT would roll a failed transaction back and report success.
        self.end("SELECT 1; COMMIT")
    }
}

/// The bytes of a text or a bytea.
struct Raw<'a>(&'a [u8]);

impl<'a> FromSql<'a> for Raw<'a> {
    fn from_sql(
        _: &Type,
        bytes: &'a [u8],
    ) -> std::result::Result<Self, Box<dyn StdError + Sync + Send>> {
        Ok(Self(bytes))
    }

    fn accepts(kind: &Type) -> bool {
        [Type::TEXT, Type::BYTEA].contains(kind)
    }
}

impl Row for postgres::Row {
    fn optional_int(&self, column: usize) -> Result<Option<i64>> {
        self.try_get(column).map_err(Error::storage)
    }

    fn real(&self, column: usize) -> Result<f64> {
        self.try_get(column).map_err(Error::storage)
    }

    fn optional_bytes(&self, column: usize) -> Result<Option<&[u8]>> {
        let raw: Option<Raw> = self.try_get(column).map_err(Error::storage)?;
        Ok(raw.map(|Raw(bytes)| bytes))
    }

    /// Reads pgvector's binary form: four bytes of header, then big-endian floats.
    fn vector(&self, column: usize) -> Result<Vec<f32>> {
        let words = self.bytes(column)?.as_chunks().0.iter().skip(1);
        Ok(words.map(|&word| f32::from_be_bytes(word)).collect())
    }
}
