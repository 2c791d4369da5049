"""Vision never runs a network itself. It asks for a batch and is given the outputs, so a driver may answer late."""

from collections.abc import Generator, Iterable
from typing import Literal, NamedTuple, TypeVar

from referee.capture.arrays import Array, Image

_Result = TypeVar("_Result")


class Question(NamedTuple):
    network: Literal["finder", "reader", "index"]
    picture: Image  # of that network's size


Steps = Generator[list[Question], list[Array], _Result]  # yields questions, is sent their answers, returns a result


def together(jobs: Iterable[Steps[_Result]]) -> Steps[list[_Result]]:
    """Runs them side by side, so that their questions go out in one batch."""
    running, results = dict(enumerate(jobs)), dict[int, _Result]()
    answers: dict[int, list[Array]] = {}
    while running:
        asked = {}
        for number, job in list(running.items()):
            try:
                asked[number] = job.send(answers[number]) if number in answers else next(job)
            except StopIteration as stop:
                results[number] = stop.value
                del running[number]
        if asked:
            outputs = iter((yield [question for questions in asked.values() for question in questions]))
            answers = {number: [next(outputs) for _ in questions] for number, questions in asked.items()}
    return [results[number] for number in sorted(results)]
