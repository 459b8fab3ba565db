"""Run ontogrow, and send it a signal when its work is written but not yet in place.

python signalled.py SIGNAL PATTERN ARGUMENT...
"""

import signal
import sqlite3
import sys
from fnmatch import fnmatch
from functools import partial

if __name__ == "__main__":
    from ontogrow.cli import main

    name, pattern = sys.argv.pop(1), sys.argv.pop(1)

    def before_renaming(event, arguments):
        if event == "os.rename" and fnmatch(arguments[1], pattern):
            signal.raise_signal(signal.Signals[name])

    class Connection(sqlite3.Connection):
        def __exit__(self, *failure):
            if pattern == "COMMIT":
                signal.raise_signal(signal.Signals[name])
            return super().__exit__(*failure)

    # A shell starts its background jobs deaf to Ctrl-C.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.addaudithook(before_renaming)
    sqlite3.connect = partial(sqlite3.connect, factory=Connection)
    main()
