"""What a point takes from the report of one of its runs."""

import numpy as np

from sarsa_tui.analysis.figures import PAIR_FIGURES
from sarsa_tui.analysis.report import Report
from sarsa_tui.analysis.verdicts import JUDGED, Verdict
from sarsa_tui.arrays import Floats
from sarsa_tui.experiments.laws import LAWS, PowerLaw
from sarsa_tui.experiments.limit.rungs import read
from sarsa_tui.experiments.means import Mean, Means


def verdict_figures(report: Report) -> Means:
    measured = report.measured
    offset = measured.mean - (report.solution.q if report.solution else np.nan)
    values = {"update_rms": measured.update_rms, "sigma": measured.sigma, "shift": offset}
    figures = {
        "stable_share": report.stable_share,
        "settling_share": report.share_of(measured.visits, Verdict.SETTLING),
        "settling_sigma": report.share_of(measured.visits * measured.sigma**2, Verdict.SETTLING),
        "settling_shift": report.share_of(measured.visits * offset**2, Verdict.SETTLING),
        "offset_error": measured.mean_error,
        "solution": np.nan if report.which is None else report.which,
    }
    for law in LAWS:
        figures[f"withheld_{law.figure}"] = _withheld_share(report, law, values[law.figure])
    means: Means = {name: Mean.of(np.array([figure], float)) for name, figure in figures.items()}
    return means | {"flips": read(report)} if report.verdicts.among(*JUDGED).any() else means


def _withheld_share(report: Report, law: PowerLaw, measured: Floats) -> float:
    """The share of the figure's square that lies where its prediction does not hold."""
    if (predicted := law.predicted(report.prediction)) is None:
        return 1.0
    squares = np.nan_to_num(report.measured.visits * np.fmax(measured**2, predicted**2))
    is_withheld = np.isnan(PAIR_FIGURES[f"predicted_{law.figure}"].of(report))
    return float(squares[is_withheld].sum() / (squares.sum() or 1))
