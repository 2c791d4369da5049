from referee.vision.steps import together


def asking(*questions):
    answers = []
    for question in questions:
        answers += yield [question]
    return answers


def test_jobs_that_run_together_ask_in_one_batch_and_each_gets_its_own_answers():
    steps = together([asking("a", "b"), asking(), asking("c")])
    assert next(steps) == ["a", "c"]
    assert steps.send(["A", "C"]) == ["b"]
    try:
        steps.send(["B"])
    except StopIteration as stop:
        results = stop.value
    assert results == [["A", "B"], [], ["C"]]
