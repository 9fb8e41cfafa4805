import pytest

from parity.harness.bridge.to_r import Call
from parity.testing.twins import assert_twins_agree

FAILS = ["é", "£5", " éab", "1 éab", "1iéab", "Infé a", "1\n2£", "NA\néab", "T\néab"]
READS = ["aé", "a\néab", "Téab", "T\n1éab", "1+éab", "Ã©"]


@pytest.mark.parametrize("rows", FAILS + READS)
def test_text_marked_as_latin1_fails_where_it_does_in_r(r, tmp_path, rows):
    (tmp_path / "a.csv").write_text(f"h\n{rows}\n", "cp1252")
    call = Call("utils::read.csv", str(tmp_path / "a.csv"), encoding="latin1")
    assert assert_twins_agree(r, call) == (rows in READS)
