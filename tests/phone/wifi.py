"""A relay on loopback that stands for the Wi-Fi: it can be slow, and it can drop."""

import socket
import threading
import time
from contextlib import suppress
from urllib.parse import urlsplit


class WiFi:
    def __init__(self, url):
        self.bytes_a_second, self.is_down = None, False
        self._listener, self._open = socket.create_server(("127.0.0.1", 0)), []
        self._listener.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 16384)
        self._port = urlsplit(url).port
        self.url = url.replace(f":{self._port}/", f":{self._listener.getsockname()[1]}/")
        threading.Thread(target=self._accept, daemon=True).start()

    def drop(self):
        self.is_down = True
        while self._open:
            with suppress(OSError):
                self._open.pop().shutdown(socket.SHUT_RDWR)

    def close(self):
        self.drop()
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while phone := self._listener.accept()[0]:
                if self.is_down:
                    phone.close()
                    continue
                computer = socket.create_connection(("127.0.0.1", self._port))
                self._open += phone, computer
                for ends in ((phone, computer, True), (computer, phone, False)):
                    ends[1].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    threading.Thread(target=self._carry, args=ends, daemon=True).start()

    def _carry(self, source, target, is_upload):
        with suppress(OSError), source:
            while data := source.recv(8192 if self.bytes_a_second else 262144):
                if is_upload and self.bytes_a_second:
                    time.sleep(len(data) / self.bytes_a_second)
                target.sendall(data)
            target.shutdown(socket.SHUT_RDWR)
