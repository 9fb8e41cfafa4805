"""junit.xml: a test case for each check. What was not compared is an error, never a skip."""

from junitparser import Error, Failure, JUnitXml, Skipped, TestCase, TestSuite

from parity.harness.compare.outcome import Verdict
from parity.harness.result import Check, Result
from parity.printable import printable
from parity.report.text import details, where, words


def render_junit(result: Result) -> str:
    suite = TestSuite(f"parity {result.command}")
    suite.add_testcases(
        list(map(_case, result.checks))
    )  # added one by one, each would recount them all
    for problem in result.problems:
        case = TestCase("the run is whole", "run")
        case.result = [Error(printable(f"{problem.text} {problem.detail}".strip()))]
        suite.add_testcase(case)
    xml = JUnitXml()
    xml.add_testsuite(suite)
    xml.update_statistics()
    return f'<?xml version="1.0" encoding="utf-8"?>\n{xml.tostring().decode()}\n'


def _case(check: Check) -> TestCase:
    case = TestCase(printable(where(check)), printable(check.stage))
    if check.verdict == Verdict.WAIVED and check.waiver:
        case.result = [Skipped(printable(f"waived: {check.waiver.reason}"))]
    elif not check.verdict.passes:
        outcome = (Failure if check.verdict == Verdict.DIFFERENT else Error)(words(check.verdict))
        outcome.text = printable("\n".join(details(check)))
        case.result = [outcome]
    return case
