"""The R that answers a test run's questions. It starts when first needed, and again if it dies."""

from parity.errors import RError, RUnavailableError
from parity.harness.bridge import installation
from parity.harness.bridge.robject import NULL, RObject
from parity.harness.bridge.session import RSession
from parity.testing.oracle.question import Answer, Question
from parity.testing.oracle.run import Run

# The bridge sends only a value's data, so R adds its own serialisation, which only R reads.
_ASK = """list(
  value = value,
  stream = globalenv()$.Random.seed,
  whole = if (!is.atomic(value) || !is.null(attributes(value))) base::serialize(value, NULL)
)"""


class LiveR:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._session: RSession | None = None

    def ask(self, question: Question) -> tuple[Answer, RObject]:
        """The answer, and the bytes from which R can make its value again."""
        session = self._session if self._session and self._session.running else self._start()
        try:
            reply = session.eval(_ASK, stream=question.stream, value=question.call)
        except RError as error:
            return Answer(error=str(error)), NULL
        except BaseException:
            self.close()  # if it was interrupted, its reply would pass for the next call's
            raise
        return Answer(reply["value"], reply["stream"]), reply["whole"]

    def _start(self) -> RSession:
        self.close()
        run = self._run
        session = RSession(installation.choose(run.r, run.r_packages, lambda _: None), cwd=run.root)
        try:
            for name in run.sources:
                _source(session, name)
        except BaseException:
            session.close()
            raise
        self._session = session
        return session

    def close(self) -> None:
        if self._session:
            self._session.close()
        self._session = None


def _source(session: RSession, name: str) -> None:
    try:
        session.eval('{base::source(path, encoding = "UTF-8"); NULL}', path=name)
    except RError as error:
        raise RUnavailableError(f"R could not source {name}: {error}") from None
