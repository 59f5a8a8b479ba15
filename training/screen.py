"""Grows the screen: boosted trees that rate a pair of facts by the shape of their difference."""

import json
from typing import Any

import lightgbm
import numpy

import comparisons
import marks
from comparisons import Comparison, Pairing
from corpus import ASSETS, RUNS
from marks import probability

MODEL = RUNS / "screen.txt"
TREES = 300
SETTINGS = {
    "objective": "cross_entropy",
    "learning_rate": 0.06,
    "num_leaves": 24,
    "min_data_in_leaf": 40,
    "feature_fraction": 0.5,
    "lambda_l2": 10,
    "use_missing": False,
    "deterministic": True,
    "seed": 7,
    "verbose": -1,
}
# Real text counts most. Invented instruction files and briefs are far from what stores hold.
WEIGHTS = {"real-edits": 3.0, "real-pairs": 3.0, "real": 1.0, "real-history": 1.0}
WEIGHTS |= {"rewrites": 1.5, "agent-notes": 1.5, "changes": 1.5}
WEIGHTS |= {"claims": 0.7, "siblings": 0.7, "life-moves-on": 0.7, "hard-pairs": 0.5}
OTHER_WEIGHT = 0.15


def rate(model: Any, found: list[Comparison]) -> None:
    pairings = comparisons.pairings_of(found)
    features = numpy.array([pairing.features for pairing in pairings], dtype=numpy.float32)
    for pairing, odds in zip(pairings, model.predict(features, raw_score=True), strict=True):
        pairing.screen = float(odds)


def read_rated() -> list[Comparison]:
    """The comparisons with their features, as the shipped trees rate them."""
    found = comparisons.read()[1]
    rate(lightgbm.Booster(model_file=MODEL), found)
    return found


def grow(examples: list[tuple[Comparison, Pairing, float]]) -> Any:
    """Each example ends with how likely its facts are to clash."""
    features = numpy.array([pairing.features for _, pairing, _ in examples], dtype=numpy.float32)
    weights = [WEIGHTS.get(comparison.source, OTHER_WEIGHT) for comparison, _, _ in examples]
    data = lightgbm.Dataset(features, [chance for _, _, chance in examples], weight=weights)
    return lightgbm.train(SETTINGS, data, TREES)


def nested(node: dict[str, Any]) -> Any:
    """A leaf's value, or a feature's index, a limit and the two branches."""
    if "leaf_value" in node:
        return round(node["leaf_value"], 4)
    branches = [nested(node[side]) for side in ("left_child", "right_child")]
    return [node["split_feature"], round(node["threshold"], 6), *branches]


def main() -> None:
    names, found = comparisons.read()
    marks.give_teachers(found)
    training = [it for it in found if not it.is_kept_back]
    model = grow([(it, own, probability(own.mark)) for it in training for own in it.pairings])
    model.save_model(MODEL)
    trees = [nested(tree["tree_structure"]) for tree in model.dump_model()["tree_info"]]
    text = json.dumps({"features": names, "trees": trees}, separators=(",", ":"))
    (ASSETS / "screen.json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
