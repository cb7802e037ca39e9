"""Credit, weights and selection: the equations of MLREF's Appendix A."""

import math
from collections.abc import Mapping, Sequence
from statistics import correlation, fmean

from rewardlab.engine.pool.modules import Module, Pool
from rewardlab.engine.spec import Mlref

Series = Sequence[float]
WEIGHT_DIGITS = 3
FEWEST_PAIRS = 3
"""Any two points are perfectly correlated."""


def moving_average(series: Series, window: int) -> list[float]:
    """Eq. 2."""
    return [fmean(series[t : t + window]) for t in range(len(series) - window + 1)]


def slow_difference(series: Series, window: int) -> list[float]:
    """Eq. 3."""
    return [later - earlier for earlier, later in zip(series, series[window:], strict=False)]


def lagged_correlation(performance: Series, pay: Series, lag: int) -> float:
    """Eq. 4: performance follows pay by `lag` points. A constant series has correlation 0."""
    later, earlier = performance[lag:], pay[: max(len(pay) - lag, 0)]
    if len(later) < FEWEST_PAIRS or _is_constant(later) or _is_constant(earlier):
        return 0.0
    return correlation(later, earlier)


def _is_constant(series: Series) -> bool:
    """Rounding leaves ripples in a constant's averages, which would correlate at random."""
    return math.isclose(min(series), max(series), rel_tol=1e-9, abs_tol=1e-12)


def best_correlation(performance: Series, pay: Series, most_lag: int) -> float:
    """Eq. 5."""
    return max(lagged_correlation(performance, pay, lag) for lag in range(most_lag + 1))


def fitted_windows(points: int, settings: Mlref) -> tuple[int, int, int]:
    """Smoothing, difference and lag, shrunk in proportion until they take half a curve at most."""
    windows = settings.smoothing_window, settings.difference_window, settings.most_lag
    scale = min(1.0, points / 2 / sum(windows))
    smoothing, difference, lag = (int(window * scale) for window in windows)
    return max(smoothing, 1), max(difference, 1), lag


def correlation_credit(performance: Series, pay: Series, settings: Mlref) -> float:
    """Eq. 6."""
    smoothing, difference, lag = fitted_windows(len(performance), settings)
    performance, pay = moving_average(performance, smoothing), moving_average(pay, smoothing)
    raw = best_correlation(performance, pay, lag)
    trend = best_correlation(
        slow_difference(performance, difference), slow_difference(pay, difference), lag
    )
    return settings.raw_share * raw + (1 - settings.raw_share) * trend


def smoothed(estimate: float, observed: float, rate: float) -> float:
    """Eq. 7."""
    return rate * observed + (1 - rate) * estimate


def shares(credits: Series) -> list[float]:
    """Eq. 8."""
    total = sum(credits)
    return [credit / total if total else 1 / len(credits) for credit in credits]


def softmax(credits: Series, temperature: float) -> list[float]:
    """Eq. 9."""
    most = max(credits, default=0)
    return shares([math.exp((credit - most) / temperature) for credit in credits])


def fused_scores(model: Series, correlated: Series, settings: Mlref) -> list[float]:
    """Eq. 10."""
    pairs = zip(shares(model), softmax(correlated, settings.temperature), strict=True)
    return [settings.model_share * a + (1 - settings.model_share) * b for a, b in pairs]


def upper_bounds(scores: Series, uses: Sequence[int], exploration: float) -> list[float]:
    """Eq. 11."""
    return [
        score + exploration * math.sqrt(math.log(sum(uses) + 1) / (used + 1))
        for score, used in zip(scores, uses, strict=True)
    ]


def select(pool: Pool, proposed: Mapping[str, float], settings: Mlref) -> Pool:
    """Credit the designer's `proposed` weights, then weigh the top modules and count their use."""
    active = [module for module in pool if not module.off]
    given = [proposed.get(module.name, 0.0) for module in active]
    credits = [
        smoothed(module.model_credit, share if any(given) else 0.0, settings.update_rate)
        for module, share in zip(active, shares(given), strict=True)
    ]
    if settings.weight_optimisation:
        scores = fused_scores(credits, [module.correlation_credit for module in active], settings)
        bounds = upper_bounds(scores, [module.uses for module in active], settings.exploration)
        most = max(settings.most_selected, sum(module.is_required for module in active))
    else:
        scores = bounds = given if any(given) else shares(given)
        most = len(active)
    ranked = sorted(range(len(active)), key=lambda i: (not active[i].is_required, -bounds[i]))
    updated = {}
    for place, i in enumerate(ranked):
        module = active[i]
        score = scores[i] or module.locked / len(active)
        weight = module.fixed_weight or float(f"{score:.{WEIGHT_DIGITS}g}") * (place < most)
        uses = module.uses + bool(weight)
        updated[module.name] = {"model_credit": credits[i], "weight": weight, "uses": uses}
    return tuple(each.but(**updated.get(each.name, {"weight": 0.0})) for each in pool)


def credited(pool: Pool, performance: Series, pay: Mapping[str, Series], settings: Mlref) -> Pool:
    """After a probe. A module that wasn't in it keeps the credit that it had."""

    def credit(module: Module) -> Module:
        observed = correlation_credit(performance, pay[module.name], settings)
        updated = smoothed(module.correlation_credit, observed, settings.update_rate)
        return module.but(correlation_credit=updated)

    return tuple(credit(module) if module.name in pay else module for module in pool)
