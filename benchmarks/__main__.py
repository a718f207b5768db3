"""Every benchmark in one run: python -m benchmarks"""

import os
import tempfile

from PySide6.QtWidgets import QApplication

from benchmarks import biasvariance, bootstrap, frames, whole_app
from estimgui.panels import REGISTRY

application = QApplication([])
with tempfile.TemporaryDirectory() as home:
    os.environ["ESTIMGUI_HOME"] = home
    print(f"platform: {application.platformName()}")
    for size, panels in frames.SIZES.items():
        frames.summary(frames.measure(panels or list(REGISTRY.titles), size), size)
    whole_app.main(frames.matplotlib_frame())
bootstrap.main()
biasvariance.main()
