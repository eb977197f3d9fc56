import os
import signal
import subprocess
import sys
import time

import pytest

import kith

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses signals and named pipes")


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()
    return state != "" and not state.startswith("Z")


def child_of(model):
    return model._session._child.process.pid


def test_nothing_outlives_a_model(model, temporary):
    model.save("m.kith")
    for end in (kith.Model.close, lambda _: None):
        opened = kith.open("m.kith")
        pid = child_of(opened)
        end(opened)
        del opened
        assert not is_running(pid) and not os.listdir(temporary)


def test_a_closed_model_says_so(model):
    model.save("m.kith")
    with kith.open("m.kith") as opened:
        pass
    with pytest.raises(kith.KithError, match="closed"):
        opened.search("radio")


def test_nothing_outlives_a_python_that_is_killed(model, temporary):
    model.save("m.kith")
    script = """
import kith, os
model = kith.open("m.kith")
print(model._session._child.process.pid, flush=True)
os.kill(os.getpid(), 9)
"""
    pid = int(
        subprocess.run(
            [sys.executable, "-c", script], env=os.environ | {"TMPDIR": str(temporary)}, stdout=subprocess.PIPE
        ).stdout
    )
    for _ in range(200):
        if not is_running(pid):
            break
        time.sleep(0.05)
    assert not is_running(pid) and not os.listdir(temporary)


@pytest.fixture
def stall():
    """Names a file that never ends, and interrupts Python once kith has opened it."""
    os.mkfifo("stalled.csv")
    script = f"import os, time; f = open('stalled.csv', 'w'); os.kill({os.getpid()}, {signal.SIGINT:d}); time.sleep(60)"
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen([sys.executable, "-c", script]) as writer:
        yield "stalled.csv"
        writer.kill()
    signal.signal(signal.SIGINT, before)


def test_an_interrupted_fit_leaves_nothing(stall, temporary):
    with pytest.raises(KeyboardInterrupt):
        kith.fit(stall)
    assert not os.listdir(temporary)
    with pytest.raises(OSError):  # since nobody reads it
        os.open(stall, os.O_WRONLY | os.O_NONBLOCK)


def test_a_model_survives_an_interrupt(model, stall):
    pid = child_of(model)
    with pytest.raises(KeyboardInterrupt):
        model.predict(stall)
    assert not is_running(pid)
    assert len(model.search("radio")) > 0
