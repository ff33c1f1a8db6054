"""The sandbox: an unprivileged user, no network, a read-only root, and a /home that lives in memory.

The whole trial runs inside it as process 1, which the kernel shields from the signals of the lines that it starts.
"""
import ctypes
import os
import pathlib
import resource
import signal
import socket
import subprocess
import sys
import time
from typing import NamedTuple

NOBODY = 65534
KIT = "/opt/truth"
# Only these are shown of the machine, so no socket in /run or /tmp is within reach.
SYSTEM = ["/usr", "/etc", "/bin", "/sbin", "/lib", "/lib64"]
PR_SET_DUMPABLE = 4


def start(kit: pathlib.Path, arguments: list[str]) -> "subprocess.Popen[str]":
    """Starts `trial.py` from the folder `kit`, which anyone must be able to read."""
    command = ["bwrap", "--unshare-all", "--unshare-user", "--as-pid-1", "--die-with-parent", "--new-session",
               *(word for folder in SYSTEM for word in ("--ro-bind-try", folder, folder)),
               "--ro-bind", str(kit), KIT, "--proc", "/proc", "--dev", "/dev", "--dir", "/tmp",
               "--size", str(256 << 20), "--tmpfs", "/home", "--remount-ro", "/dev", "--remount-ro", "/",
               "--chdir", "/", "--clearenv", "/usr/bin/python3", "-B", "-X", "utf8", f"{KIT}/trial.py", *arguments]
    if os.getuid() == 0:
        command = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups", *command]
    return subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True, cwd="/")


def settle_in() -> None:
    """Stops unless this process is in the sandbox, and puts it out of the lines' reach."""
    writable = [folder for folder in ["/", "/dev", "/tmp", "/usr", "/etc", KIT] if os.access(folder, os.W_OK)]
    networks = [name for _, name in socket.if_nameindex() if name != "lo"]
    if os.getpid() != 1 or os.getuid() == 0 or writable or networks or os.listdir("/home"):
        sys.exit("This is not the sandbox, so no line is run. Start tests/truth/truth.py instead.")
    ctypes.CDLL(None).prctl(PR_SET_DUMPABLE, 0)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGCHLD])
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    os.umask(0o022)


class Finished(NamedTuple):
    status: int
    output: str
    in_time: bool


def run(words: list[str], cwd: str, env: dict[str, str], stdin: str = "", seconds: float = 60,
        megabytes: int = 8) -> Finished:
    """Runs a program until it and all that it left in the background have ended. No file may grow past `megabytes`."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (megabytes << 20, 64 << 20))
    # In no folder, since a line may have closed them all.
    with open(os.memfd_create("given"), "w+b") as given, open(os.memfd_create("printed"), "w+b") as printed:
        given.write(stdin.encode())
        given.seek(0)
        os.chdir(cwd)
        streams = [(os.POSIX_SPAWN_DUP2, file.fileno(), fd) for fd, file in enumerate([given, printed, printed])]
        child = os.posix_spawn(words[0], words, env, file_actions=streams, setsid=True, setsigmask=[],
                               setsigdef=[signal.SIGPIPE, signal.SIGXFSZ])
        os.chdir("/")
        status, in_time = wait_for_all(child, time.monotonic() + seconds)
        printed.seek(0)
        return Finished(status, printed.read().decode(errors="replace"), in_time)


def wait_for_all(child: int, deadline: float) -> tuple[int, bool]:
    status, in_time = 0, True
    while True:
        try:
            ended, code = os.waitpid(-1, os.WNOHANG)
        except ChildProcessError:
            return status, in_time
        if ended == child:
            status = os.waitstatus_to_exitcode(code)
        if ended == 0 and not signal.sigtimedwait([signal.SIGCHLD], max(deadline - time.monotonic(), 0.01)):
            in_time = False
            # Orphans become children of process 1, so the next round finds them.
            for orphan in pathlib.Path("/proc/1/task/1/children").read_text().split():
                os.kill(int(orphan), signal.SIGKILL)
