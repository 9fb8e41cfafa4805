import pytest

from parity.harness.bridge.to_r import Call
from parity.testing.twins import assert_twins_agree


@pytest.mark.parametrize("kind", ["integer", "numeric", "logical", "factor", "character", "NULL"])
@pytest.mark.parametrize("names", [("2", "1"), ("1.50", "1e5"), ("T", "F"), ("1", "01"), ("1", "")])
def test_a_column_of_row_names_may_have_any_class(r, tmp_path, kind, names):
    (tmp_path / "a.csv").write_text("a\n{},x\n{},y\n".format(*names))
    assert_twins_agree(r, Call("utils::read.csv", str(tmp_path / "a.csv"), colClasses=[kind, None]))
