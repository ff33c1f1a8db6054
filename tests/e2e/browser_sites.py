"""Sites on loopback for the browser to visit. Each records the requests that reach it."""
import html
import http.server
import pathlib
import threading
import time
import urllib.parse
from typing import Any, NamedTuple, Optional

from paths import NODE_MODULES

PAGES = pathlib.Path(__file__).parent / "browser_pages"
SAY = "<script>const say = what => fetch('/said?what=' + what)</script>"
PRODUCTS = {"Blue mug": ("Kitchen", 12), "Steel kettle": ("Kitchen", 40), "Desk lamp": ("Office", 25),
            "Notebook": ("Office", 4), "Trowel": ("Garden", 9)}


class Visit(NamedTuple):
    method: str
    path: str
    fields: dict[str, str]
    body: bytes
    cookie: str


class Answer(NamedTuple):
    text: str
    status: int = 200
    headers: dict[str, str] = {}


def redirect(location: str, status: int = 303) -> Answer:
    return Answer("", status, {"Location": location})


def package_file(path: pathlib.Path) -> Answer:
    kind = {".js": "text/javascript", ".css": "text/css"}.get(path.suffix)
    if not kind:
        return Answer("")
    return Answer(path.read_text(), headers={"Content-Type": kind + "; charset=utf-8"})


def catalogue(cards: int) -> str:
    """Three controls a card."""
    return "<h1>Catalogue</h1><main>" + "".join(
        f'<div class="tile"><h3><a href="/item?n={n}">Product {n}</a></h3><p>${n % 90 + 5}.00</p>'
        f'<button onclick="add({n})">Add to cart</button><button>Compare</button></div>'
        for n in range(1, cards + 1)) + """</main><p role="status"></p><script>
        const add = n => fetch('/added?n=' + n, {method: 'POST'}).then(() => {
          document.querySelector('[role=status]').textContent = 'Added number ' + n; });</script>"""


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1
    server: "Site"

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def do_GET(self) -> None:
        url = urllib.parse.urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        fields = dict(urllib.parse.parse_qsl(url.query + "&" + body.decode(errors="replace")))
        visit = Visit(self.command, url.path, fields, body, self.headers.get("Cookie", ""))
        if url.path != "/favicon.ico":
            self.server.visits.append(visit)
        answer = self.server.answer(visit)
        data = answer.text.encode()
        self.send_response(answer.status)
        for name, value in {"Content-Type": "text/html; charset=utf-8", "Cache-Control": "no-store",
                            "Content-Length": str(len(data)), **answer.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = do_GET


class Site(http.server.ThreadingHTTPServer):
    """Serves `pages`, then browser_pages/, with OTHER standing for the origin in `other`.

    Below /npm/ are the installed packages, below /file/ a download of any name, and below
    /shared/ an API that any origin may use.
    """

    def __init__(self, host: str = "127.0.0.1", port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.url = f"http://{host}:{self.server_port}"
        self.other = ""
        self.pages: dict[str, str] = {}
        self.visits: list[Visit] = []
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Browsers hang up when they navigate or exit."""

    def close(self) -> None:
        self.shutdown()
        self.server_close()

    def got(self, path: str) -> list[dict[str, str]]:
        return [visit.fields for visit in self.visits if visit.path == path]

    def writes(self) -> list[str]:
        return [f"{visit.method} {visit.path}" for visit in self.visits if visit.method not in ("GET", "OPTIONS")]

    def answer(self, visit: Visit) -> Answer:
        time.sleep(float(visit.fields.get("delay", 0)))
        if visit.path == "/redirect":
            return redirect(visit.fields["to"], int(visit.fields.get("status", 302)))
        if visit.path == "/catalogue":
            return Answer("<!doctype html>" + catalogue(int(visit.fields["cards"])))
        if visit.path.startswith("/npm/"):
            return package_file(NODE_MODULES / visit.path.removeprefix("/npm/"))
        if visit.path.startswith("/file/"):
            disposition = f'attachment; filename="{visit.path.removeprefix("/file/")}"'
            return Answer("a,b\n", headers={"Content-Type": "text/csv", "Content-Disposition": disposition})
        if visit.path == "/broken":
            return Answer(visit.fields.get("body", "Out of order"), int(visit.fields.get("status", 500)))
        if visit.path.startswith("/shared/"):
            return Answer("", headers={"Access-Control-Allow-Origin": "*", "Access-Control-Allow-Methods": "*"})
        file = PAGES / (visit.path.strip("/") + ".html")
        page = self.pages.get(visit.path, file.read_text() if file.is_file() else None)
        if page is None:
            page = "<h1>Received</h1>" + html.escape(" ".join(visit.fields.values()))
        if visit.path.endswith(".js"):
            return Answer(page, headers={"Content-Type": "text/javascript"})
        return Answer("<!doctype html>" + page.replace("OTHER", self.other))


class Shop(Site):
    """Filters, a cart and a checkout; and an account page behind a login."""

    def __init__(self, port: int = 0) -> None:
        super().__init__(port=port)
        self.cart: list[str] = []
        self.orders: list[dict[str, str]] = []
        self.checkout_links = '<a href="/checkout">Checkout</a>'

    def answer(self, visit: Visit) -> Answer:
        return self.shop_page(visit) or self.account_page(visit) or super().answer(visit)

    def shop_page(self, visit: Visit) -> Optional[Answer]:
        if visit.path == "/add":
            self.cart.append(visit.fields["item"])
            return redirect("/cart")
        if visit.path == "/cart":
            return Answer(f"<h1>Your cart</h1><p>In the cart: {', '.join(self.cart)}</p>"
                          f'<a href="/">Keep shopping</a> {self.checkout_links}')
        if visit.path == "/order":
            self.orders.append({**visit.fields, "items": ", ".join(self.cart)})
            self.cart = []
            return Answer(f"<h1>Thank you</h1><p>Order {len(self.orders)} is confirmed.</p>")
        if visit.path != "/":
            return None
        chosen = visit.fields.get("category", "All")
        options = "".join(f"<option {'selected' * (name == chosen)}>{name}</option>"
                          for name in ("All", "Kitchen", "Office", "Garden"))
        cards = "".join(
            f'<li><h2>{name}</h2><p>${price}</p><form method="post" action="/add">'
            f'<button name="item" value="{name}">Add to cart</button></form></li>'
            for name, (category, price) in PRODUCTS.items() if chosen in ("All", category))
        return Answer(f'<title>Shop</title><a href="/cart">Cart ({len(self.cart)})</a><form>'
                      f'<label>Category <select name="category">{options}</select></label>'
                      f"<button>Apply filters</button></form><p>Showing {chosen}</p><ul>{cards}</ul>")

    def account_page(self, visit: Visit) -> Optional[Answer]:
        if visit.path == "/session" and visit.fields.get("password") == "open s3same&co":
            return Answer("", 303, {"Location": "/account", "Set-Cookie": "user=ada; HttpOnly; Path=/"})
        if visit.path == "/session" or (visit.path == "/account" and "user=ada" not in visit.cookie):
            return redirect("/login")
        return Answer("<h1>Welcome back</h1>") if visit.path == "/account" else None
