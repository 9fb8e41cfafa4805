"""Turn the votes of trees into classes."""

from typing import NamedTuple

import numpy as np

from parity.port.base import mersenne
from parity.port.jit import bare_kernel, fused_kernel
from parity.port.random_forest.descent import Descent, find_leaves
from parity.port.random_forest.draws import running_best
from parity.port.random_forest.nodes import NO_CLASS, Trees, nodes_between
from parity.port.random_forest.table import Table

TIED = -1


class Ballot(NamedTuple):
    """By row: its `votes` for each class, their number, and its `choice` (-1 with no votes).

    randomForest draws for every row each time that it decides. Unless the lead is `TIED`, only the
    number of those `draws` matters.
    """

    votes: np.ndarray
    voters: np.ndarray
    choice: np.ndarray
    draws: np.ndarray
    cutoff: np.ndarray
    scores: np.ndarray


def new_ballot(rows: int, cutoff: np.ndarray) -> Ballot:
    votes, (voters, draws) = np.zeros((rows, len(cutoff)), np.int32), np.zeros((2, rows), np.int32)
    choice = np.full(rows, -1, np.int32)
    return Ballot(votes, voters, choice, draws, np.array(cutoff), np.zeros(len(cutoff)))


@fused_kernel
def _score(ballot: Ballot, row: int) -> None:
    """Set `scores` to each class's share of the votes, over its cutoff."""
    votes, voters = ballot.votes[row], ballot.voters[row]
    for label in range(len(votes)):
        ballot.scores[label] = votes[label] / voters / ballot.cutoff[label]


@fused_kernel
def _foresee(scores: np.ndarray) -> tuple[int, int]:
    """What `running_best` would choose, and the draws that it would take."""
    best, choice, draws, is_tied = 0.0, 0, 0, False
    for label in range(len(scores)):
        is_ahead, is_level = scores[label] > best, scores[label] == best
        choice, draws = choice + is_ahead * (label - choice), draws + is_ahead + is_level
        best, is_tied = max(best, scores[label]), is_level | (is_tied & ~is_ahead)
    return choice, TIED if is_tied else draws


@bare_kernel
def add_votes(
    table: Table,
    trees: Trees,
    starts: np.ndarray,
    rows: np.ndarray,
    descent: Descent,
    ballot: Ballot,
    first: int,
) -> None:
    """Add the vote of every tree on each of `rows`. The choices stand only after `decide`.

    The table's rows are those of the ballot from `first`.
    """
    for number in range(len(starts) - 1):
        tree = nodes_between(trees, starts[number], starts[number + 1])
        find_leaves(table, tree, rows, descent)
        for i in range(len(rows)):
            row, label = np.uint32(first + rows[i]), tree.target[descent.leaf[rows[i]]]
            if label != NO_CLASS:
                ballot.votes[row, np.uint32(label)] += 1
            elif row:  # randomForest counts such a vote one cell too early
                ballot.votes[row - 1, -1] += 1
                ballot.draws[row - 1] = TIED if ballot.voters[row - 1] else 0
    for i in range(len(rows)):
        row = np.uint32(first + rows[i])
        ballot.voters[row] += len(starts) - 1
        _score(ballot, row)
        choice, ballot.draws[row] = _foresee(ballot.scores)
        if ballot.draws[row] != TIED:
            ballot.choice[row] = choice


@bare_kernel
def decide(ballot: Ballot, state: np.ndarray) -> None:
    """Choose afresh for every row with votes: the class whose share is largest over its cutoff."""
    owed = 0
    for row in range(len(ballot.draws)):
        if ballot.draws[row] != TIED:
            owed += ballot.draws[row]
            continue
        mersenne.skip(state, owed)
        _score(ballot, np.uint32(row))
        scores, owed = ballot.scores, 0
        choice = running_best(scores, len(scores), 0.0, state, np.bool_(False))
        ballot.choice[row] = choice if choice >= 0 else ballot.choice[row]
    mersenne.skip(state, owed)


@bare_kernel
def count_errors(ballot: Ballot, label: np.ndarray, out: np.ndarray) -> None:
    """By true class, add the rows that were chosen wrongly to ``out[0]``, and all to ``out[1]``."""
    for row in range(len(ballot.voters)):
        if ballot.voters[row]:
            out[0, label[row]] += ballot.choice[row] != label[row]
            out[1, label[row]] += 1
