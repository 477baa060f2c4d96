#!/usr/bin/env python3
"""Draws throughput against size from the benchmark's JSON, with matplotlib.

scripts/plot.py docs/h200.json docs/throughput.svg
"""

import json
import re
import sys
from pathlib import Path

from matplotlib.figure import Figure


def main(results_path: str, picture_path: str) -> None:
    results = json.loads(Path(results_path).read_text())
    figure = Figure(figsize=(9, 3.6), layout="constrained")
    figure.suptitle(f"Trees of digests on the {results['device']}")
    for axes, name in zip(figure.subplots(1, 2), ("blake3", "keccak256")):
        cases = [case for case in results["cases"] if re.fullmatch(name + r"/digests/2\^\d+", case["name"])]
        sizes = [int(case["name"].split("^")[1]) for case in cases]
        rates = {key: [case["hashes"] / case[key] / 1e6 for case in cases] for key in ("ms", "baseline_ms")}
        axes.axhline(rates["ms"][-1] / cases[-1]["ceiling_share"], color="grey", linestyle="--", label="ceiling")
        axes.plot(sizes, rates["ms"], marker="o", label="merklize")
        axes.plot(sizes, rates["baseline_ms"], marker="s", label="a launch per layer")
        axes.set(title=name, xlabel="log2 of the number of leaves", ylabel="G hashes a second", xticks=sizes)
        axes.set_ylim(bottom=0)
        axes.legend(loc="center left")
    figure.savefig(picture_path, metadata={"Date": None})


if __name__ == "__main__":
    main(*sys.argv[1:])
