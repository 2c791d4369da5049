"""Counts what the camera showed, beside what had really happened. `referee/judging/likelihood.py` reads the result."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.material import Trial, each
from models.fitting.curves import Sample, curve, ratio
from models.fitting.games import trials
from models.fitting.truth import Life, Truth, Was
from referee.judging.deck import Deck
from referee.judging.looks import Zone, look_beneath, look_of, look_of_arms, shows_alone, shows_through
from referee.judging.scales import BEAT_S, IN_PLACE, LONG_S, MOMENT_S, PAUSE_S, SURE
from referee.judging.visits import Sign, sign
from referee.rules.cards import DECK, RANKS, Player
from referee.rules.house import Game

_AGES_S = (0, 0.07, 0.2, 0.4, 0.8, PAUSE_S)  # at which the decoder may be asked about a track
_COURTS = ("J", "Q", "K")
_Counted = Iterator[tuple[str, Sample]]


def fit(work: Path) -> dict[str, Any]:
    samples = defaultdict[str, list[Sample]](list)
    for counted in each(partial(_count, work=work), [trial for trial in trials() if not trial.is_slow]):
        for name, sample in counted:
            samples[name].append(sample)
    totals = {name: np.array(counted).sum(axis=0)[1:].tolist() for name, counted in samples.items()}
    tables: dict[str, Any] = {name: ratio(*totals[name]) for name in sorted(samples) if name.startswith("rate ")}
    tables |= {name: curve(samples[name], rises=False) for name in sorted(samples) if name.startswith("passing ")}
    tables["no hand"] = curve(_evened(samples["no hand"]), rises=False)
    tables["side pile"] = curve(_evened(samples["side pile"]), rises=True)
    return tables | {name: curve(samples[name], rises=True) for name in sorted(samples) if name.startswith("unseen, ")}


def _evened(samples: list[Sample]) -> list[Sample]:
    """So that the ratio is of likelihoods, and holds however often players do either thing."""
    _, above, below = np.array(samples).sum(axis=0)
    return [(x, one, other * above / below) for x, one, other in samples]


def _count(trial: Trial, work: Path) -> list[tuple[str, Sample]]:
    truth = Truth(trial.script(), trial.observed(work).observations)
    counted = [one for life in truth.others if life.zone == Zone.ROW for one in _slot(truth, life)]
    # The judge notices such a deck by itself, and then doubts all of its court cards.
    deck = Deck()
    is_muddled = any(deck.watch([life.last], (), 0) for life in truth.faces if life.last.let_go)
    for life in truth.faces:
        counted += _looks(life)
        if trial.networks and life.zone == Zone.CENTRE:  # the paper camera never reads a covered card
            counted += _again(truth, life)
        if life.zone == Zone.CENTRE and life.was == Was.LANDED:
            counted += [*_visit(truth, life), *_origin(truth, life, trial.game)]
        if trial.networks and life.was == Was.LANDED and not is_muddled:
            counted += _reading(life)
    return counted


def _looks(life: Life) -> _Counted:
    assert life.zone
    for now in (life.last.since + age for age in _AGES_S) if life.was in (Was.LANDED, Was.PASSING) else ():
        track = life.at(now)
        yield (
            f"passing {look_of(track, life.zone, now)}",
            (track.weight, life.was == Was.PASSING, life.was == Was.LANDED),
        )


def _again(truth: Truth, life: Life) -> _Counted:
    """How often a card in a pile gets another track, for each one that lands."""
    track, landed = life.at(life.last.since + PAUSE_S), life.was == Was.LANDED
    if life.stay is None or not (landed or track.is_settled):
        return
    yield "no hand", (track.brought, not landed, landed)
    yield "rate nudged", (0, life.was == Was.NUDGED, landed)
    above = [one for stay in truth.lying(truth.in_cm(life), track.since)[-1:] for one in truth.stays.get(stay, ())]
    is_alone = shows_alone(track, max((one.at(track.since + PAUSE_S).seen for one in above), default=track.since))
    yield "rate buried, and shows", (0, life.was == Was.BURIED and not is_alone, landed)
    yield "rate buried, and shows alone", (0, life.was == Was.BURIED and is_alone and bool(above), landed)
    if life.was == Was.UNCOVERED:
        before = truth.stays[life.stay][truth.stays[life.stay].index(life) - 1]
        yield "rate dragged", (0, abs(before.last.at - track.at) > IN_PLACE, 1)


def _visit(truth: Truth, life: Life) -> _Counted:
    """The hidden spell that this landing ended, and whose cards went down unseen in it."""
    assert life.stay
    track, unseen = life.at(life.last.since + MOMENT_S), set[str | None]()
    for stay in reversed([one for one in truth.lying(truth.in_cm(life), life.stay[1]) if one[1] < life.stay[1]]):
        if before := [one for one in truth.stays.get(stay, ()) if one.stay and one.last.since < track.since]:
            visit = truth.visits.to(before[-1].last, track.since, stay[1])
            yield "rate shows through", (0, shows_through(before[-1].at(track.since + BEAT_S), track), 1)
            for player, under in zip(Player, track.under, strict=True):
                for look in ("either way", look_of_arms(under)):
                    yield f"unseen, {look}", (min(visit.hidden_s, 2 * PAUSE_S), player in unseen, player not in unseen)
            return
        unseen.add(truth.laid_as(stay).get("player"))


def _origin(truth: Truth, life: Life, game: Game) -> _Counted:
    """What showed where the card came from: its slot, or in Speed the hand's way from a side pile."""
    assert life.stay
    track, event = life.at(life.last.since + MOMENT_S), truth.laid_as(life.stay)
    if game == Game.SPEED and event:
        yield "side pile", (track.turned[event["player"] == Player.B], event["type"] == "spit", event["type"] != "spit")
    if game == Game.SPIT and event.get("type") in ("play", "illegal", "too_late"):
        earlier = [stay for stay in truth.stays if stay[0] == life.stay[0] and stay[1] < life.stay[1]]
        slots = (
            [one for one in truth.stays[max(earlier)] if one.stay and one.last.since < track.since] if earlier else []
        )
        for slot in (one for one in slots[-1:] if not one.layout.is_in_centre(one.last.at)):
            shown = sign(slot.at(track.since + BEAT_S), track.since)
            for one in (Sign.GLIMPSED, Sign.STAYED):
                yield f"rate left, yet {one.name.lower()}", (0, shown == one, shown <= Sign.NOTHING)


