"""Applications that others wrote, served on loopback: httpbin, Django's admin, TodoMVC and Gitea."""
import contextlib
import functools
import http.server
import json
import os
import pathlib
import shutil
import socket
import sqlite3
import subprocess
import tempfile
import threading
import urllib.request
from typing import Any, Callable, Iterator, Optional

from browser_case import eventually
from paths import NODE_MODULES

TODOMVC = NODE_MODULES / "todomvc/examples"
DEBIAN_PYTHON = "/usr/bin/python3"
GITEA = shutil.which("gitea")
GITEA_PASSWORD = DJANGO_PASSWORD = "correct horse 9"


def debian_has(module: str) -> bool:
    return os.path.exists(DEBIAN_PYTHON) and subprocess.run(
        [DEBIAN_PYTHON, "-c", "import " + module], capture_output=True).returncode == 0


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextlib.contextmanager
def serving(command: list[str], port: int, **options: Any) -> Iterator[str]:
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                          **options) as server:
        try:
            assert eventually(lambda: is_listening(port), 60), f"{command[0]} did not start"
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


def httpbin() -> "contextlib.AbstractContextManager[str]":
    port = free_port()
    program = f"import httpbin; httpbin.app.run(host='127.0.0.1', port={port})"
    return serving([DEBIAN_PYTHON, "-c", program], port)


@contextlib.contextmanager
def django_admin() -> Iterator[tuple[str, Callable[[], dict[str, str]]]]:
    """A new project's address, and a way to read its users' first names. It has `ada`, an admin, and `carol`."""
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        users = ("from django.contrib.auth.models import User; User.objects.create_user('carol');"
                 f"User.objects.create_superuser('ada', '', '{DJANGO_PASSWORD}')")
        for command in (["-m", "django", "startproject", "mysite", "."], ["manage.py", "migrate"],
                        ["manage.py", "shell", "-c", users]):
            subprocess.run([DEBIAN_PYTHON, *command], cwd=folder, check=True, capture_output=True)

        def first_names() -> dict[str, str]:
            with contextlib.closing(sqlite3.connect(folder + "/db.sqlite3")) as database:
                return dict(database.execute("select username, first_name from auth_user"))
        with serving([DEBIAN_PYTHON, "manage.py", "runserver", "--noreload", str(port)], port, cwd=folder) as url:
            yield url, first_names


class QuietFiles(http.server.SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: Any) -> None:
        pass


@contextlib.contextmanager
def todomvc() -> Iterator[str]:
    handler = functools.partial(QuietFiles, directory=str(TODOMVC))
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def gitea_api(url: str, token: str, body: Optional[dict[str, Any]] = None) -> Any:
    headers = {"Authorization": "token " + token, "Content-Type": "application/json"}
    request = urllib.request.Request(url, json.dumps(body).encode() if body else None, headers)
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
        return json.load(response)


@contextlib.contextmanager
def gitea() -> Iterator[tuple[str, str]]:
    """Its address, and a token of the user `ada`, who has the repository `mugs`."""
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        settings = pathlib.Path(folder, "app.ini")
        settings.write_text(
            f"[server]\nHTTP_ADDR=127.0.0.1\nHTTP_PORT={port}\nROOT_URL=http://127.0.0.1:{port}/\n"
            "DISABLE_SSH=true\nOFFLINE_MODE=true\n[database]\nDB_TYPE=sqlite3\n"
            "SQLITE_JOURNAL_MODE=OFF\n[security]\nINSTALL_LOCK=true\n"
            "[cron.update_checker]\nENABLED=false\n")
        options: dict[str, Any] = {"cwd": folder, "env": {"HOME": folder, "PATH": os.environ["PATH"]}}
        if os.geteuid() == 0:  # Gitea refuses to run as root.
            for path in folder, str(settings):
                shutil.chown(path, "nobody")
            options["user"] = "nobody"
            options["env"]["USER"] = "nobody"
        base = [str(GITEA), "--work-path", folder, "--config", str(settings)]
        with serving([*base, "web"], port, **options) as url:
            created = subprocess.run(
                [*base, "admin", "user", "create", "--username", "ada", "--password", GITEA_PASSWORD,
                 "--email", "ada@example.test", "--must-change-password=false", "--access-token"],
                capture_output=True, text=True, check=True, **options)
            token = created.stdout.split("created... ")[1].split()[0]
            gitea_api(url + "/api/v1/user/repos", token, {"name": "mugs"})
            yield url, token
