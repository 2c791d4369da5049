"""Where Android starts the app. On a computer, run `spit-referee`."""

from mobile import launch
from mobile.android.host import Android

launch.run(host=Android())
