"""Stand-ins for a computer's camera and voice."""

import threading
import time

from mobile import host
from referee.capture.camera import Camera
from referee.present.viewer import Client


class Webcam:
    """Shows `picture` until it is set to None, which unplugs it."""

    def __init__(self, picture=None):
        self.picture, self.opened = picture, []
        self.in_use = threading.Event()

    def grab(self):
        time.sleep(1 / 15)
        self._grabbed = self.picture
        return self._grabbed is not None

    def retrieve(self):
        return True, self._grabbed.copy()

    def release(self):
        self.in_use.clear()


class Listener:
    def __init__(self):
        self.heard = []

    def say(self, words):
        self.heard.append(words)

    def stop(self):
        pass

    def is_speaking(self):
        return False


class Computer(host.Computer):
    def __init__(self, folder):
        super().__init__("127.0.0.1", 0)
        self.webcam, self.listener, self.folder = Webcam(), Listener(), folder
        self.opened = []

    def voice(self):
        return self.listener

    def _built_in(self, rear, microphone):
        webcam = self.webcam

        class Plugged(Camera):
            def _open(self):
                if webcam.picture is None:
                    return None
                webcam.opened.append(rear)
                webcam.in_use.set()
                return webcam

        return Plugged(int(rear))

    def video(self, path, *, hurried=False):
        return super().video(path, hurried=True)

    def client(self):
        return Client(videos=self.folder, exports=self.folder, open_file=self.opened.append)
