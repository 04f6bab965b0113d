"""`python -I -S launch.py AGENT HOME`. A script is compiled afresh on every run, so this one is kept short."""

import sys

if __name__ == "__main__":
    sys.path.append(__file__[: -len("/lessonflow/hook/launch.py")])
    from lessonflow.hook.main import main

    main()
