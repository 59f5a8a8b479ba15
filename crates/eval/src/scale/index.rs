//! How many of the exact nearest claims the index finds, on varied sentences and their real vectors.

use std::{collections::BTreeSet, fs, sync::Arc};

use atodds_core::vector::cosine;
use atodds_engine::{Credential, Location};
use atodds_models::{Embed, Memo, Memoised};
use atodds_testing::SeededRandom;

use super::seed;
use crate::support::{Result, repository};

const QUERIES: usize = 200;
const NEAREST: usize = 10;

/// Returns the sentences of the judge's corpus, shuffled.
pub fn sentences() -> Result<Vec<String>> {
    let mut lines = BTreeSet::new();
    for entry in fs::read_dir(repository().join("training/corpus/claims"))? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "txt") {
            let text = fs::read_to_string(path)?;
            let own = text.lines().filter_map(|line| {
                line.strip_prefix("= ")
                    .or_else(|| Some(line.split_once(" | ")?.1))
            });
            lines.extend(
                own.filter(|sentence| sentence.len() < 200)
                    .map(str::to_owned),
            );
        }
    }
    Ok(shuffled(Vec::from_iter(lines)))
}

/// The order is the same in every run.
pub fn shuffled(mut texts: Vec<String>) -> Vec<String> {
    let mut random = SeededRandom(1);
    texts.sort_by_cached_key(|_| random.below(1 << 30));
    texts
}

/// Seeds a project, and queries it with sentences that are not in it.
pub fn run() -> Result<()> {
    let claims = 10_000;
    let sentences = sentences()?;
    let sentences: Vec<&str> = sentences.iter().map(String::as_str).collect();
    let (queries, stored) = (&sentences[..QUERIES], &sentences[QUERIES..][..claims]);
    let real: Arc<dyn Embed> = Arc::new(seed::real_embedder()?);
    let embedder = Arc::new(Memoised(Arc::new(Memo::default()), real));
    let export = seed::export(claims, 0, |at, _| stored[at].to_owned());
    let (engine, _) = seed::load(&Location::Memory, embedder.clone(), &export)?;
    let session = engine.session(&Credential::LocalPerson, None)?;
    let vectors = embedder.embed(stored)?;
    let (mut found, mut asked) = (0, 0);
    for (query, vector) in queries.iter().zip(embedder.embed(queries)?) {
        let mut exact: Vec<(f32, u32)> = vectors
            .iter()
            .map(|candidate| cosine(candidate, &vector))
            .zip(1..)
            .collect();
        exact.sort_by(|a, b| b.0.total_cmp(&a.0));
        let nearest = session.nearest(query, NEAREST)?;
        found += exact[..NEAREST]
            .iter()
            .filter(|(_, id)| nearest.iter().any(|near| near.0 == *id))
            .count();
        asked += NEAREST;
    }
    println!("  among {claims} claims, the index finds {found} of the {asked} exact neighbours");
    Ok(())
}
