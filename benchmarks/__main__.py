"""Every benchmark in one run: python -m benchmarks"""

import os
import tempfile

from PySide6.QtWidgets import QApplication

from benchmarks import biasvariance, bootstrap, frames, whole_app
from estimgui.panels import REGISTRY

application = QApplication([])
with tempfile.TemporaryDirectory() as home:
    os.environ["ESTIMGUI_HOME"] = home
    frame = frames.matplotlib_frame()
    print(f"matplotlib: {frame * 1e3:.1f} ms a frame on {application.platformName()}")
    for size, panels in frames.SIZES.items():
        frames.summary(frames.measure(panels or list(REGISTRY.titles), size), frame, size)
    whole_app.main(frame)
bootstrap.main()
biasvariance.main()