def _slot(truth: Truth, life: Life) -> _Counted:
    """Whether a slot held a card while a back or bare table showed. One that is being turned up is still its own."""
    at = truth.in_cm(life)
    if not any(truth.lying(at, life.last.since - ago) for ago in (0, LONG_S)):  # it is no slot
        return
    for look, t in {
        look_beneath(track, t): t for t, track in zip(life.times[::-1], life.states[::-1], strict=True)
    }.items():
        before, now, after = ({card for card, _ in truth.lying(at, t + step)} for step in (-LONG_S, 0, BEAT_S))
        is_full = bool(now or before & after)
        yield f"rate full, if {look}", (0, is_full, not is_full)


def _reading(life: Life) -> _Counted:
    """The mistakes that the reader is sure of, for each name that it might have given instead."""
    assert life.stay
    odds, true = life.last.odds, life.stay[0]
    if life.last.let_go and odds.max() > SURE:
        read, courts = DECK[odds.argmax()], len(_COURTS) - 1 if true.rank in _COURTS else 0
        is_wrong, are_courts = read.rank != true.rank, bool(courts) and read.rank in _COURTS
        yield "rate other court", (0, is_wrong and are_courts, courts)
        yield "rate other rank", (0, is_wrong and not are_courts, len(RANKS) - 1 - courts)
        yield "rate other suit", (0, read.suit != true.suit and read.is_red == true.is_red, 1)
        yield "rate other colour", (0, read.is_red != true.is_red, 2)
