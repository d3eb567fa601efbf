"""Who masks with whom in a step, how many must survive it, and how they share its noise."""

from collections.abc import Collection
from dataclasses import dataclass

from fedps_protocol.messages import Step

SMALLEST_SHARING_COHORT = 10


def fewest_survivors(size: int) -> int:
    """A step goes on when up to 30% of its cohort drops out."""
    return size - 3 * size // 10


def noise_sharers(size: int) -> int:
    """How many members' noise together makes up the whole. In a small cohort, each one's does."""
    return fewest_survivors(size) if size >= SMALLEST_SHARING_COHORT else 1


@dataclass(frozen=True)
class Cohort:
    """Members sit in a ring, each linked to its `neighbours` nearest (Bell et al., 2020).

    With enough neighbours, everyone is linked to everyone (Bonawitz et al., 2017).
    """

    size: int
    neighbours: int

    @classmethod
    def of(cls, step: Step) -> "Cohort":
        return cls(step.cohort, step.neighbours)

    @property
    def complete(self) -> bool:
        return self.neighbours >= self.size - 1

    @property
    def threshold(self) -> int:
        """Shares that rebuild a secret: a majority, so no member can lose both of its secrets."""
        return fewest_survivors(self.size) if self.complete else self.neighbours // 2 + 1

    def holders(self, position: int) -> list[int]:
        """Who holds shares of this member's secrets, itself included, in the order of shares."""
        if self.complete:
            return list(range(self.size))
        reach = self.neighbours // 2
        return [(position + offset) % self.size for offset in range(-reach, reach + 1)]

    def can_go_on(self, members: Collection[int]) -> bool:
        """Whether enough remain, all linked up: a cut-off group's own sum would show."""
        if len(members) < fewest_survivors(self.size) or max(members) >= self.size:
            return False
        seats = sorted(members)
        gaps = (b - a for a, b in zip(seats, [*seats[1:], seats[0] + self.size], strict=True))
        return self.complete or sum(gap > self.neighbours // 2 for gap in gaps) < 2
