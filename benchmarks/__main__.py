"""Every benchmark in one run: python -m benchmarks"""

import os
import tempfile

from benchmarks import (
    biasvariance,
    bootstrap,
    frames,
    glm,
    mcmc,
    scikit_learn,
    typed_family,
    whole_app,
)
from estimgui.app import application
from estimgui.panels import REGISTRY

running = application()
with tempfile.TemporaryDirectory() as home:
    os.environ["ESTIMGUI_HOME"] = home
    print(f"platform: {running.platformName()}")
    for size, panels in frames.SIZES.items():
        frames.summary(frames.measure(panels or list(REGISTRY.titles), size), size)
    whole_app.main(frames.matplotlib_frame())
bootstrap.main()
typed_family.main()
biasvariance.main()
glm.main()
scikit_learn.main()
mcmc.main()
