"""Tick a finished child's box in every open parent, and untick what we ticked when the child is reopened."""

from collections.abc import Iterator

from lessonflow.lifecycle import comments
from lessonflow.lifecycle.actions import Action, Left, Post, Tick
from lessonflow.lifecycle.gate import Closings
from lessonflow.lifecycle.graph import Graph
from lessonflow.lifecycle.issue import Issue
from lessonflow.lifecycle.reading import Reading


def ticks(child: Reading, graph: Graph, closings: Closings, now: float) -> Iterator[Action | Left]:
    if not closings.finishes(child.ref):
        yield from _unticks(child)
        if child.is_closed:
            yield Left(child.number, f"propagates nothing: {child.why_not_done}")
        return
    boxes = graph.parents.get(child.ref, [])
    unticked = {parent.number for parent, box in boxes if not box.ticked}
    for parent in {parent.number: parent for parent, _ in boxes}.values():
        if parent.number in unticked:
            yield (tick := _tick(child, parent.number, closings))
            yield from _checked_off(child, parent.number, tick)
        elif _may_be_our_tick(child, parent, now - graph.machine.recent_seconds):
            yield from _checked_off(child, parent.number)


def _tick(child: Reading, parent: int, closings: Closings) -> Tick:
    failed = comments.tick_failed(parent, child.tick_turn(parent))
    apology = None if failed.key in child.keys else Post(child.number, failed, reason="the tick failed")
    return Tick(child.number, parent, on_failure=apology, reason="it is done", needs=closings.needs(child.ref))


def _checked_off(child: Reading, parent: int, *needs: Action) -> Iterator[Post]:
    if parent not in child.ticked_in:
        comment = comments.ticked(parent, child.tick_turn(parent))
        yield Post(child.number, comment, reason=f"its box in #{parent} is ticked", needs=needs)


def _may_be_our_tick(child: Reading, parent: Issue, horizon: float) -> bool:
    """A run may have died between the tick and the comment, if the parent was edited after a recent close."""
    return child.is_closed and parent.created < parent.updated and horizon <= child.closed_at <= parent.updated


def _unticks(child: Reading) -> Iterator[Action]:
    for parent, position in child.ticked_in.items():
        if not child.is_closed or child.reopened_at > position:
            yield (untick := Tick(child.number, parent, ticked=False, reason="it was reopened"))
            comment = comments.unticked(parent, child.tick_turn(parent))
            yield Post(child.number, comment, reason="it was reopened", needs=(untick,))
