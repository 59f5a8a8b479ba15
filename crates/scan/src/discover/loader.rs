//! Reads each instruction file once, however many links and imports lead to it.

use std::{
    collections::{BTreeSet, HashMap, VecDeque},
    io,
    path::{Path, PathBuf},
};

use atodds_core::records::Layer;

use crate::{
    document::Document,
    files::{self, read_plain},
    front_matter::FrontMatter,
    host::Host,
    loading::{self, Loading},
    table,
    target::{LEADS_OUTSIDE, Target},
    walk::Walk,
};

/// The hosts that follow `@` imports, and for how many hops.
const IMPORT_HOPS: [(Host, usize); 2] = [(Host::Claude, 4), (Host::Gemini, 5)];

/// Who chose a file, which decides where its links and imports may lead.
#[derive(Clone)]
pub enum Source {
    /// They must stay in the root.
    Project,
    /// The person led to this folder, but it may be a stranger's, so they must stay in it.
    Outside(PathBuf),
    /// They may lead anywhere, since no repository has a say in the person's own files.
    User,
}

struct Import {
    file: PathBuf,
    source: Source,
    loading: Loading,
    hops: usize,
}

pub struct Loader<'a> {
    pub target: &'a Target,
    pub documents: Vec<Document>,
    pub warnings: Vec<String>,
    pub unread: BTreeSet<String>,
    /// The index among the documents of each file read so far, by its real path.
    indices: HashMap<PathBuf, usize>,
    imports: VecDeque<Import>,
}

impl<'a> Loader<'a> {
    pub fn new(target: &'a Target) -> Self {
        Self {
            target,
            documents: Vec::new(),
            warnings: Vec::new(),
            unread: BTreeSet::new(),
            indices: HashMap::new(),
            imports: VecDeque::new(),
        }
    }

    /// Lists the files in a folder, at any depth.
    pub fn walk(&mut self, folder: &Path, source: &Source) -> Vec<PathBuf> {
        let target = self.target;
        let mut walk = Walk {
            root: match source {
                Source::Project => &target.root,
                Source::Outside(_) | Source::User => folder,
            },
            reach: target.reach,
            follow_outside: target.follow_outside || matches!(source, Source::User),
            skipped: Vec::new(),
        };
        let files = walk.files(folder);
        for (path, cause) in walk.skipped {
            self.warn(&path, &format!("skipped, because {cause}"));
        }
        files
    }

    pub fn warn(&mut self, file: &Path, what: &str) {
        self.warnings
            .push(format!("{}: {what}", self.target.shown(file)));
    }

    /// Reads the file, and adds the ways in which it loads. Returns its document.
    pub fn load(
        &mut self,
        file: &Path,
        source: &Source,
        loadings: impl FnOnce(&FrontMatter) -> Vec<Loading>,
    ) -> Option<&mut Document> {
        let at = self.load_at_hop(file, source, 0, loadings)?;
        self.documents.get_mut(at)
    }

    pub fn follow_imports(&mut self) {
        while let Some(import) = self.imports.pop_front() {
            self.load_at_hop(&import.file, &import.source, import.hops, |_| {
                vec![import.loading]
            });
        }
    }

    /// Whether a link, an import or a setting from this source may lead to the file.
    pub fn may_read(&self, file: &Path, source: &Source) -> bool {
        let is_within_bounds = match source {
            Source::Project => false,
            Source::Outside(folder) => file.starts_with(folder),
            Source::User => true,
        };
        is_within_bounds || self.target.follow_outside || file.starts_with(&self.target.root)
    }

    fn load_at_hop(
        &mut self,
        file: &Path,
        source: &Source,
        hops: usize,
        loadings: impl FnOnce(&FrontMatter) -> Vec<Loading>,
    ) -> Option<usize> {
        let (at, real) = self
            .read(file, source)
            .inspect_err(|cause| self.warn(file, &format!("skipped, because {cause}")))
            .ok()?;
        let document = &self.documents[at];
        let front = FrontMatter::read(&document.text);
        if let Some(fault) = front.fault {
            self.warnings.push(format!("{}: {fault}", document.path));
        }
        // The project wrote its own files, whoever led to them.
        let source = if document.is_outside() {
            source
        } else {
            &Source::Project
        };
        let mut loadings = loadings(&front);
        if loadings.is_empty() {
            loadings.push(Loading::everywhere(Loading::NAMED));
        }
        for loading in loadings {
            if !self.documents[at].loadings.contains(&loading) {
                self.queue_imports(at, &real, source, &loading, hops);
                self.documents[at].loadings.push(loading);
            }
        }
        Some(at)
    }

