"""python -m bolab runs the bolab command."""

import os
import subprocess
import sys

from bolab._client.errors import StudyError
from bolab._client.private import find_binary

try:
    command = [find_binary(), *sys.argv[1:]]
except StudyError as error:
    sys.exit(f"bolab: {error}")
os.environ.setdefault("BOLAB_PYTHON", sys.executable)
if sys.platform == "win32":  # where a process cannot become another
    sys.exit(subprocess.call(command))
os.execvp(command[0], command)
