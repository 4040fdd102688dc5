"""Trains YOLO11n from random weights for a time, with Ultralytics' defaults, and prints its scores.

Its pretrained weights have learnt from COCO's boxes, and are on no model hub.
"""

import json
import os
import sys
import time
from pathlib import Path


def main() -> None:
    data, seconds = Path(sys.argv[1]), float(sys.argv[2])
    os.environ |= {"YOLO_OFFLINE": "true", "YOLO_CONFIG_DIR": str(data.parent)}
    os.chdir(data.parent)
    from ultralytics import YOLO, settings  # it reads those variables as it loads

    settings.update({"sync": False})
    started = time.perf_counter()
    scores = YOLO("yolo11n.yaml").train(data=data, time=seconds / 3600, device="cpu", plots=False)
    spent = time.perf_counter() - started
    print(json.dumps({"ap50": scores.box.map50, "ap": scores.box.map, "seconds": spent}))


if __name__ == "__main__":
    main()
