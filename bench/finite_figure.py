"""Draws docs/images/finite_size.png: python -m bench.finite_figure, after a build."""

import json
import subprocess
from typing import Any

from matplotlib.figure import Figure

from bench.harness import ROOT

MARGIN = 0.5
SIZES = (4, 8, 20, 100)
SIMULATED = (4, 8, 20)


def rows(words: str) -> list[dict[str, Any]]:
    command = [str(ROOT / "build" / "jampa"), *words.split(), "--margin", str(MARGIN)]
    return list(json.loads(subprocess.check_output([*command, "--format", "json"])))


def main() -> None:
    figure = Figure(figsize=(6.4, 4.2), layout="constrained")
    axes = figure.subplots()
    for size in SIZES:
        law = rows(f"psat --size {size} --constraints 0:{3 * size}:1")
        (line,) = axes.plot(
            [row["alpha"] for row in law],
            [row["log_psat"] / size for row in law],
            linewidth=1.2,
            label=f"N = {size}",
        )
        if size in SIMULATED:
            runs = rows(f"simulate --size {size} --alpha 0.5:3:0.25 --samples 2000")
            axes.errorbar(
                [row["alpha"] for row in runs],
                [row["log_psat"] / size for row in runs],
                [2 * row["std_error"] / size for row in runs],
                fmt="o",
                markersize=3,
                color=line.get_color(),
            )
    rate = rows("psat --alpha 0:3:0.02")
    axes.plot(
        [row["alpha"] for row in rate],
        [row["log_psat_per_n"] for row in rate],
        "k--",
        linewidth=1.2,
        label="N → ∞",
    )
    axes.set(xlabel="constraints per variable α", ylabel="(1/N) log P(SAT)", xlim=(0, 3.05))
    axes.legend(title=f"margin σ = {MARGIN}", frameon=False)
    figure.savefig(ROOT / "docs" / "images" / "finite_size.png", dpi=130)


if __name__ == "__main__":
    main()
