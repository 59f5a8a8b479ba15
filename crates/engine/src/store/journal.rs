//! Writes down what a transaction on a copy changes, so that the store can do the same without the thinking.

use std::{cell::RefCell, collections::HashSet, rc::Rc};

use super::{
    database::{EachRow, Exemption, Param, Transaction},
    error::DatabaseResult,
};

enum Value {
    Int(Option<i64>),
    Text(String),
    Bytes(Option<Vec<u8>>),
    Ints(Vec<i64>),
    Vector(Vec<f32>),
}

impl Value {
    fn of(param: &Param) -> Self {
        match param {
            Param::Int(number) => Self::Int(*number),
            Param::Text(text) => Self::Text((*text).to_owned()),
            Param::Bytes(bytes) => Self::Bytes(bytes.map(<[u8]>::to_vec)),
            Param::Ints(numbers) => Self::Ints(numbers.clone()),
            Param::Vector(vector) => Self::Vector(vector.to_vec()),
        }
    }

    fn as_param(&self) -> Param<'_> {
        match self {
            Self::Int(number) => Param::Int(*number),
            Self::Text(text) => Param::Text(text),
            Self::Bytes(bytes) => Param::Bytes(bytes.as_deref()),
            Self::Ints(numbers) => Param::Ints(numbers.clone()),
            Self::Vector(vector) => Param::Vector(vector),
        }
    }
}

enum Step {
    Write(Rc<str>, Vec<Value>),
    Allow(Exemption),
}

#[derive(Default)]
pub struct Journal {
    steps: RefCell<Vec<Step>>,
    /// A few statements are run many times, and each is kept once.
    statements: RefCell<HashSet<Rc<str>>>,
}

impl Journal {
    /// The store's own guards see every write, as if the act had been done there.
    pub(super) fn replay(&self, on: &dyn Transaction) -> DatabaseResult<()> {
        for step in self.steps.borrow().iter() {
            match step {
                Step::Write(sql, values) => {
                    let params: Vec<Param> = values.iter().map(Value::as_param).collect();
                    on.query(sql, &params, &mut |_| Ok(()))
                }
                Step::Allow(exemption) => on.allow(exemption),
            }?;
        }
        Ok(())
    }

    fn add(&self, step: Step) {
        self.steps.borrow_mut().push(step);
    }

    fn shared(&self, sql: &str) -> Rc<str> {
        let mut statements = self.statements.borrow_mut();
        let shared = statements.get(sql).cloned().unwrap_or_else(|| sql.into());
        statements.insert(shared.clone());
        shared
    }
}

pub struct Recording<'a> {
    pub inner: Box<dyn Transaction + 'a>,
    pub journal: &'a Journal,
}

impl Transaction for Recording<'_> {
    fn query(&self, sql: &str, params: &[Param], each: EachRow) -> DatabaseResult<()> {
        self.inner.query(sql, params, each)?;
        if !sql.trim_start().starts_with("SELECT") {
            self.journal.add(Step::Write(
                self.journal.shared(sql),
                params.iter().map(Value::of).collect(),
            ));
        }
        Ok(())
    }

    fn vector_column(&self) -> &'static str {
        self.inner.vector_column()
    }

    fn allow(&self, exemption: &Exemption) -> DatabaseResult<()> {
        self.journal.add(Step::Allow(exemption.clone()));
        self.inner.allow(exemption)
    }

    fn commit(self: Box<Self>) -> DatabaseResult<()> {
        self.inner.commit()
    }
}
