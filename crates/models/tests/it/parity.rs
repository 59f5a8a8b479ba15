//! Rust and PyTorch give the same numbers. `training/finish.py` writes the reference.

use atodds_models::{Embed, Judge, JudgePairs, ModelFiles, NoProgress, Precision, Profile};
use serde::Deserialize;

use crate::EMBEDDER;

#[derive(Deserialize)]
struct Reference {
    pairs: Vec<Scored>,
    sentences: Vec<String>,
    vectors: Vec<Vec<f32>>,
}

#[derive(Deserialize)]
struct Scored {
    a: String,
    b: String,
    duplicate: f64,
    contradiction: f64,
}

fn reference() -> Reference {
    serde_json::from_str(include_str!("../pytorch-reference.json")).unwrap()
}

/// The mean and the largest distance from PyTorch's probabilities.
fn distances(precision: Precision) -> (f64, f64) {
    let judge = Judge::load(
        Profile::English.judge().unwrap(),
        precision,
        &ModelFiles::from_env(),
        &NoProgress,
    )
    .unwrap();
    let expected = reference().pairs;
    let pairs: Vec<_> = expected
        .iter()
        .map(|it| (it.a.as_str(), it.b.as_str()))
        .collect();
    let opinions = judge.judge(&pairs).unwrap();
    assert_eq!(opinions.len(), expected.len());
    let gaps = opinions.iter().zip(&expected).map(|(ours, theirs)| {
        (ours.contradiction - theirs.contradiction)
            .abs()
            .max((ours.entailment - theirs.duplicate).abs())
    });
    (
        gaps.clone().sum::<f64>() / expected.len() as f64,
        gaps.fold(0.0, f64::max),
    )
}

#[test]
fn the_judge_in_floats_scores_as_pytorch_does() {
    let (_, largest) = distances(Precision::Float);
    assert!(largest < 1e-3, "{largest}");
}

#[test]
fn the_judge_in_eight_bits_stays_close_to_pytorch() {
    let (mean, largest) = distances(Precision::Int8);
    // The second bound allows for CPUs without VNNI, where inputs have only 7 bits.
    assert!(
        mean < 0.015 && largest < 0.35,
        "mean {mean}, largest {largest}"
    );
}

#[test]
fn the_embedder_gives_pytorchs_vectors() {
    let Reference {
        sentences, vectors, ..
    } = reference();
    let ours = EMBEDDER
        .embed(&sentences.iter().map(String::as_str).collect::<Vec<_>>())
        .unwrap();
    assert_eq!(ours.concat().len(), vectors.concat().len());
    let largest = ours
        .concat()
        .iter()
        .zip(vectors.concat())
        .map(|(a, b)| (a - b).abs())
        .fold(0.0, f32::max);
    // The weights are kept in half precision.
    assert!(largest < 2e-4, "{largest}");
}

#[test]
fn a_query_s_vector_is_close_to_pytorchs_whatever_is_embedded_beside_it() {
    let Reference {
        sentences, vectors, ..
    } = reference();
    let texts = Vec::from_iter(sentences.iter().map(String::as_str));
    let together = EMBEDDER.embed_queries(&texts).unwrap();
    for (at, theirs) in vectors.iter().enumerate() {
        let ours = EMBEDDER.embed_queries(&[texts[at]]).unwrap().remove(0);
        let cosine: f32 = ours.iter().zip(theirs).map(|(a, b)| a * b).sum();
        assert!(cosine > 0.997, "{cosine}");
        assert_eq!(ours, together[at]);
    }
}

#[test]
fn a_text_past_the_embedders_window_is_read_to_its_end() {
    let start = "the same few words again ".repeat(120);
    let vectors = EMBEDDER
        .embed(&[&format!("{start} volcano"), &format!("{start} invoice")])
        .unwrap();
    assert_ne!(vectors[0], vectors[1]);
}

#[test]
fn the_adapter_is_small_enough_to_ship() {
    assert!(Profile::English.judge().unwrap().adapter.unwrap().len() < 6_000_000);
}
