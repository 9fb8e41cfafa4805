import pytest
from hypothesis import Phase, find, given, settings
from hypothesis.errors import NoSuchExample

from parity.harness.twins import all_twins
from parity.testing.twins import FEWEST_ANSWERED, assert_twins_agree, examples_of, strategy_of

each_twin = pytest.mark.parametrize("twin", all_twins(), ids=lambda twin: twin.name)


@each_twin
def test_twin_agrees_with_r(twin, r, pytestconfig):
    if (package := twin.unpinned) and not pytestconfig.getoption("own_r"):
        assert not r.eval("requireNamespace(package, quietly = TRUE)", package=package).scalar
        pytest.skip(f"the pinned R lacks {package}; give --own-r an R that has it")
    answered = []

    @settings(max_examples=twin.examples)
    @given(examples_of(twin))
    def agrees(example):
        answered.append(assert_twins_agree(r, *example))

    agrees()
    assert sum(answered) >= len(answered) * FEWEST_ANSWERED, "R refused most of the calls"


@each_twin
def test_every_argument_is_in_a_call_that_r_answers(twin, r, pytestconfig):
    unseen = set(twin.arguments)
    can_ask = not twin.unpinned or pytestconfig.getoption("own_r")

    def leaves_none_unseen(call):
        new = unseen & {*twin.arguments[: len(call.args)], *call.kwargs}
        if new and (not can_ask or assert_twins_agree(r, call)):
            unseen.difference_update(new)
        return not unseen

    search = settings(max_examples=5000, phases=[Phase.generate])
    try:
        find(strategy_of(twin), leaves_none_unseen, settings=search)
    except NoSuchExample:
        pytest.fail(f"no call that R answers has {sorted(unseen)}")
