"""Scripts that make Chromium behave as phones' browsers do."""

from pathlib import Path

_WEBKIT = "AppleWebKit/605.1.15 (KHTML, like Gecko)"
IPAD = f"Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) {_WEBKIT} Version/18.3 Safari/605.1.15"
ANDROID = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile"


def iphone(version):
    system = f"iPhone; CPU iPhone OS {version.replace('.', '_')} like Mac OS X"
    return f"Mozilla/5.0 ({system}) {_WEBKIT} Version/{version} Mobile/15E148 Safari/604.1"


def script(name):
    return Path(__file__).with_name(f"{name}.js").read_text("utf-8")
