import pytest

from parity.errors import InputError
from parity.harness.twins import all_twins
from parity.port.flags import flags_of

FLAGS = [(twin.python, flag) for twin in all_twins() for flag in flags_of(twin.python)]


@pytest.mark.parametrize(("function", "flag"), FLAGS)
def test_text_is_no_truth_value(function, flag):
    with pytest.raises(InputError, match=f"{flag} must be True or False"):
        function(**{flag: "FALSE"})
