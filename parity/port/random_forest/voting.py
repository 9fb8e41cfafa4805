"""Turn the votes of trees into classes."""

from typing import NamedTuple

import numpy as np

from parity.port.jit import bare_kernel, inner_kernel
from parity.port.random_forest.draws import running_best


class Ballot(NamedTuple):
    """By row: its `votes` for each class, their number, and its `choice` (-1 with no votes)."""

    votes: np.ndarray
    voters: np.ndarray
    choice: np.ndarray
    cutoff: np.ndarray
    scores: np.ndarray


def new_ballot(rows: int, cutoff: np.ndarray) -> Ballot:
    votes, voters = np.zeros((rows, len(cutoff)), np.int32), np.zeros(rows, np.int32)
    return Ballot(
        votes, voters, np.full(rows, -1, np.int32), np.array(cutoff), np.zeros(len(cutoff))
    )


@bare_kernel
def decide(ballot: Ballot, state: np.ndarray) -> None:
    """Choose afresh for every row with votes: the class whose share is largest over its cutoff."""
    scores = ballot.scores
    for row in range(len(ballot.voters)):
        if ballot.voters[row]:
            for label in range(len(scores)):
                scores[label] = ballot.votes[row, label] / ballot.voters[row] / ballot.cutoff[label]
            ballot.choice[row] = running_best(scores, len(scores), 0.0, state, np.bool_(False))


@inner_kernel
def count_errors(choice: np.ndarray, label: np.ndarray, out: np.ndarray) -> None:
    """By true class, add the rows that were chosen wrongly to ``out[0]``, and all to ``out[1]``."""
    for row in range(len(choice)):
        if choice[row] >= 0:
            out[0, label[row]] += choice[row] != label[row]
            out[1, label[row]] += 1
