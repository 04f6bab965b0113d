import sys

from lessonflow.cli.main import main

sys.exit(main())
