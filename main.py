"""Where Android starts the app. On a computer, run `spit-referee`."""

from mobile import launch
from mobile.android.device import AndroidDevice

launch.run(device=AndroidDevice())
