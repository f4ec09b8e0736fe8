"""The loop of every team game: it plays, replaces robots, checks for consensus and records."""

from typing import NamedTuple, Protocol

import numpy as np

from langgames.games.ledger import NEVER, OPEN, ROWS_A_CALL, STALLED, Ledger
from langgames.games.turnover import Turnover
from langgames.population.meetings import BATCH, LOOKAHEAD, Meetings
from langgames.rows import RowGrid
from learning.compiler import kernel
from learning.minds import Minds

PLAYED, WORTH_A_CHECK, OUT_OF_ROOM = range(3)  # why `Rules.play` returned

FREE_READS = 1000  # a survey of this many weights is too cheap to leave out


class Stretch(NamedTuple):
    """Entries `first` to `last` of the batch that starts at interaction `base`."""

    base: int
    first: int
    last: int
    is_open: bool  # whether the verdict is still to come


class Rules(Protocol):
    """A game's state and rules: a NamedTuple of arrays and numbers, with these methods."""

    def prepare(self, meetings: Meetings, count: int) -> None:
        """Do whatever is best done for a whole new batch of meetings at once."""

    def play(self, minds: Minds, meetings: Meetings, stretch: Stretch) -> tuple[int, int]:
        """Mark successes in `meetings.won`. Gives the first entry not played, and why."""

    def renew(self, minds: Minds, meetings: Meetings, robot: int, newcomer: int) -> None:
        """Make a robot naive. No two newcomers have the same number."""

    def verdict(self, minds: Minds, meetings: Meetings, now: int) -> int:
        """OPEN, CONSENSUS or STALLED. It is asked often, so it should say OPEN quickly."""

    def tally(self, minds: Minds, meetings: Meetings, ledger: Ledger, number: int) -> None:
        """Write a row's cheap measures and any details, and blank the costly ones."""

    def survey(self, minds: Minds, meetings: Meetings, row: np.void) -> None:
        """Write the costly measures."""

    def survey_reads(self, meetings: Meetings) -> int:
        """About how many weights a survey reads."""


@kernel
def advance(
    rules: Rules,
    minds: Minds,
    meetings: Meetings,
    turnover: Turnover,
    ledger: Ledger,
    grid: RowGrid,
    stop: int,
    halt: bool,
) -> bool:
    """Play toward interaction `stop`. Returns whether the game needs more room to go on.

    With nothing to play, or on halting at the verdict, it writes every measure into the ledger's
    last row.
    """
    clock = ledger.clock[0]
    now = base = batch_end = clock["now"]
    only_measure = now >= stop
    if clock["next_row"] < now:
        clock["next_row"] = grid.after(now)
    status, next_departure = PLAYED, now if minds.is_eventful else NEVER
    while True:
        is_due = False
        if not only_measure:
            if now == batch_end:
                base, batch_end = now, min(now + BATCH, stop)
                meetings.draw(base, batch_end - base + LOOKAHEAD)
                if minds.is_eventful:
                    meetings.draw_kinds(batch_end - base + LOOKAHEAD)
                rules.prepare(meetings, batch_end - base + LOOKAHEAD)
            is_open = clock["verdict"] == OPEN and now < ledger.limit
            end = min(batch_end, next_departure, clock["next_check"], clock["next_row"])
            stretch = Stretch(base, now - base, end - base, is_open)
            played, status = rules.play(minds, meetings, stretch)
            ledger.book(meetings, base, now - base, played)
            now = clock["now"] = base + played
            if minds.is_eventful and now == next_departure:
                next_departure = turnover.replace(rules, minds, meetings, clock)
            is_due = now == clock["next_check"] or status == WORTH_A_CHECK
            is_due = is_due and is_open and now <= ledger.limit
            if now == clock["next_check"]:
                clock["next_check"] += max(1, (now - meetings.origin) // 100)
        if is_due or only_measure:
            standing = rules.verdict(minds, meetings, now)
            can_recover = turnover.chance > 0 or meetings.noise > 0
            clock["standing"] = OPEN if standing == STALLED and can_recover else standing
            if is_due:
                clock["verdict"], clock["decided"] = clock["standing"], now
                only_measure = halt and clock["verdict"] != OPEN
        if only_measure or now == clock["next_row"]:
            number = ROWS_A_CALL if only_measure else clock["rows"]
            row = ledger.write(meetings, number)
            rules.tally(minds, meetings, ledger, number)
            # A read takes up to a fifth as long as an interaction, and surveys get a tenth.
            affordable = rules.survey_reads(meetings) <= (now - clock["surveyed"]) // 2 + FREE_READS
            if only_measure or grid.complete or affordable:
                rules.survey(minds, meetings, row)
            if only_measure:
                return False
            if affordable:
                clock["surveyed"] = now
            clock["rows"] += 1
            clock["next_row"] = grid.after(now)
        if now == stop or status == OUT_OF_ROOM or clock["rows"] == ROWS_A_CALL:
            return status == OUT_OF_ROOM
