"""quanteda 3's calls, as the steps that quanteda 4 and the port take to the same result.

Its dfm() also tokenized, grouped, looked up, selected and stemmed, and its "word" is "word3".
"""

from dataclasses import replace

from parity.harness.bridge.robject import NULL, RObject
from parity.harness.bridge.to_r import to_r
from parity.harness.bridge.trace import TracedCall

_TOKENIZING = (
    *("what", "remove_punct", "remove_symbols", "remove_numbers", "remove_url"),
    *("remove_separators", "split_hyphens", "split_tags", "include_docvars", "padding"),
)
_MATCHING = ("valuetype", "case_insensitive")
_STAGES = ("groups", "dictionary", "thesaurus", "select", "remove", "stem")
_KNOWN = ("x", "tolower", "remove_padding", "verbose", *_TOKENIZING, *_MATCHING, *_STAGES)

CHANGED = ("tokens", "dfm")
"""The functions whose calls cannot be carried over as they stand."""

Given = tuple[RObject, str, RObject]  # an argument's value, how it was written, and its code


def modern_steps(call: TracedCall) -> tuple[list[TracedCall], list[str]] | None:
    """The steps, each of which takes the last one's result as x, and the arguments that R ignored.

    None if the call means the same in quanteda 4.
    """
    is_text = "character" in call.classes
    if call.name == "quanteda::tokens" and is_text:
        return [_step(call, "tokens", _with_word3(_given(call, ())), call.warnings)], []
    if call.name == "base::as.data.frame" and len(call.arguments) == 1:
        return [_step(call, "convert", _given(call, ()) | {"to": _constant("data.frame")})], []
    if call.name != "quanteda::dfm":
        return None
    given = _given(call, ("tolower", "remove_padding"))
    if "remove_padding" in given and given["remove_padding"][0].type != "logical":
        given["remove"] = given.pop("remove_padding")  # which R's matching mistook
    if is_text or given.keys() & set(_TOKENIZING):  # then all reach tokens(), which completes them
        given = {_completed(name): argument for name, argument in given.items()}
    if not is_text and not given.keys() & {*_TOKENIZING, *_STAGES}:
        return None
    is_dfm = "dfm" in call.classes
    ignored = [name for name in given if name not in _KNOWN or (is_dfm and name in _TOKENIZING)]
    given = {name: argument for name, argument in given.items() if not argument[0].is_null}
    plan = _plan(given, "dfm" if is_dfm else "tokens", is_text)
    steps, x = [], given["x"]
    for function, arguments in plan:
        steps.append(_step(call, function, {"x": x, **arguments}))
        x = (NULL, made_by(steps[-1]), NULL)
    return steps, ignored


def made_by(step: TracedCall) -> str:
    """The variable that holds a step's result."""
    return "toks" if step.name.startswith("quanteda::tokens") else "counts"


def _plan(given: dict[str, Given], kind: str, is_text: bool) -> list[tuple[str, dict[str, Given]]]:
    def those(*names: str) -> dict[str, Given]:
        return {name: given[name] for name in names if name in given}

    stages = _stages(given, those(*_MATCHING))
    stages = [(f"{kind}_{verb}", arguments) for verb, arguments in stages]
    counting = those("tolower", "remove_padding")
    tokenizing = those(*_TOKENIZING)
    if kind == "dfm":
        return [("dfm", counting), *stages]
    first = [("tokens", _with_word3(tokenizing) if is_text else tokenizing)]
    if stages and ("tolower" not in given or given["tolower"][0].scalar):
        stages = [("tokens_tolower", {}), *stages]
        counting["tolower"] = _constant(False)
    return [*(first if is_text or tokenizing else []), *stages, ("dfm", counting)]


def _stages(
    given: dict[str, Given], matching: dict[str, Given]
) -> list[tuple[str, dict[str, Given]]]:
    stages = []
    if "groups" in given:
        stages.append(("group", {"groups": given["groups"]}))
    if "thesaurus" in given:
        options = {"dictionary": given["thesaurus"], "exclusive": _constant(False)}
        stages.append(("lookup", options | matching))
    elif "dictionary" in given:
        stages.append(("lookup", {"dictionary": given["dictionary"]} | matching))
    for name, verb in (("select", "keep"), ("remove", "remove")):
        if name in given:
            stages.append((verb, {"pattern": given[name]} | matching))
    if "stem" in given and given["stem"][0].scalar:
        stages.append(("wordstem", {}))
    return stages


def _given(call: TracedCall, by_position: tuple[str, ...]) -> dict[str, Given]:
    unclaimed = (name for name in by_position if name not in dict(call.arguments))
    trees = call.code.data or [NULL] * len(call.arguments)
    return {
        name or next(unclaimed, ""): (value, call.written.get(name, "?") if name else "?", tree)
        for (name, value), tree in zip(call.arguments, trees, strict=True)
    }


def _completed(name: str) -> str:
    longer = [full for full in _TOKENIZING if full.startswith(name)]
    return longer[0] if len(longer) == 1 and name not in _KNOWN else name


def _with_word3(given: dict[str, Given]) -> dict[str, Given]:
    is_word = "what" not in given or given["what"][0].data == ["word"]
    return given | {"what": _constant("word3")} if is_word else given


def _constant(value: str | bool) -> Given:
    return to_r(value), "", NULL


def _step(
    call: TracedCall, function: str, given: dict[str, Given], warnings: list[str] | None = None
) -> TracedCall:
    return replace(
        call,
        name=f"quanteda::{function}",
        arguments=[(name, value) for name, (value, _, _) in given.items()],
        written={name: how for name, (_, how, _) in given.items()},
        code=RObject("list", [tree for _, _, tree in given.values()]),
        warnings=warnings or [],
    )
