import numpy as np
from scipy import stats

from sarsa_tui.agents.bits import NOISE, draw
from sarsa_tui.compiling import entry
from sarsa_tui.learning.chance import gaussian


@entry
def _fill(numbers):
    for index in range(len(numbers)):
        numbers[index] = gaussian(draw(np.uint64(7), np.uint64(index), NOISE))


def test_the_noise_is_normal_out_into_the_tails():
    numbers = np.zeros(8_000_000)
    _fill(numbers)
    edges = np.array([-np.inf, *np.linspace(-4.4, 4.4, 177), np.inf])
    expected = len(numbers) * np.diff(stats.norm.cdf(edges))
    assert stats.chisquare(np.histogram(numbers, edges)[0], expected).pvalue > 0.01
    assert abs(np.corrcoef(numbers[1:], numbers[:-1])[0, 1]) < 3 / len(numbers) ** 0.5
