import sys

from estimgui.cli import main

sys.exit(main())
