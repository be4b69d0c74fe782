"""The program inside the sandbox: import the libraries once, then fork for each hand-in.

It never loads a sheet, so no fork inherits an answer, and only the fork reads a hand-in, so none
inherits a classmate's work. Requests and replies are lines of JSON.
"""

import builtins
import contextlib
import gc
import io
import json
import os
import re
import resource
import select
import shutil
import signal
import socket
import sys
import traceback
from pathlib import Path
from typing import Any, NoReturn

from IPython.core.displayhook import DisplayHook
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from coursekit.grading import watch
from coursekit.grading.confine import QUEUES, SCRATCH
from coursekit.grading.limits import CHARACTERS, EXIT_CODES, PROCESSES
from coursekit.practice import call, plain

# Magics that only a kernel has, or that need a screen or the network.
IDLE = ("matplotlib", "pip", "conda", "mamba", "micromamba", "uv", "autosave", "clear")
_functions: dict[str, Any] = {}  # still here after `risk = risk(...)` has taken the name


def stop(cause: str) -> NoReturn:
    os._exit(EXIT_CODES[cause])


class Output(io.RawIOBase):
    """Discards what is printed, and ends the process past the limit."""

    written = 0

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def write(self, data: Any) -> int:
        self.written += len(data)
        return stop("output") if self.written > CHARACTERS else len(data)


class LastResult(DisplayHook):
    """Keeps a cell's result in `_`, and shows nothing."""

    def __call__(self, result: Any = None) -> None:
        if result is not None and self.shell:
            self.shell.user_ns["_"] = result


class Shell(InteractiveShell):
    """IPython with no screen, no tracebacks and no installers."""

    def ignore(self, *args: Any, **kwargs: Any) -> None:
        pass

    showtraceback = showsyntaxerror = showindentationerror = ignore

    def enable_matplotlib(self, gui: Any = None) -> tuple[None, str]:
        return None, "agg"

    def enable_pylab(self, *args: Any, **kwargs: Any) -> Any:
        """Import, but leave names such as `seed` alone: the student may have run this first."""
        defined = dict(self.user_ns)
        try:
            return super().enable_pylab(*args, **kwargs)
        finally:
            self.user_ns.update(defined)

    def ask_exit(self) -> None:
        stop("exit")

    def system(self, cmd: str) -> None:
        if not re.search(r"\b(pip3?|conda|mamba|apt|apt-get)\b.* install\b", cmd):
            self.system_piped(cmd)

    async def run_code(self, code_obj: Any, result: Any = None, *, async_: bool = False) -> bool:
        """Run a statement. A cell goes on after one that works only on the student's computer."""
        earlier = result and result.error_in_exec
        failed = await super().run_code(code_obj, result, async_=async_)
        error = result and result.error_in_exec
        if isinstance(error, MemoryError) or not isinstance(error, Exception):
            return bool(failed)
        result.error_in_exec = earlier or error  # the first is the cause of those that follow
        return False


def answer(shell: Shell, kind: str, subject: str, arguments: Any) -> dict[str, Any]:
    """Run a cell, read a variable or call a function."""
    try:
        if kind == "run":
            result = shell.run_cell(subject)
            _functions.update({name: f for name, f in shell.user_ns.items() if callable(f)})
            result.raise_error()
            return {}
        value = (_functions if kind == "call" else shell.user_ns).get(subject, ...)
        if value is ...:
            return {"cause": "unanswered"}
        if kind == "call":
            return {"value": call(value, arguments)}
        return {"value": plain(value.values() if isinstance(value, dict) else value)}
    except NotImplementedError as error:
        return {"cause": "unanswered", "detail": traceback.extract_tb(error.__traceback__)[-1].name}
    except MemoryError:
        stop("memory")
    except SystemExit:
        stop("exit")
    except BaseException as error:
        lines = traceback.format_exception_only(error)
        detail = "".join(line for line in lines if not line.startswith("  File "))[:500].rstrip()
        return {"cause": "syntax" if isinstance(error, SyntaxError) else "error", "detail": detail}


def run(shell: Shell, kind: str, code: str, watched: list[str] | None) -> dict[str, Any]:
    """Run a cell, and list the watched names whose meaning it changed."""
    states = {name: watch.state(name, shell.user_ns) for name in watched or ()}
    reply = answer(shell, kind, code, None)
    changed = [name for name in states if watch.has_changed(name, states[name], shell.user_ns)]
    return reply | {"changed": changed} if changed else reply


