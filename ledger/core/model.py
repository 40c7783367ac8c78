"""The three things a rule set declares: values, events and orders."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any, ClassVar, Literal, Self, TypeVar, dataclass_transform

import msgspec
from pydantic import BaseModel, ConfigDict
from pydantic_core import CoreSchema, core_schema

Json = dict[str, Any]

_Default = TypeVar("_Default")


class Model(BaseModel):
    """What people write, or a part of it: pydantic checks it, and says what is wrong."""

    # Validators are built on first use: a command needs only a few of them.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, protected_namespaces=())

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        """Forget the types of its class variables, which pydantic would read again for each subclass."""
        annotations = vars(cls).get("__annotations__", {})
        for name in cls.__class_vars__.intersection(annotations):
            del annotations[name]

    def fields(self) -> Json:
        """The stored form: plain JSON values, without the empty optional ones."""
        dumped: Json = self.__pydantic_serializer__.to_python(self, mode="json", exclude_none=True)
        return dumped


@cache
def reader_of(model: type[Model]) -> Callable[[Json], Any]:
    """Its `model_validate`, without the look-ups that would add a third to each call."""
    return model.__pydantic_validator__.validate_python


def _written(value: object) -> object:
    if isinstance(value, Model):
        return value.fields()
    if isinstance(value, str):  # a kind of text that knows its grammar, or its place in a sheet
        return str.__str__(value)
    raise NotImplementedError(type(value))


def _model(kind: type[Model], fields: Json) -> Model:
    model: Model = reader_of(kind)(fields)
    return model


json_of = msgspec.json.Encoder(enc_hook=_written).encode


@cache
def _decoder_of(kind: type) -> Callable[[bytes], Any]:
    return msgspec.json.Decoder(kind, dec_hook=_model).decode


class _ValueType(msgspec.StructMeta):
    def __new__(cls, name: str, bases: tuple[type, ...], body: Json, **options: Any) -> "_ValueType":
        if "TYPE" in body:
            options |= {"tag_field": "type", "tag": body["TYPE"]}
        return super().__new__(cls, name, bases, body, kw_only=True, **options)

    def __call__(cls, **fields: Any) -> Any:
        """Made as it will be read back: checked, and sharing nothing with the state that it came from."""
        return _decoder_of(cls)(json_of(fields))


@dataclass_transform(kw_only_default=True, frozen_default=True)
class Value(
    msgspec.Struct, metaclass=_ValueType, frozen=True, forbid_unknown_fields=True, omit_defaults=True
):
    """What only the rules write. A replay reads a great many, and msgspec is quicker at it."""

    @classmethod
    def read(cls, stored: object) -> Self:
        return msgspec.convert(stored, cls, dec_hook=_model)

    def stored(self) -> Json:
        """Plain JSON values, without those that are left to their default."""
        stored: Json = msgspec.json.decode(json_of(self))
        return stored

    def but(self, **changes: object) -> Self:
        return msgspec.structs.replace(self, **changes)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: object, handler: object) -> CoreSchema:
        """So that a `Model` may hold one."""
        stored = core_schema.plain_serializer_function_ser_schema(cls.stored)
        return core_schema.no_info_plain_validator_function(cls.read, serialization=stored)


def always_stored(default: _Default) -> _Default:
    """The default of a value's field that entries spell out all the same."""
    return msgspec.field(default_factory=lambda: default)


class Event(Value):
    """Something that happened, with its outcome: applying it needs no rule and no die."""

    TYPE: ClassVar[str]
    DECISIVE: ClassVar[bool] = False  # it says who won, or who broke their word: no page folds it away

    def apply(self, state: Any) -> None:
        """Change the state. An event that only tells something changes nothing."""

    def tell(self) -> str:
        """One sentence for receipts and the chronicle, from the event's own fields."""
        raise NotImplementedError

    def is_news_to(self, player: str) -> bool:
        """Whether a player must hear of it though it doesn't name them, as of an enemy who is sighted."""
        return False

    def shared_with(self, state: Any) -> Iterable[str]:
        """Who knows it while it is sealed, besides the seal's owner."""
        return ()


class Phrase(Model):
    """A value that players write. `ledger.language.patterns` describes the patterns."""

    ENGLISH: ClassVar[tuple[str, ...]]
    FRENCH: ClassVar[tuple[str, ...]]
    # For `campaign read`, beyond what the patterns give: docs/reference/extending.md describes both.
    WORDS: ClassVar[tuple[str, str]] = ("", "")  # other ways to say it, in English and in French
    IMPLIED: ClassVar[tuple[str, ...]] = ()  # the fields that a post may leave to the situation
    # Its weighty choices, by field: a sentence for when it is left out, and one for when it holds a {value}.
    SPELT_OUT: ClassVar[Mapping[str, tuple[str, str]]] = {}


class Order(Phrase):
    VERB: ClassVar[str]  # its stored name
    ASKED_AS: ClassVar[tuple[str, ...]] = ()  # more patterns, only read: the words that prompts ask with
    HELP: ClassVar[str]
    EXAMPLE: ClassVar[str]  # in English, with its actor; other languages are rendered from it
    RULE: ClassVar[str | None] = None
    GIVEN_BY: ClassVar[Literal["player", "referee", "anyone"]] = "player"
    SEALED_AS: ClassVar[str | None] = None  # the verb that is published when the order goes in a seal
    SEALED_ALONE: ClassVar[bool] = False  # once sealed it has no public effect, which the audit holds it to
    MAY_COME_AGAIN: ClassVar[bool] = False  # twice in a turn is no sign of a message that was sent twice
    STARTS_A_GRACE: ClassVar[bool] = False  # so an automatic clock takes none after the deadline

    def decide(self, state: Any, act: Any) -> None:
        """Refuse, or emit events through the `Act`. Refuse before any roll or look at another's secret."""
        raise NotImplementedError

    @classmethod
    def may_be_sealed(cls, state: Any) -> bool:
        """Whether such an order can be a secret in this campaign."""
        return cls.SEALED_AS is not None

    @classmethod
    def stand_in(cls, state: Any, ahead: Any) -> "Order | None":
        """For the audit, while such an order is sealed: one with the same public effects as lie `Ahead`."""
        return None

    @classmethod
    def options(cls, seat: Any) -> Iterable[Any] | None:
        """The `Answer`s and `Form`s that a player may give from a `Seat`. None offers the plain form."""
        return None

    def cautions(self, seat: Any) -> Iterable[str]:
        """What its preview should warn of, where no event tells it."""
        return ()

    def awaited_from(self, state: Any) -> str | None:
        """The player whose answer this is, when the referee gives it without naming them."""
        return None

    def check_from_page(self, state: Any, actor: str) -> None:
        """Refuse what a player may not give from their own page, where no referee sees it first."""

    def refers_to(self, state: Any, actor: str) -> object:
        """What its words stand for, where its events don't tell. Only what the actor may know."""
        return None

    def stored(self) -> Json:
        return {"verb": self.VERB, **self.fields()}
