"""What a buyer expects of each seller's next opinion in each era."""

import numpy as np

from arena.arrays import Flags, Floats
from arena_appraisal.observations import Opinions

MEAN_TO_DEVIATION = float(np.sqrt(np.pi / 2))
RELATIVE_VARIANCE = np.pi / 2 - 1
"""Of |Z|, for a standard normal Z."""

GUESS_WEIGHT = 20

PROBATION = 4
"""Sound opinions that a suspect must deliver before it gets a weight."""


class Beliefs:
    """A seller's noise is (claimed expertise + an extra for all eras) x a ratio for each era.

    The more those ratios scatter, the less its claims count, as in empirical Bayes.
    """

    def __init__(self, seats: int, eras: int, worst: float) -> None:
        self.wild = 6 * max(worst, 1.0)
        self.cells = np.zeros((4, seats, eras))
        """Fading sums over delivered opinions: 1, claimed noise, absolute error, signed error."""
        self.silence = np.zeros(seats)
        """By seat, the chance that it does not deliver."""
        self.offences, self.banned_until = np.zeros((2, seats))
        self.sound = np.zeros(seats)
        """Sound opinions since the last wild one."""

    def learn(
        self, step: int, opinions: Opinions, truths: Floats, claimed: Floats, keep: float
    ) -> None:
        """Take in last step's opinions. `claimed` is the noise that sellers claim, by era."""
        seats = len(self.silence)
        asked = np.bincount(opinions.sellers, minlength=seats)
        silent = np.bincount(opinions.sellers, ~opinions.delivered, seats)
        self.silence += (1 - 0.7**asked) * (silent / np.maximum(asked, 1) - self.silence)
        # Until it is known what is normal here, only an absurd opinion is wild.
        usual = self.cells[2].sum() / max(self.cells[0].sum(), 1)
        wild = opinions.errors > (max(self.wild, 10 * usual) if usual else 5 * self.wild)
        sound = opinions.delivered & ~wild
        sellers, eras = opinions.sellers[sound], opinions.eras[sound]
        signed = opinions.values[sound] / truths[sound] - 1
        self.cells *= keep
        fresh = (
            np.ones(len(signed)),
            claimed[sellers, eras],
            MEAN_TO_DEVIATION * np.abs(signed),
            signed,
        )
        for sums, values in zip(self.cells, fresh, strict=True):
            np.add.at(sums, (sellers, eras), values)
        self.sound += np.bincount(sellers, minlength=seats)
        if wild.any():
            # One wild opinion costs nearly all of the next step's clients.
            offenders = np.unique(opinions.sellers[wild])
            self.offences[offenders] += 1
            self.banned_until[offenders] = step + 4 * 4 ** np.minimum(self.offences[offenders], 9)
            self.sound[offenders] = 0

    def cleared(self, plausible: Flags) -> Flags:
        """By seat, whether its opinions are safe to weigh."""
        cleared: Flags = (self.sound >= PROBATION) | (plausible & (self.offences == 0))
        return cleared

    def expect(self, claimed: Floats, plausible: Flags) -> tuple[Floats, Floats, Floats]:
        """By seller and era: the root mean square error, its relative uncertainty, and the bias."""
        counts, claims, errors, signed = self.cells
        extra = self._extra_noise(claimed, plausible)[:, None]
        # The floors keep a seller that beats its claims from seeming perfect.
        prior = np.maximum(claimed + extra, 0.3 * claimed + 0.01)
        expected = np.maximum(claims + counts * extra, 0.3 * claims + 0.01 * counts)
        ratios = (errors + 1e-9) / (expected + 1e-9)
        strength = self._prior_strength(ratios, plausible)[:, None]
        noise = prior * (counts * ratios + strength) / (counts + strength)
        doubt_of_seller = 0.3 / (counts.sum(axis=1)[:, None] + 3)
        doubt = np.sqrt(RELATIVE_VARIANCE / (counts + strength) + doubt_of_seller)
        # Bias is a share of the noise, the same in all eras. Thirty unbiased opinions are assumed.
        slant = signed.sum(axis=1) / (errors.sum(axis=1) + 30 * prior.mean(axis=1))
        return noise, doubt, slant[:, None] * noise

    def _extra_noise(self, claimed: Floats, plausible: Flags) -> Floats:
        """By seller, how far its errors exceed its claims, with precise opinions counting most."""
        counts, claims, errors, _ = self.cells
        weights = 1 / (claimed + 0.2) ** 2
        # A liar starts out as a fair seller, so that it gets tried in every era.
        guess = np.where(plausible, 0.1, 0.4 - claimed.mean(axis=1))
        excess = ((errors - claims) * weights).sum(axis=1) + GUESS_WEIGHT * guess
        extra: Floats = excess / ((counts * weights).sum(axis=1) + GUESS_WEIGHT)
        return extra

    def _prior_strength(self, ratios: Floats, plausible: Flags) -> Floats:
        """By seller, how many opinions its claim is worth: fewer, the more its ratios scatter."""
        counts = self.cells[0]
        known = counts / (counts + 8)
        by_chance = RELATIVE_VARIANCE / (counts + 8) * (counts > 0.5)
        scatter = (known * (ratios - 1) ** 2 - by_chance).sum(axis=1)
        guess = np.where(plausible, 0.1, 0.4) ** 2
        variance = (scatter + 2 * guess) / (known.sum(axis=1) + 2)
        strength: Floats = RELATIVE_VARIANCE / np.maximum(variance, 0.005)
        return strength
