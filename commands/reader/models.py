"""Finding a model through the `llm` library, and asking it within limits. Nothing goes to llm's own log."""

import os
import re
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import suppress
from copy import copy
from functools import partial
from threading import Thread
from typing import Any
from urllib.parse import urlsplit

from commands import outbound
from commands.reader.choice import ModelChoice
from ledger import limits
from ledger.core.model import Json
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.i18n.terminal import terminal_or_page
from ledger.intake.reading.result import GRAMMAR
from ledger.names import suggesting

# What a provider says of a failure may quote the key or the address, so only these words are ever shown.
NONSENSE = N_("The model {name} gave no answer that can be used.")
_SLOW = N_("The model {name} took too long.")
_DOWN = N_("The model {name} can't be reached.")
_BAD_KEY = N_("The model {name} refuses the key.")
_BY_STATUS = {
    401: _BAD_KEY,
    403: _BAD_KEY,
    404: N_("The server has no model {name} at this address."),
    429: N_("The model {name} is busy, or its account has no credit left."),
}
_BAD_REQUEST = (400, 422)


class NoAnswer(Refusal):
    """The model's fault, in words that a player may see."""


class _TooLong(Exception):
    """An answer has passed its size or its time."""


def choose(
    name: str, url: str = "", key: str = "", seconds: int | None = None, earlier: ModelChoice | None = None
) -> ModelChoice:
    """Refuses what can't work. With no key, the `earlier` one is kept if it goes to the same place."""
    name, url, key = name.strip(), _checked_url(url.strip()), key.strip()
    if not re.fullmatch(r"[ -~]{1,200}", name) or name == GRAMMAR:
        raise Refusal(_("Give the model's name, such as {name}.", name="gpt-5-mini"))
    if not re.fullmatch(r"[!-~]{0,4000}", key):
        raise Refusal(_("A key has no spaces or accents: copy it again."))
    seconds = limits.MODEL_SECONDS if seconds is None else seconds
    if not 1 <= seconds <= limits.MODEL_MOST_SECONDS:
        raise Refusal(
            _("Here a number must be from {least} to {most}.", least=1, most=limits.MODEL_MOST_SECONDS)
        )
    goes_to = _destination(_model(name, url))
    if earlier and not key and (earlier.url, earlier.goes_to) == (url, goes_to):
        key = earlier.key
    return ModelChoice(name, goes_to, seconds, url, key)


def amended(
    earlier: ModelChoice | None, name: str | None, url: str = "", key: str = "", seconds: int | None = None
) -> ModelChoice:
    """For a command, which leaves unsaid what stays as it is while the model is the same."""
    if earlier and name in (None, earlier.model):
        name, url, seconds = (
            earlier.model,
            url or earlier.url,
            earlier.seconds if seconds is None else seconds,
        )
    return choose(name or "", url, key, seconds, earlier)


def lack_of(choice: ModelChoice) -> str | None:
    """Why it can't be asked as things stand."""
    try:
        ready_model(choice)
    except Refusal as refusal:
        return str(refusal)
    return None


def model_names() -> list[str]:
    """Those that need no address."""
    return [model.model_id for model in _from_library("get_models") if _is_allowed(model)]


def ready_model(choice: ModelChoice) -> Any:
    """With its key. One that this computer holds is never used on a host, nor for a referee's address."""
    model = _model(choice.model, choice.url)
    if choice.key or choice.url:
        # Given to `prompt`, a key would be taken for the name of one that the library has stored.
        model.needs_key, model.key = model.needs_key or "campaign", choice.key or "none"
    elif model.needs_key and (outbound.is_restricted() or not _has_key(model)):
        raise NoAnswer(_("The model {name} needs a key, and has none.", name=choice.model))
    return model


def ask(choice: ModelChoice, system: str, prompt: str, schema: Json, deadline: float) -> str:
    """`deadline` is by `time.monotonic`. A plugin can't be interrupted, so a thread waits for it."""
    try:
        model = ready_model(choice)
    except Refusal as refusal:
        raise NoAnswer(str(refusal)) from None
    if _speaks_openai(model):
        model.get_client = partial(_bounded_client, model.get_client, deadline)
    answer: Future[str] = Future()

    def call() -> None:
        try:
            answer.set_result(_answer(model, system, prompt, schema))
        except Exception as error:
            answer.set_exception(error)

    Thread(target=call, daemon=True).start()
    try:
        return answer.result(max(deadline - time.monotonic(), 0))
    except Exception as error:
        trouble = _SLOW if time.monotonic() >= deadline else _trouble(error)
        raise NoAnswer(_(trouble, name=choice.model)) from None


def _answer(model: Any, system: str, prompt: str, schema: Json) -> str:
    if not getattr(model, "allows_system_prompt", True):
        system, prompt = "", f"{system}\n\n{prompt}"
    send = partial(model.prompt, prompt, system=system, stream=False)
    try:
        text: str = send(schema=schema if model.supports_schema else None).text()
    except Exception as error:
        if not (model.supports_schema and getattr(error, "status_code", None) in _BAD_REQUEST):
            raise
        text = send().text()  # a server doesn't say beforehand whether it takes a schema
    if len(text) > limits.MODEL_ANSWER_BYTES:
        raise _TooLong
    return text


