"""Packs the app into a folder with buildozer's own code, and lists the packages that would go with it."""

import compileall
import sys
from pathlib import Path

from buildozer import Buildozer

# What python-for-android 2026.05 builds for each recipe. Java's side is stood in for by `java.py`.
RECIPES = {"kivy": "kivy==2.3.1 filetype", "numpy": "numpy==2.3.0", "opencv": "opencv-python-headless==4.12.*"}
BUILT_IN = ("python3", "sqlite3", "pyjnius", "android")

work = Path(sys.argv[1])
Buildozer.app_dir = str(work / "app")
buildozer = Buildozer("buildozer.spec")
buildozer.logger.log_level = 0
buildozer._copy_application_sources()
for key in ("icon.filename", "presplash.filename", "android.extra_manifest_xml"):
    assert Path(buildozer.config.get("app", key)).is_file(), key
assert compileall.compile_dir(work / "app", legacy=True, optimize=2, quiet=1)
for source in (work / "app").rglob("*.py"):
    source.unlink()
wanted = [name for name in buildozer.config.getlist("app", "requirements") if name not in BUILT_IN]
(work / "requirements.txt").write_text("\n".join(" ".join(RECIPES.get(name, name) for name in wanted).split()))
