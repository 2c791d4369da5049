"""Android: its camera, voice and storage, and the files that buildozer packs."""
