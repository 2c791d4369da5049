"""Which of this computer's addresses a phone can reach."""

import re
import socket
from ipaddress import IPv4Address, ip_address

import ifaddr

from referee.errors import RefereeError

_USUAL_PORT = 8443
# Linux and macOS give an adapter's short name. Windows gives its maker's description.
_VIRTUAL = re.compile(
    r"^(docker|podman|br-|bridge|veth|virbr|lx[cd]br|incusbr|cni|flannel|vme?net|vnic|vbox|u?tun|tap|wg|zt|ppp|ipsec)"
    r"|virtual|vmware|hyper-v|parallels|vpn|tunnel|wintun|wireguard|tailscale|zerotier|hamachi|nordlynx|anyconnect"
    r"|pangp|juniper|loopback|bluetooth|\btap\b",
    re.IGNORECASE,
)


def on_the_local_network() -> str:
    """On a network that a computer makes for itself it is host 1, which tells some that no name gives away."""
    found = [
        (bool(_VIRTUAL.search(adapter.nice_name)), one.ip.endswith(".1"), not one.ip.startswith("192.168."), one.ip)
        for adapter in ifaddr.get_adapters()
        for one in adapter.ips
        if isinstance(one.ip, str) and (address := IPv4Address(one.ip)).is_private
        if not (address.is_loopback or address.is_link_local)
    ]
    if not found:
        raise RefereeError(
            "This computer is on no local network. Join the phone's Wi-Fi.",
            in_terminal="This computer is on no local network. Join the phone's Wi-Fi, or give --host.",
        )
    return min(found)[-1]


def listen(host: str | None, port: int | None, usual: int = _USUAL_PORT) -> tuple[socket.socket, str]:
    """The socket, and the host to give to phones. With no `port` it is the usual one, or else any that is free."""
    host = host or on_the_local_network()
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, usual if port is None else port), family=family)
    except (OSError, UnicodeError, TypeError) as error:
        if port is None:
            return listen(host, 0)
        cause = str(getattr(error, "strerror", None) or error).split(" (while")[0]
        said = f"Cannot listen on {host}, port {port} ({cause})."
        raise RefereeError(said, in_terminal=f"{said} Choose another --host or --port.") from None
    try:
        return listener, on_the_local_network() if ip_address(listener.getsockname()[0]).is_unspecified else host
    except RefereeError:
        return listener, "127.0.0.1"
