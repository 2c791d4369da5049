"""The card finder and card reader: definitions, training and export. Not installed with the referee."""

import os

# Ultralytics reads these on import; without them it goes to the network.
os.environ.setdefault("YOLO_OFFLINE", "1")
os.environ.setdefault("YOLO_AUTOINSTALL", "false")
