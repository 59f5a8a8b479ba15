"""Rates every pair of facts with trees grown on the labels alone, so that lessons can be chosen."""

import comparisons
import screen
from corpus import Label


def main() -> None:
    found = comparisons.read()[1]
    # No two facts of compatible notes clash. Of other notes, it is not always known which do.
    examples = [
        (comparison, pairing, float(comparison.label is Label.CONTRADICTION))
        for comparison in found
        if comparison.can_teach() and comparison.source != "real-history"
        if comparison.label is not Label.CONTRADICTION or len(comparison.pairings) == 1
        for pairing in comparison.pairings
    ]
    screen.rate(screen.grow(examples), found)
    comparisons.save_rated(found)


if __name__ == "__main__":
    main()
