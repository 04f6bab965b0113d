"""Running the command line as a user does."""

import json
import os
import subprocess
import sys


def lessonflow(*args, check=True, env=None, **options):
    command = [sys.executable, "-m", "lessonflow", *map(str, args)]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | (env or {}), **options)
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


def lessonflow_json(*args, **options):
    return json.loads(lessonflow(*args, "--json", **options).stdout)
