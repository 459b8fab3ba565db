"""Storing the learning loop's state after each iteration, so that it can resume."""

from dataclasses import astuple, replace
from hashlib import sha256

import numpy as np

from kb.evidence import CHECKPOINTS
from kb.folder import Change
from kb.progress import log, track
from kb.schema.facts import LEARNING_CURVE
from learners.bootstrap.loop import Loop
from learners.bootstrap.state import BELIEFS, RULES, State

PARTS = (BELIEFS, RULES, LEARNING_CURVE)


def run_with_checkpoints(loop: Loop, change: Change) -> State:
    """The loop's last state. A run that was cut short on the same input carries on."""
    prefix = f"{CHECKPOINTS}{_fingerprint(loop, change)}/"
    state = State(*(change.table(part, prefix) for part in PARTS))
    is_resumed = 0 < state.iteration <= loop.settings.iterations
    if is_resumed:
        log.info(f"Resuming after iteration {state.iteration}.")
    change.remove(*change.entries(CHECKPOINTS))
    states = loop.run(state if is_resumed else None)
    for state in track(states, "Learning", total=loop.settings.iterations + 1):
        for part, rows in zip(PARTS, (state.beliefs, state.rules, state.curve), strict=True):
            change.put(part, rows, prefix)
        change.commit()
    change.remove(*change.entries(CHECKPOINTS))
    return state


def _fingerprint(loop: Loop, change: Change) -> str:
    """Of all that a state depends on. The prior stands for the numbering of the phrases."""
    texts = [
        change.files[entry] for side in ("corpus/", "background/") for entry in change.entries(side)
    ]
    digest = sha256(repr([texts, replace(loop.settings, iterations=0)]).encode())
    digest.update(loop.integrator.prior.tobytes())
    for category in loop.categories:
        for value in astuple(category):
            plain = value.tolist() if isinstance(value, np.ndarray) else value
            digest.update(repr(sorted(plain) if isinstance(plain, frozenset) else plain).encode())
    return digest.hexdigest()[:16]
