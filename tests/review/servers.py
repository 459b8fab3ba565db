import os
import re
import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def serving(folder, *options, **environment):
    """Run the real `serve` command, and yield its process and the address that it prints."""
    command = [sys.executable, "-m", "ontogrow", "--kb", folder, "serve", "--port", "0", *options]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, env=os.environ | environment
    ) as process:
        try:
            line = process.stderr.readline()
            assert "Serving" in line, line + process.stderr.read()
            yield process, re.search(r"http://\S+", line)[0]
        finally:
            process.kill()
