import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample

from parity.harness.twins import all_twins
from parity.testing.strategies import seeds
from parity.testing.twins import assert_twins_agree, strategy_of

each_twin = pytest.mark.parametrize("twin", all_twins(), ids=lambda twin: twin.name)


def is_slow(twin):
    """Whether each of its examples fits a model."""
    models = ("e1071", "glmnet", "irlba", "random_forest", "rpart", "stats")
    fits = twin.python.__module__.split(".")[2] in models or "caret_train" in twin.strategy
    return fits and "control" not in twin.name.lower()


@each_twin
def test_twin_agrees_with_r(twin, r, pytestconfig):
    if (package := twin.unpinned) and not pytestconfig.getoption("own_r"):
        assert not r.eval("requireNamespace(package, quietly = TRUE)", package=package).scalar
        pytest.skip(f"the pinned R lacks {package}; give --own-r an R that has it")
    soak = pytestconfig.getoption("soak")
    if soak and is_slow(twin):
        soak = -(-soak // 10)
    answered = []

    @settings(max_examples=soak or twin.examples, derandomize=not soak)
    @given(strategy_of(twin), seeds(), st.sampled_from(["Rejection", "Rounding"]))
    def agrees(call, seed, sample_kind):
        answered.append(assert_twins_agree(r, call, seed, sample_kind))

    agrees()
    assert sum(answered) >= len(answered) / 3, "R refused most of the calls"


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
