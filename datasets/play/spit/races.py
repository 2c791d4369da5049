"""The last seconds of a round, with a race for the pile run in any of the ways that people might run one."""

from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from datasets.chance import Chance
from datasets.play.habits import Habits
from datasets.play.players import play_round
from datasets.play.script import SIDE, Hand, Key, Script
from referee.rules.cards import Pile, Player

_USUAL = {"hovers": 0.15, "bounces": 0.15}
_UNRULY = {"hovers": 0.25, "soft": 0.15, "skids": 0.12, "bounces": 0.25, "twice": 0.08, "drags": 0.2}


@dataclass(frozen=True)
class StagedRace:
    script: Script
    finisher: Player
    laid: float  # when the last card landed
    pile: Pile  # that the winner slapped
    touched: dict[Player, float]  # when each hand first came down, the winner first; the loser's may never
    ways: dict[Player, tuple[str, ...]]  # what was unusual about each slap

    @property
    def winner(self) -> Player:
        return next(iter(self.touched))


def stage_race(seed: int, margin_s: float, *, natural: bool, unruly: bool, swooping: bool = False) -> StagedRace:
    """If `unruly`, either hand may land softly, skid, slap twice or drag its pile home, and the loser may give up.

    A hand speeds up all the way to the pile, unless `swooping`.
    """
    habits = Habits(fouls=0, races=0, pauses=0, slap_margin_s=margin_s, natural=natural, messy=seed % 2 > 0)
    for attempt in count():
        script = play_round(seed * 100 + attempt, habits)
        end, slap = (next((e for e in script.events if e["type"] == kind), {}) for kind in ("round_end", "slap"))
        if end.get("player") and slap:
            break
    winner, chance = Player(slap["player"]), Chance(f"race {seed}")
    touched, ways = {}, dict.fromkeys(Player, tuple[str, ...]())
    for player in (winner, winner.opponent):
        keys = script.hands[Hand(player)]
        last = max(n for n, key in enumerate(keys) if key.strike)
        touched[player] = (down := keys[last]).t
        if unruly or swooping:
            del keys[last - 1 - keys[last - 2].flat :]
            if unruly and player != winner and chance.often(0.08):
                ways[player] = ("gives up",)
                script.knocks[:] = [knock for knock in script.knocks if knock[0] != touched[player]]
                del touched[player]
            else:
                ways[player] = _slap(script, player, down, chance, _UNRULY if unruly else _USUAL, swooping)
    script.duration = slap["t"] + 1.5
    script.knocks[:] = [knock for knock in script.knocks if knock[0] < script.duration]
    return StagedRace(script, Player(end["player"]), end["t"], Pile(slap["pile"]), touched, ways)


def _slap(
    script: Script, player: Player, down: Key, chance: Chance, shares: dict[str, float], swooping: bool
) -> tuple[str, ...]:
    keys, t, back = script.hands[Hand(player)], down.t, SIDE[player]
    ways = tuple(way for way, share in shares.items() if chance.often(share))

    def at(when: float, back_cm: float = 0, lift: float = 0, strike: bool = False) -> None:
        keys.append(Key(when, down.x, down.y + back * back_cm, lift, strike, flat=True))

    flight, drop = chance.scale(0.13, 0.45) + 0.08 * swooping, chance.uniform(0.06, 0.16)
    over = max(t - drop - chance.scale(0.03, 0.6), keys[-1].t + 0.12) if "hovers" in ways else t
    if over >= t - drop:
        over, ways = t, tuple(way for way in ways if way != "hovers")
    keys.append(replace(keys[-1], t=max(over - flight, keys[-1].t), lift=chance.uniform(4, 14), flat=True, arc=0))
    if over < t:
        behind, lift = chance.uniform(0, 8), chance.uniform(4, 12)
        at(over, behind, lift)
        at(t - drop, behind, lift)
    elif swooping and "soft" not in ways and keys[-1].t < t - 0.1:
        keys += _swoop(keys[-1], down, chance)
    at(t, strike="soft" not in ways)
    at(t + 1e-4, strike=True)  # which puts a later hand on top of it
    loudness = chance.scale(0.03, 0.4) if "soft" in ways else chance.scale(0.25, 0.9)
    script.knocks[:] = [(when, loudness if when == t else was) for when, was in script.knocks]
    if "skids" in ways:
        at(t + chance.uniform(0.04, 0.12), -chance.uniform(0.5, 2.5))
    elif "bounces" in ways or "twice" in ways:
        at(t + chance.scale(0.02, 0.15))
        at(keys[-1].t + chance.uniform(0.1, 0.25), chance.uniform(1, 14), chance.uniform(3, 10))
        if "twice" in ways:
            at(keys[-1].t + chance.uniform(0.1, 0.2), strike=True)
            script.knocks.append((keys[-1].t, loudness * chance.uniform(0.4, 1.2)))
    if "drags" in ways:
        keys.append(replace(keys[-1], t=keys[-1].t + chance.uniform(0.2, 0.7), strike=False))
        at(keys[-1].t + chance.uniform(0.3, 0.7), 20, keys[-1].lift)
    return ways


def _swoop(start: Key, down: Key, chance: Chance) -> list[Key]:
    """A reach, which slows as it nears the pile, runs into a short drop. Either may be most of the motion."""
    times = np.arange(start.t, down.t - 0.002, 0.004)
    part = (times - start.t) / (down.t - start.t)
    drops_at = max(1 - chance.uniform(0.03, 0.12) / (down.t - start.t), 0.2)
    slows_by = drops_at + (1.25 - drops_at) * chance.random() ** 2  # past 1, the table cuts the reach short
    reach = np.minimum(np.append(part, 1) / slows_by, 1)
    reach = reach**2 * (3 - 2 * reach)
    drop, share = np.maximum((part - drops_at) / (1 - drops_at), 0) ** chance.uniform(1, 2), chance.uniform(0.03, 0.25)
    way = (1 - share) * reach[:-1] / reach[-1] + share * drop
    lifts = (start.lift + (chance.uniform(2, 8) - start.lift) * way) * (1 - drop)
    return [
        Key(t, start.x + (down.x - start.x) * gone, start.y + (down.y - start.y) * gone, lift, flat=True)
        for t, gone, lift in zip(times.tolist(), way.tolist(), lifts.tolist(), strict=True)
    ][1:]