def _trouble(error: Exception) -> str:
    if status := getattr(error, "status_code", None):
        return _BY_STATUS.get(status, NONSENSE if status in _BAD_REQUEST else _DOWN)
    is_cut_off = isinstance(error, OSError) or "Connect" in type(error).__name__
    return _DOWN if is_cut_off and not isinstance(error.__cause__, _TooLong) else NONSENSE


def _bounded_client(plain_client: Any, deadline: float, key: str | None) -> Any:
    """By itself, OpenAI's client waits ten minutes, tries three times, and reads an answer of any size."""
    import httpx2

    class Bounded(httpx2.SyncByteStream):
        def __init__(self, stream: Any) -> None:
            self._stream = stream

        def __iter__(self) -> Iterator[bytes]:
            size = 0
            for chunk in self._stream:
                size += len(chunk)
                if size > limits.MODEL_ANSWER_BYTES or time.monotonic() > deadline:
                    raise _TooLong
                yield chunk

        def close(self) -> None:
            self._stream.close()

    def bound(response: httpx2.Response) -> None:
        if response.headers.get("content-encoding", "identity") != "identity":  # it could swell to any size
            raise _TooLong
        response.stream = Bounded(response.stream)

    headers = {"accept-encoding": "identity", "connection": "close"}
    http = httpx2.Client(headers=headers, event_hooks={"response": [bound]})
    return plain_client(key).with_options(
        http_client=http, timeout=deadline - time.monotonic(), max_retries=0
    )


def _model(name: str, url: str) -> Any:
    if outbound.is_restricted():  # OpenAI's client would add the keeper's account and headers to each request
        for variable in [each for each in os.environ if each.startswith("OPENAI_")]:
            os.environ.pop(variable, None)
    if url:
        _library()
        from llm.default_plugins.openai_models import Chat

        outbound.check_host(urlsplit(url).hostname)
        return Chat(name, api_base=url, supports_schema=True)  # type: ignore[no-untyped-call]
    known = {
        alias: model for alias, model in _from_library("get_model_aliases").items() if _is_allowed(model)
    }
    if name not in known:
        message = _(
            "No model is named “{name}” here. For one that a server runs, give its address too.", name=name
        )
        raise Refusal(suggesting(message, name, known, cutoff=0.8))
    if address := getattr(known[name], "api_base", None):
        outbound.check_host(urlsplit(address).hostname)
    return copy(known[name])


def _is_allowed(model: Any) -> bool:
    """On a host, one that takes no key runs at the keeper's cost, and their headers may hold a secret."""
    is_paid_by_referee = model.needs_key and not getattr(model, "headers", None)
    return (
        not outbound.is_restricted() or is_paid_by_referee or model.model_id in outbound.allowed_by_keeper()
    )


def _destination(model: Any) -> str:
    address = getattr(model, "api_base", None)
    if _speaks_openai(model):
        address = address or os.environ.get("OPENAI_BASE_URL") or "https://api.openai.com"
    return str(urlsplit(address).hostname if address else model.needs_key or "")


def _speaks_openai(model: Any) -> bool:
    from llm.default_plugins.openai_models import Chat, Responses

    return isinstance(model, Chat | Responses)


def _has_key(model: Any) -> bool:
    with suppress(_library().NeedsKeyException, ValueError, OSError):
        return bool(model.get_key())
    return False


def _checked_url(url: str) -> str:
    """As people copy it: perhaps without its scheme or its “/v1”, or with the path of a request."""
    if not url:
        return ""
    with suppress(ValueError):
        is_near = re.match(r"localhost\b|[\d.]+(?:[:/]|$)|\[", url)
        parts = urlsplit(url if "://" in url else f"{'http' if is_near else 'https'}://{url}")
        is_plain = re.fullmatch(r"[!-~]{1,500}", url) and not re.search(r"[@?#]", url) and parts.port != 0
        if is_plain and parts.hostname and parts.scheme in ("http", "https"):
            path = parts.path.rstrip("/").removesuffix("/chat/completions")
            return parts._replace(path=path or "/v1").geturl()
    raise Refusal(
        _(
            "Give the server's address as in {example}, with no password or key in it.",
            example="http://localhost:11434/v1",
        )
    )


def _from_library(function: str) -> Any:
    library = _library()
    try:
        return getattr(library, function)()
    except Exception:  # from a plugin, or from a file that was written by hand
        raise Refusal(
            _("The llm library can't list its models: one of its plugins or settings is faulty.")
        ) from None


def _library() -> Any:
    try:
        import llm
    except ImportError:
        message = terminal_or_page(
            _(
                "A language model needs the optional extra “model”. "
                "Install campaign-ledger again, as “.[model]”."
            ),
            _("No language model can be used: campaign-ledger was installed without its extra “model”."),
        )
        raise Refusal(message) from None
    return llm
