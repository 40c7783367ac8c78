"""On a host, an address that a referee gives reaches the internet, and not the host's own network.

The check is made on each socket as it connects, so it holds for every library, after any redirection, and
whatever a name resolves to by then. PostgreSQL's driver has sockets of its own, which are left alone.
"""

import errno
import os
import socket
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import wraps
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any

from ledger.errors import Refusal
from ledger.i18n import _

_VARIABLE = "CAMPAIGN_HOST_ALLOWS"  # in the environment, so that the sender of news is restricted too
_NAT64 = ip_network("64:ff9b::/96")
_plain_connect = socket.socket.connect


class PrivateAddress(PermissionError):
    """What a restricted socket raises. Libraries report it as a connection that failed."""


def restrict(allowed: Iterable[str] = ()) -> None:
    """For this process and those that it starts. `allowed` are addresses, networks and kinds of service."""
    os.environ[_VARIABLE] = " ".join(["on", *allowed])
    os.environ["no_proxy"] = "*"  # a proxy would connect in our place, unchecked
    guard_sockets()


def guard_sockets() -> None:
    """A process that a host starts calls this first."""
    if is_restricted() and socket.socket.connect is _plain_connect:
        for name in ("connect", "connect_ex", "sendto"):
            setattr(socket.socket, name, _checked(getattr(socket.socket, name)))


def is_restricted() -> bool:
    return _VARIABLE in os.environ


def allowed_by_keeper() -> list[str]:
    return os.environ.get(_VARIABLE, "").split()[1:]


def check_host(host: str | None) -> None:
    """Refuse in words, beforehand, a name or an address to which no connection would be let through."""
    if not (host and is_restricted()):
        return
    with suppress(OSError, UnicodeError):  # a name that leads nowhere fails when it is used
        found = socket.getaddrinfo(host.strip("[]"), None, type=socket.SOCK_STREAM)
        if not any(may_reach(str(place[0])) for *_kind, place in found):
            raise Refusal(private_in_words())


def private_in_words() -> str:
    return _("This address leads into the host's private network. Only the host's keeper can allow that.")


def may_reach(text: str) -> bool:
    try:
        address = _unwrapped(ip_address(text))
    except ValueError:  # a name would be resolved after the check
        return False
    for allowed in allowed_by_keeper():
        with suppress(ValueError):  # a kind of service
            if address in ip_network(allowed, strict=False):
                return True
    is_special = address.is_multicast or address.is_reserved or getattr(address, "is_site_local", False)
    return address.is_global and not is_special and not _is_next_door(address)


def _unwrapped(address: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    """The IPv4 address that an IPv6 one stands for."""
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address


def _is_next_door(address: IPv4Address | IPv6Address) -> bool:
    """This computer under its public address, or one on its own IPv6 link, as in a home."""
    own = _own_address_towards(address)
    return bool(own) and address in ip_network((own, 64 if address.version == 6 else 32), strict=False)


def _own_address_towards(address: IPv4Address | IPv6Address) -> str:
    family = socket.AF_INET6 if address.version == 6 else socket.AF_INET
    with suppress(OSError), socket.socket(family, socket.SOCK_DGRAM) as probe:
        _plain_connect(probe, (str(address), 9))  # it only looks the route up: nothing is sent
        return str(probe.getsockname()[0])
    return ""


def _checked(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def checked(self: socket.socket, *arguments: Any) -> Any:
        place = arguments[-1]
        is_a_pair = sys._getframe(1).f_code.co_name.endswith("socketpair")  # as Windows makes one
        if is_restricted() and not (is_a_pair or (isinstance(place, tuple) and may_reach(str(place[0])))):
            raise PrivateAddress(errno.EACCES, private_in_words())
        return method(self, *arguments)

    return checked
