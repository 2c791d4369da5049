import pytest
from hypothesis import settings

from referee import watch
from referee.bundled import DEMO_CLIP

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def demo_calls():
    return list(watch(DEMO_CLIP))
