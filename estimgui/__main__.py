import sys

from estimgui.cli.main import main

sys.exit(main())
