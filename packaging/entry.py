"""What the frozen executables run."""

import os
import sys

from estimgui.cli.main import main

# PyInstaller points this at the bundle, which would break a browser or viewer that we start.
os.environ.pop("LD_LIBRARY_PATH", None)
if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
    os.environ["LD_LIBRARY_PATH"] = original

sys.exit(main())
