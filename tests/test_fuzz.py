import pytest

from tests.fuzz import READERS, try_case


@pytest.mark.parametrize("kind", READERS)
def test_a_spoiled_file_is_read_or_refused(kind):
    assert {try_case(kind, seed) for seed in range(80)} | {False} == {True, False}
