//! One instruction file, with its directives and the ways in which hosts load it.

use atodds_detect::scope;

use crate::{Directive, front_matter::FrontMatter, loading::Loading, markdown, table, target};

#[derive(Debug)]
pub struct Document {
    /// The path has forward slashes, and is relative to the scanned folder. For a file that is not
    /// the project's, it starts with `~/` or is absolute.
    pub path: String,
    /// The text has `\n` line ends.
    pub text: String,
    pub loadings: Vec<Loading>,
    pub directives: Vec<Directive>,
    /// Whether the file was named on the command line. Named files are compared with each other,
    /// whatever their hosts.
    pub named: bool,
    pub(crate) imports: Vec<String>,
}

impl Document {
    pub fn markdown(path: &str, text: String, loading: Loading) -> Self {
        let markdown::Parsed {
            directives,
            imports,
        } = markdown::parse(&text, FrontMatter::read(&text).length);
        Self {
            path: path.into(),
            text,
            loadings: vec![loading],
            directives,
            named: false,
            imports,
        }
    }

    pub fn listing(path: &str, text: String, directives: Vec<Directive>) -> Self {
        let (loadings, imports) = (vec![Loading::everywhere(path)], Vec::new());
        Self {
            path: path.into(),
            text,
            loadings,
            directives,
            named: false,
            imports,
        }
    }

    /// Wraps the store's claims as a document. Its empty path tells it apart from any file.
    pub fn of_store(directives: Vec<Directive>) -> Self {
        Self::listing("", String::new(), directives)
    }

    pub fn is_store(&self) -> bool {
        self.path.is_empty()
    }

    /// Whether the file is not the project's, as a user-level file or auto memory is not.
    pub fn is_outside(&self) -> bool {
        target::is_outside(&self.path)
    }

    pub fn is_markdown(&self) -> bool {
        !table::is_table(&self.path) && !self.is_store()
    }

    /// Returns the widest of the ways in which the file loads.
    pub fn loading(&self) -> &Loading {
        &self.loadings[0]
    }

    /// Lists the ways in which hosts load the file, without the one that it gets for being named.
    pub(crate) fn real_loadings(&self) -> impl Iterator<Item = &Loading> {
        self.loadings
            .iter()
            .filter(|loading| loading.convention != Loading::NAMED)
    }

    pub fn can_meet(&self, other: &Self) -> bool {
        let meet = |a: &Loading, b: &Loading| {
            if self.named && other.named {
                scope::can_meet(&a.scope(), &b.scope())
            } else {
                a.can_meet(b)
            }
        };
        self.loadings
            .iter()
            .any(|a| other.loadings.iter().any(|b| meet(a, b)))
    }
}
