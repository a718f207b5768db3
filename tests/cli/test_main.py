import os
import subprocess
import sys

from estimgui import api
from estimgui.cli.main import main


def test_a_closed_pipe_ends_the_command_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as closed:
        command = [sys.executable, "-m", "estimgui", "run", "bayes"]
        done = subprocess.run(command, stdout=closed, stderr=subprocess.PIPE, check=False)
    assert (done.returncode, done.stderr) == (1, b"")


def test_a_lack_of_memory_is_one_sentence(monkeypatch, capsys):
    monkeypatch.setattr(api, "run_view", lambda *_: bytes(2**62))
    assert main(["run", "bayes"]) == 2
    assert capsys.readouterr().err.startswith("There is not enough memory;")
