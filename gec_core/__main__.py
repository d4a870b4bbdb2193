import sys

from gec_core.cli import main

sys.exit(main())
