# Builds the Android app: see docs/computers.md.
[app]
title = Spit Referee
package.name = spitreferee
package.domain = org.spitreferee
version = 0.1.0

source.dir = .
source.include_exts = py,json,kv,onnx,mp4,wav,ttf,png,txt
source.exclude_dirs = benchmarks,bin,build,datasets,dist,docs,generated,tests,venv,node_modules,referee/cli,mobile/phone,mobile/web
source.exclude_patterns = models/*.py,models/weights/*-int8.onnx

# Everything after sqlite3 is pure Python. Later releases of charset_normalizer, which Kivy pulls in, come as
# Android wheels that python-for-android 2026.05 cannot install.
requirements = python3,kivy,numpy,opencv,pyjnius,android,sqlite3,attrs,cattrs,platformdirs,typing_extensions,charset_normalizer==2.1.1

icon.filename = mobile/app/assets/icon.png
presplash.filename = mobile/app/assets/icon.png
android.presplash_color = #0c1a1e
orientation = landscape,portrait,landscape-reverse,portrait-reverse
android.manifest.orientation = fullUser
fullscreen = 1
android.wakelock = True

# With no INTERNET permission and no backups, nothing can leave the device.
android.permissions = android.permission.CAMERA
android.allow_backup = False
android.extra_manifest_xml = mobile/android/manifest.xml

# numpy and OpenCV's camera back end both need 24.
android.minapi = 24
android.ndk_api = 24
android.api = 34
android.archs = arm64-v8a

[buildozer]
log_level = 2
