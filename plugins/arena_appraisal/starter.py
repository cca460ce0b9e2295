"""An appraiser. Try it with `arena run appraisal THIS_FILE`."""

from arena_appraisal import Appraiser, Results


class Careful(Appraiser):
    """Asks the sellers that it trusts most, and weighs them by that trust: both are defaults."""

    def __init__(self, memory: float = 0.8) -> None:  # set it with THIS_FILE,memory=0.5
        self.memory = memory

    def review(self, results: Results) -> None:
        for opinion in results.opinions:  # last step's, now that the true values are known
            seller, era = opinion.seller, opinion.era
            accuracy = 1 / (1 + 10 * opinion.error**2)  # an error of 0.5 is 50% off
            old = self.trust[seller, era]  # every seller starts at 1 in every era
            self.trust[seller, era] = self.memory * old + (1 - self.memory) * accuracy
            if opinion.error > 10:  # no honest seller is this far off
                self.trust[seller] = -1000  # so never ask it again, in any era

    def choose_efforts(self, requests: object) -> float:
        return 4.0  # for each opinion that we sell at 10; more effort makes it more accurate
