//! The invented repositories of training/corpus/directives, as the scanner reads them.

use std::{fs, path::Path};

use atodds_scan::{Directive, Document, Loading, Mood};

use crate::Result;

pub struct Repository {
    pub name: String,
    pub documents: Vec<Document>,
    pub labels: Vec<Label>,
}

/// A sentence that someone might add, judged against one directive.
pub struct Label {
    pub mark: char,
    pub kind: String,
    pub document: usize,
    pub anchor: Directive,
    pub added: Directive,
}

pub fn read_all() -> Result<Vec<Repository>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../training/corpus/directives");
    let mut files = fs::read_dir(folder)?.map(|it| Ok(it?.path())).collect::<Result<Vec<_>>>()?;
    files.sort();
    files.iter().map(|file| read(file)).collect()
}

fn read(file: &Path) -> Result<Repository> {
    let name = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let mut repository = Repository { name, documents: Vec::new(), labels: Vec::new() };
    for part in format!("\n{}", fs::read_to_string(file)?).split("\n@@ file ").skip(1) {
        let (path, rest) = part.split_once('\n').unwrap_or((part, ""));
        let (mut lines, mut labels) = (Vec::new(), Vec::new());
        for line in rest.lines() {
            match line.strip_prefix("@@ ") {
                Some(label) => labels.push((lines.len(), label)),
                None => lines.push(line),
            }
        }
        let loading =
            Loading::of(path, &lines.join("\n")).unwrap_or_else(|| Loading::everywhere(path));
        repository.documents.push(Document::markdown(path, lines.join("\n"), loading));
        for (line, label) in labels {
            let label = repository.label(line, label);
            repository.labels.extend(label);
        }
    }
    Ok(repository)
}

impl Repository {
    /// None where the scanner takes no directive from the line, as in a bad example.
    fn label(&self, line: usize, label: &str) -> Option<Label> {
        let [head, quote, heading, sentence] = label.splitn(4, " :: ").collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let document = self.documents.len() - 1;
        let on_line = |it: &&Directive| (it.line..=it.end_line).contains(&line);
        let quote = quote.replace('*', "");
        let mut directives = self.documents[document].directives.iter().filter(on_line);
        let anchor = directives.find(|it| it.text.contains(&quote))?.clone();

        // Some additions go to the first file, so that the judge also meets pairs across files.
        let home = if self.labels.len().is_multiple_of(3) {
            self.documents[0].directives.first()?
        } else {
            &anchor
        };
        let title = home.headings.first().filter(|_| heading != "-");
        let headings = title.cloned().into_iter().chain((heading != "-").then(|| heading.into()));
        let alone = Document::markdown("", sentence.to_owned(), Loading::everywhere(""));
        let mood = alone.directives.first().map_or(Mood::Rule, |it| it.mood);
        let added = Directive {
            headings: headings.collect(),
            ..Directive::new(&sentence.replace("**", ""), mood, 1)
        };
        let (mark, kind) = head.split_once(' ')?;
        Some(Label { mark: mark.chars().next()?, kind: kind.into(), document, anchor, added })
    }
}