def serve_hand_in(shell: Shell, channel: socket.socket, seconds: float, memory: int) -> NoReturn:
    os.setsid()
    with contextlib.suppress(ValueError):  # macOS refuses this limit
        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    for descriptor in (0, 1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    output, requests, process = Output(), channel.makefile("rb"), os.getpid()
    sys.stdout = sys.stderr = io.TextIOWrapper(output, "utf-8", "replace")
    sys.path.insert(0, "")  # as in Jupyter, for a module made with %%writefile
    builtins.input = lambda *prompt: stop("input")
    while True:
        request = json.loads(requests.readline())
        output.written = 0
        signal.setitimer(signal.ITIMER_PROF, seconds)  # its signal ends the process, also in C code
        reply = (run if request[0] == "run" else answer)(shell, *request)
        if os.getpid() != process:
            stop("exit")
        channel.sendall(json.dumps(reply).encode() + b"\n")


def excess(memory: int) -> str:
    """Name the limit that the sandbox's processes exceed together, if any."""
    tasks = pages = 0
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError, IndexError):
            fields = (process / "stat").read_bytes().rpartition(b")")[2].split()
            tasks += int(fields[17])  # num_threads and rss in proc_pid_stat(5)
            pages += int(fields[21]) * (process.name != "1")
    if tasks > PROCESSES:
        return "processes"
    return "memory" if pages * resource.getpagesize() > memory else ""


def wipe() -> object:
    """Empty the scratch space, and describe all that a hand-in could still have changed."""
    folders = []
    for folder in map(Path, (*SCRATCH, QUEUES)):
        shutil.rmtree(folder, ignore_errors=True)  # a mount point itself stays
        attributes = str(folder) in SCRATCH and os.listxattr(folder)
        folders.append((folder.stat().st_mode, list(folder.iterdir()), attributes))
        os.utime(folder, (0, 0))
    files = ("self/limits", "sysvipc/shm", "sysvipc/msg", "sysvipc/sem")
    return (
        folders,
        [path.read_bytes() for name in files if (path := Path("/proc", name)).exists()],
        (os.nice(0), os.sched_getaffinity(0), os.sched_getscheduler(0)),
    )


def main(descriptor: int, imports: list[str], seconds: float, memory: int, confined: bool) -> None:
    control = socket.socket(fileno=descriptor)
    if confined:
        import ctypes

        # As process 1 with no handlers and not dumpable, it cannot be signalled, traced or read.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        if os.getpid() != 1 or ctypes.CDLL(None).prctl(4, 0, 0, 0, 0):  # PR_SET_DUMPABLE
            raise RuntimeError("not inside a sandbox")
    shell = Shell.instance(
        config=Config(HistoryManager={"enabled": False}), displayhook_class=LastResult
    )
    for magic in IDLE:
        shell.register_magic_function(lambda line: None, magic_name=magic)
    for statement in imports:
        exec(statement, {})
    gc.freeze()  # a collection in a fork would copy every page of the libraries
    shell.run_cell("pass", silent=True)
    fresh = confined and wipe()
    control.sendall(b"ready\n")
    while descriptors := socket.recv_fds(control, 1, 1)[1]:
        with socket.socket(fileno=descriptors[0]) as channel:
            if not (child := os.fork()):
                try:
                    control.close()
                    serve_hand_in(shell, channel, seconds, memory)
                finally:
                    stop("exit")
        cause, status = "", None
        while not select.select([control], [], [], 0.05)[0]:
            if status is None and (ended := os.waitpid(child, os.WNOHANG))[0]:
                status = ended[1]
            if confined and ((cause := cause or excess(memory)) or status is not None):
                with contextlib.suppress(ProcessLookupError):
                    os.kill(-1, signal.SIGKILL)  # every other process of this sandbox
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.kill(-1 if confined else -child, signal.SIGKILL)
        if status is None:
            os.kill(child, signal.SIGKILL)
            status = os.waitpid(child, 0)[1]
        with contextlib.suppress(ChildProcessError):
            while os.wait():
                pass
        codes = {code: name for name, code in EXIT_CODES.items()} | {-signal.SIGPROF: "time"}
        cause = cause or codes.get(os.waitstatus_to_exitcode(status), "exit")
        try:
            reusable = not confined or wipe() == fresh
        except (OSError, RecursionError):
            reusable = False
        if control.recv(1):
            control.sendall(f"{cause} {reusable:d}\n".encode())
