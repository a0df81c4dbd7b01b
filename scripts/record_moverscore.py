#!/usr/bin/env python3
"""Record earth mover's distances and MoverScores, as SciPy's linear programming solves them.

Needs torch, transformers and scipy. All the text is fictional and model-written.
"""

import json
import math
import random
import string
from collections import Counter
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

import numpy as np
import torch
from scipy.optimize import linprog
from transformers import AutoModel, AutoTokenizer

ROOT = Path(__file__).resolve().parent.parent
ENCODER = "distilbert/distilbert-base-uncased"

# Sources, sinks and the side of their grid. A small grid makes many ties.
PROBLEMS = ((1, 1, 9), (1, 6, 9), (6, 1, 9), (5, 7, 3), (12, 12, 2), (20, 9, 50), (45, 70, 99))

TEXTS = (
    (
        "The ferry to Skerry Island runs again on Monday, after a six-day strike.",
        ("Crews accepted a new pay offer. The ferry will run again on Monday.",),
    ),
    (
        "A café owner found 212 silver coins under the floor; they're worth £85,000.",
        (
            "Zoë Marchetti found silver coins from the 1640s in her kitchen.",
            "A plumber's spade struck a jar of coins (and a coroner will decide on them).",
        ),
    ),
    ("The bridge will close.", ("The bridge will close.",)),
    ("The the the prices rose!", ("Councillors in Eastvale voted 9-4 to close the bridge.",)),
)


def distance(ours: Sequence[float], theirs: Sequence[float], cost: list[list[float]]) -> float:
    leaving = np.kron(np.eye(len(ours)), np.ones(len(theirs)))
    arriving = np.kron(np.ones(len(ours)), np.eye(len(theirs)))
    masses = [m / sum(side) for side in (ours, theirs) for m in side]
    return float(linprog(np.ravel(cost), A_eq=np.vstack([leaving, arriving]), b_eq=masses).fun)


def transport_cases() -> list[object]:
    """Each point is x, y and a mass, which may be 0."""
    draw = random.Random(1).randint
    cases: list[object] = []
    for sources, sinks, side in PROBLEMS:
        ours, theirs = (
            [(draw(0, side), draw(0, side), draw(int(i == 0), 9)) for i in range(count)]
            for count in (sources, sinks)
        )
        cost = [[math.dist(a[:2], b[:2]) for b in theirs] for a in ours]
        least = distance([a[2] for a in ours], [b[2] for b in theirs], cost)
        cases.append({"from": ours, "to": theirs, "distance": least})
    return cases


def weigh(texts: Sequence[str]) -> dict[str, tuple[list[float], list[list[float]]]]:
    """Give each text's masses and unit vectors, with idf over these texts."""
    tokenizer, model = AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER)
    ids = {text: tokenizer(text)["input_ids"] for text in texts}
    having = Counter(token for text in texts for token in set(ids[text]))
    weighed = {}
    for text, tokens in ids.items():
        with torch.no_grad():
            states = model(torch.tensor([tokens])).last_hidden_state[0].double()
        masses = [
            0.0
            if piece.startswith("##") or piece in set(string.punctuation)
            else math.log((len(texts) + 1) / (having[token] + 1))
            for token, piece in zip(tokens, tokenizer.convert_ids_to_tokens(tokens), strict=True)
        ]
        weighed[text] = masses, torch.nn.functional.normalize(states, dim=1).tolist()
    return weighed


def moverscore_cases() -> list[object]:
    written = weigh([candidate for candidate, _ in TEXTS])
    wanted = weigh([reference for _, references in TEXTS for reference in references])
    cases: list[object] = []
    for candidate, references in TEXTS:
        masses, vectors = written[candidate]
        scores = [
            1 - distance(masses, theirs, [[math.dist(a, b) for b in others] for a in vectors])
            for theirs, others in (wanted[reference] for reference in references)
        ]
        score = sum(scores) / len(scores)
        cases.append({"candidate": candidate, "references": references, "score": score})
    return cases


def write(path: Path, libraries: Sequence[str], cases: list[object]) -> None:
    source = json.dumps(", ".join(f"{name} {version(name)}" for name in libraries))
    rows = ",\n".join(json.dumps(case, ensure_ascii=False) for case in cases)
    path.parent.mkdir(exist_ok=True)
    path.write_text(f'{{"source": {source}, "cases": [\n{rows}\n]}}\n', encoding="utf-8")


def main() -> None:
    write(ROOT / "metrics/testdata/transport.json", ["scipy"], transport_cases())
    write(
        ROOT / "engine/internal/reward/testdata/moverscore.json",
        ["scipy", "torch", "transformers"],
        moverscore_cases(),
    )


if __name__ == "__main__":
    main()
