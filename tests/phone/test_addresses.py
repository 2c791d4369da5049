import ifaddr
import pytest

from mobile.phone.addresses import on_the_local_network

VIRTUAL = [
    "VirtualBox Host-Only Ethernet Adapter",
    "Hyper-V Virtual Ethernet Adapter #2",
    "VMware Virtual Ethernet Adapter for VMnet8",
    "Microsoft Wi-Fi Direct Virtual Adapter",
    "TAP-Windows Adapter V9",
    "WireGuard Tunnel",
    "Npcap Loopback Adapter",
    *("docker0", "br-5f2a", "virbr0", "lxdbr0", "ztabcdef", "bridge100", "utun3", "vmenet0"),
]


def chosen(monkeypatch, *adapters):
    """Nothing is sent to these addresses."""
    found = [ifaddr.Adapter("id", name, [ifaddr.IP(address, 24, name)]) for name, address in adapters]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
    return on_the_local_network()


@pytest.mark.parametrize(
    "real", ["Intel(R) Wi-Fi 6 AX201 160MHz", "Realtek PCIe GbE Family Controller", "wlp2s0", "en0"]
)
def test_a_real_adapter_is_preferred_to_any_virtual_one(monkeypatch, real):
    virtual = [(name, f"192.168.{n}.2") for n, name in enumerate(VIRTUAL)]
    assert chosen(monkeypatch, *virtual, ("Some new hypervisor", "192.168.56.1"), (real, "10.0.0.23")) == "10.0.0.23"


def test_a_virtual_adapter_serves_when_there_is_no_other(monkeypatch):
    switches = [("Hyper-V Virtual Ethernet Adapter", address) for address in ("172.20.0.1", "172.30.4.17")]
    assert chosen(monkeypatch, ("lo", "127.0.0.1"), *switches) == "172.30.4.17"
