"""The command line in a process of its own, noting each address that Python looks up or connects to."""

import subprocess
import sys

_PROGRAM = """
import sys

def note(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        print(event, arguments, file=notes, flush=True)

notes = open(sys.argv.pop(1), "a")
sys.addaudithook(note)
from bidaudit.cli import main
main(prog_name="bidaudit")
"""


def notes_of(home):
    return home.with_suffix(".addresses")


def watched(home, *words):
    command = [sys.executable, "-c", _PROGRAM, notes_of(home), *words, "--home", home]
    return subprocess.run(command, cwd=home.parent, text=True, stdout=subprocess.PIPE, check=False)
