"""The loop of every team game: it plays, keeps the rounds, checks for consensus and records."""

from typing import NamedTuple, Protocol

import numpy as np

from langgames.population.meetings import BATCH, LOOKAHEAD, Meetings
from langgames.rows import RowGrid
from learning import Learner
from learning.compiler import kernel

OPEN, CONSENSUS, STALLED = range(3)  # verdicts
PLAYED, WORTH_A_CHECK, OUT_OF_ROOM = range(3)  # why `Rules.play` returned

NEVER = 2**62
ROWS_A_CALL = 128
FREE_READS = 1000  # a survey of this many weights is too cheap to leave out

CLOCK = np.dtype(
    [
        (name, np.int64)
        for name in (
            "now",
            "successes",
            "verdict",
            "decided",
            "next_check",
            "next_row",
            "surveyed",
            "rows",
        )
    ]
)


class Rules(Protocol):
    """A game's state and rules: a NamedTuple of arrays and numbers, with these methods."""

    def prepare(self, meetings: Meetings, count: int) -> None:
        """Do whatever is best done for a whole new batch of meetings at once."""

    def play(
        self, learner: Learner, meetings: Meetings, base: int, first: int, last: int
    ) -> tuple[int, int, int]:
        """Play entries `first` to `last` of the batch that starts at interaction `base`.

        Gives the first entry not played, the successes, and why it returned.
        """

    def verdict(self, learner: Learner, meetings: Meetings) -> int:
        """OPEN, CONSENSUS or STALLED. It is asked often, so it should say OPEN quickly."""

    def tally(self, row: np.void) -> None:
        """Write the measures that are kept as running counts, and blank the costly ones."""

    def survey(self, learner: Learner, meetings: Meetings, row: np.void) -> None:
        """Write the costly measures."""

    def survey_reads(self, meetings: Meetings) -> int:
        """About how many weights a survey reads."""


class Ledger(NamedTuple):
    """The record of a run."""

    limit: int
    clock: np.ndarray  # one CLOCK
    marks: np.ndarray  # a ring: the successes before each of the latest rounds
    rows: np.ndarray  # rows not yet handed to the collector, and last the current one

    @classmethod
    def blank(cls, limit: int, window: int, row: np.dtype, checks: bool) -> "Ledger":
        clock = np.zeros(1, CLOCK)
        clock["next_check"] = 1 if checks else NEVER
        return cls(limit, clock, np.zeros(window + 1, np.int64), np.zeros(ROWS_A_CALL + 1, row))

    def write(self, row: np.void, round_length: int) -> None:
        now, successes = self.clock[0]["now"], self.clock[0]["successes"]
        first_round = max(0, now // round_length - (len(self.marks) - 1))
        recent = successes - self.marks[first_round % len(self.marks)]
        row["interactions"] = now
        row["rounds"] = now / round_length
        row["efficiency"] = recent / (now - first_round * round_length) if now else np.nan
        row["cumulative_efficiency"] = successes / now if now else np.nan


@kernel
def advance(
    rules: Rules,
    learner: Learner,
    meetings: Meetings,
    ledger: Ledger,
    grid: RowGrid,
    stop: int,
    halt: bool,
) -> bool:
    """Play toward interaction `stop`. Returns whether the game needs more room to go on.

    With nothing to play, or on halting at the verdict, it writes every measure into the ledger's
    last row.
    """
    clock, round_length = ledger.clock[0], meetings.round_length()
    now = base = batch_end = clock["now"]
    round_end = (now // round_length + 1) * round_length
    only_measure = now >= stop
    if clock["next_row"] <= now:
        clock["next_row"] = grid.after(now)
    status = PLAYED
    while True:
        if not only_measure:
            if now == batch_end:
                base, batch_end = now, min(now + BATCH, stop)
                meetings.draw(base, batch_end - base + LOOKAHEAD)
                rules.prepare(meetings, batch_end - base + LOOKAHEAD)
            end = min(batch_end, round_end, clock["next_check"], clock["next_row"])
            played, successes, status = rules.play(learner, meetings, base, now - base, end - base)
            now = clock["now"] = base + played
            clock["successes"] += successes
            if now == round_end:
                ledger.marks[now // round_length % len(ledger.marks)] = clock["successes"]
                round_end += round_length
            if now == clock["next_check"] or status == WORTH_A_CHECK:
                if now == clock["next_check"]:
                    clock["next_check"] += max(1, now // 100)
                if clock["verdict"] == OPEN and now <= ledger.limit:
                    clock["verdict"], clock["decided"] = rules.verdict(learner, meetings), now
                    only_measure = halt and clock["verdict"] != OPEN
        if only_measure or now == clock["next_row"]:
            row = ledger.rows[ROWS_A_CALL if only_measure else clock["rows"]]
            ledger.write(row, round_length)
            rules.tally(row)
            # A read takes up to a fifth as long as an interaction, and surveys get a tenth.
            affordable = rules.survey_reads(meetings) <= (now - clock["surveyed"]) // 2 + FREE_READS
            if only_measure or grid.complete or affordable:
                rules.survey(learner, meetings, row)
            if only_measure:
                return False
            if affordable:
                clock["surveyed"] = now
            clock["rows"] += 1
            clock["next_row"] = grid.after(now)
        if now == stop or status == OUT_OF_ROOM or clock["rows"] == ROWS_A_CALL:
            return status == OUT_OF_ROOM
