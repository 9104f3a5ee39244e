"""Format the results of a group as one Markdown table."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import geometric_mean

import numpy as np

from .measurement import SVMCOURSE, Result


@dataclass(frozen=True)
class Row:
    """Every solver's result on one case."""

    label: str
    results: dict[str, Result]


def format_table(rows: Sequence[Row], with_prediction: bool) -> str:
    """Compare svmcourse with the fastest peer of each case; a pair of values lists it first."""
    header = ["Case", "Fastest peer", "Fit (ms)", "Speed-up", "Gap", "Accuracy (%)", "Memory (MB)"]
    lines, fit_ratios, predict_ratios = [], [], []
    for row in rows:
        peers = dict(row.results)
        own = peers.pop(SVMCOURSE)
        peer_name = min(peers, key=lambda name: peers[name].fit_seconds, default="none")
        peer = peers.get(peer_name, Result(np.nan))
        fit_ratios.append(peer.fit_seconds / own.fit_seconds)
        predict_times = [result.predict_seconds for result in peers.values()]
        predict_ratios.append(np.fmin.reduce(predict_times, initial=np.nan) / own.predict_seconds)
        pair = own, peer
        # A peer that exposes no multipliers is compared with svmcourse's dual value.
        peer_dual_value = own.dual_value if np.isnan(peer.dual_value) else peer.dual_value
        gaps = own.dual_value / own.primal_value - 1, peer_dual_value / peer.primal_value - 1
        cells = [
            row.label,
            peer_name,
            " / ".join(_format_milliseconds(result.fit_seconds) for result in pair),
            ">" * peer.timed_out + _format_ratio(fit_ratios[-1]),
            " / ".join(f"{abs(gap):.0e}".replace("e-0", "e-") for gap in gaps),
            " / ".join(f"{100 * result.accuracy:.1f}" for result in pair),
            " / ".join(f"{result.megabytes:.0f}" for result in pair),
        ]
        lines.append(cells + [_format_ratio(predict_ratios[-1])] * with_prediction)
    header += ["Predict"] * with_prediction
    separator = ["---", "---", *["--:"] * (len(header) - 2)]
    table = "\n".join(f"| {' | '.join(cells)} |" for cells in [header, separator, *lines])
    summary = _summarize_ratios("Fit", fit_ratios)
    summary += _summarize_ratios(" Predict", predict_ratios) * with_prediction
    return f"{table.replace(' nan ', ' – ')}\n\n{summary}"


def _summarize_ratios(name: str, ratios: list[float]) -> str:
    ratios = [ratio for ratio in ratios if not np.isnan(ratio)]
    if not ratios:
        return ""
    mean, minimum = _format_ratio(geometric_mean(ratios)), _format_ratio(min(ratios))
    return f"{name}: geometric mean {mean}, minimum {minimum}."


def _format_milliseconds(seconds: float) -> str:
    return np.format_float_positional(1000 * seconds, 3, unique=False, fractional=False, trim="-")


def _format_ratio(ratio: float) -> str:
    return "–" if np.isnan(ratio) else f"{ratio:.{2 if ratio < 2 else 1 if ratio < 10 else 0}f}x"