    /// Queues the files that the document at `at` imports, for the hosts that follow imports.
    fn queue_imports(
        &mut self,
        at: usize,
        importer: &Path,
        source: &Source,
        loading: &Loading,
        hops: usize,
    ) {
        let hosts: Vec<Host> = IMPORT_HOPS
            .into_iter()
            .filter(|(host, most)| hops < *most && loading.hosts.contains(host))
            .map(|(host, _)| host)
            .collect();
        // An agent writes the memory, and must not choose what else is read.
        if hosts.is_empty() || loading.layer == Layer::Memory {
            return;
        }
        let folder = importer.parent().unwrap_or(importer);
        let imports = self.documents[at].imports.clone();
        for name in imports.iter().filter(|name| loading::is_prose(name)) {
            let file = self.target.resolve(folder, name);
            // Without an ending it may as well be a person's handle or a package.
            let is_surely_a_file = name.ends_with(".md");
            if !self.may_read(&file, source) {
                let what = format!("@{name} is not followed, because {LEADS_OUTSIDE}");
                self.warn(importer, &what);
            } else if file.is_file() {
                self.imports.push_back(Import {
                    source: self.source_of_import(&file, source),
                    file,
                    loading: Loading {
                        hosts: hosts.clone(),
                        ..loading.clone()
                    },
                    hops: hops + 1,
                });
            } else if is_surely_a_file {
                self.warn(importer, &format!("it imports {name}, which is not there"));
            }
        }
    }

    /// A file of the project stays the project's when one of the person's files imports it.
    fn source_of_import(&self, file: &Path, importer: &Source) -> Source {
        let root = &self.target.root;
        let holds_home = || {
            self.target
                .home()
                .is_some_and(|home| home.starts_with(root))
        };
        if file.starts_with(root) && !holds_home() {
            Source::Project
        } else {
            importer.clone()
        }
    }

    /// Returns the path that a file's document gets. A link into the project is the project's file.
    fn path_of(&self, file: &Path, real: &Path, source: &Source) -> String {
        let target = self.target;
        let leads_inside = real.starts_with(&target.root);
        match source {
            Source::Project if leads_inside => target.shown(real),
            Source::Project => target.shown(file),
            _ if leads_inside && !file.starts_with(&target.root) => target.shown(real),
            _ => target.shown_outside(file),
        }
    }

    /// Reads the file unless it has been read already. Returns its index among the documents, and
    /// its real path.
    fn read(&mut self, file: &Path, source: &Source) -> Result<(usize, PathBuf), String> {
        let unreadable = |error| format!("it cannot be read: {error}");
        let real = file.canonicalize().map_err(unreadable)?;
        if let Some(&at) = self.indices.get(&real) {
            return Ok((at, real));
        }
        let mut named = self.target.paths.iter().chain(&self.target.outside);
        let is_named = named.any(|named| named == file);
        if !is_named && !self.may_read(&real, source) {
            return Err(LEADS_OUTSIDE.into());
        }
        let path = self.path_of(file, &real, source);
        let mut give_up = |cause: String, matters: bool| {
            if matters || is_named {
                self.unread
                    .insert(format!("{path} was not read, because {cause}"));
            }
            cause
        };
        // Hosts pass over a device or a huge file too.
        let bytes = read_plain(&real).map_err(|error| {
            let is_denied = error.kind() == io::ErrorKind::PermissionDenied;
            give_up(unreadable(error), is_denied)
        })?;
        let text = files::decode(&bytes).map_err(|error| give_up(error.message, true))?;
        let mut document = if table::is_table(&path) {
            let directives =
                table::read(&path, &bytes, &mut self.warnings).map_err(|error| error.message)?;
            Document::listing(&path, text, directives)
        } else {
            Document::markdown(&path, text, Loading::everywhere(&path))
        };
        document.loadings.clear();
        self.indices.insert(real.clone(), self.documents.len());
        self.documents.push(document);
        Ok((self.documents.len() - 1, real))
    }
}
