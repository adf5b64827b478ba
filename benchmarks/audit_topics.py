"""Topic similarity of pairs of OPP-115's policies at several thresholds, as JSON.

python -m benchmarks.audit_topics

The audit uses the threshold at which the scores spread widest, since the score is for telling pairs apart.
"""

import json
from collections import defaultdict
from itertools import pairwise

import numpy as np

from data_prep.prepare import load_corpus
from data_prep.tasks import load_task
from smallprint.audit.policies.measures import Topics, topic_similarity

THRESHOLDS = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)


def main() -> None:
    policies = defaultdict(list)
    for row in load_corpus("opp115", load_task("shared").names)[0]:
        policies[row["policy_id"]].append(row["text"])
    pairs = list(pairwise(Topics(sections, str(name).partition("_")[2]) for name, sections in policies.items()))
    results = []
    for threshold in THRESHOLDS:
        scores = [score for pair in pairs if (score := topic_similarity(*pair, threshold)) is not None]
        least, lower, median, upper, most = np.percentile(scores, [0, 25, 50, 75, 100]).round(2).tolist()
        spread = round(upper - lower, 2)
        results.append({"threshold": threshold, "min": least, "median": median, "max": most, "interquartile": spread})
    print(json.dumps({"pairs": len(pairs), "thresholds": results}, indent=2))


if __name__ == "__main__":
    main()
