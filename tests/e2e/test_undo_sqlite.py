"""A SQLite database is saved and restored through SQLite, while other programs have it open."""
import contextlib
import sqlite3
import subprocess
import sys

from undo_case import UNPRIVILEGED, UndoCase

TABLES = """create table orders (id integer primary key autoincrement, note); create table visits (n);
create index by_note on orders (note);
with recursive n(i) as (select 1 union all select i + 1 from n where i < 500)
insert into orders (note) select i from n"""
# An application that runs each line that it is sent, and answers with the first value.
SERVER = """import sqlite3, sys
db = sqlite3.connect(sys.argv[1], isolation_level=None, timeout=30)
for line in sys.stdin: print((db.execute(line).fetchone() or [""])[0], flush=True)"""
BUSY = """import sqlite3, sys
db = sqlite3.connect(sys.argv[1], isolation_level=None, timeout=30); db.execute("pragma synchronous = off")
while True:
    db.execute("insert into visits values (randomblob(300))"); db.execute("delete from visits where rowid % 7")"""


class SqliteTest(UndoCase):
    def setUp(self):
        super().setUp()
        self.shell(f"git init -q; echo one > app.js; sqlite3 shop.data 'pragma journal_mode = wal; {TABLES}'")

    def application(self, code=SERVER):
        process = subprocess.Popen(
            [*UNPRIVILEGED, "/usr/bin/python3" if UNPRIVILEGED else sys.executable, "-c", code, "shop.data"],
            cwd=self.project, text=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.addCleanup(process.__exit__, None, None, None)  # enterContext needs Python 3.11.
        self.addCleanup(process.kill)

        def ask(sql):
            print(sql, file=process.stdin, flush=True)
            return process.stdout.readline().strip()
        return ask

    def sql(self, text):
        return self.shell(f"sqlite3 -cmd '.timeout 30000' shop.data '{text}'").strip()

    def test_an_open_application_sees_the_restored_rows_and_keeps_its_own(self):
        app = self.application()
        app("insert into visits values (1)")
        self.assertIn("That call emptied orders (500 rows) in shop.data. To restore it",
                      self.opaque("sqlite3 shop.data 'delete from orders'"))
        app("insert into visits values (2)")
        self.assertIn("Undone.", self.undo())
        self.assertEqual(app("select count(*) from orders"), "500")
        app("insert into visits values (3)")
        self.assertEqual(self.sql("pragma integrity_check; select count(*) from visits"), "ok\n3")

    def test_undoing_an_edit_leaves_the_log_that_a_server_holds(self):
        app = self.application()
        app("insert into visits values (0)")
        self.opaque("echo two > app.js; sqlite3 shop.data 'select count(*) from orders'")
        self.undo()
        for number in range(50):
            app(f"insert into visits values ({number})")
        self.assertEqual((self.read("app.js"), self.sql("select count(*) from visits")), ("one\n", "51"))

    def test_copies_taken_under_a_busy_writer_are_sound(self):
        self.application(BUSY)
        for mode in range(6):
            self.assertIn("emptied orders", self.opaque("sqlite3 -cmd '.timeout 30000' shop.data 'delete from orders'"))
            self.undo()
            self.assertEqual(self.sql("pragma integrity_check; select count(*) from orders"), "ok\n500", mode)

    def test_a_deleted_database_comes_back_with_what_only_its_log_held(self):
        self.application()("insert into visits values (1)")
        for call in self.opaque, self.call:
            call("rm shop.data")
            self.assertIn("Undone.", self.undo())
            self.assertEqual(self.sql("pragma integrity_check; select count(*) from visits"), "ok\n1")

    def test_schema_and_counters_come_back_and_a_later_change_stays(self):
        self.sql("create virtual table words using fts5(word); insert into words values (12)")
        before = sorted(self.sql(".dump").splitlines())
        self.assertIn("dropped orders (500 rows)", self.opaque(
            "sqlite3 shop.data 'drop table orders; drop table words; alter table visits add x; create table new (a)'"))
        self.undo()
        self.assertEqual(sorted(self.sql(".dump").splitlines()), before)
        self.opaque("sqlite3 shop.data 'delete from orders'")
        self.sql("insert into orders (note) values (0)")
        self.assertIn("leave    orders in shop.data: changed since the call", self.undo())
        self.undo("--force")
        with contextlib.closing(sqlite3.connect(f"file:{self.project}/shop.data?immutable=1", uri=True)) as saved:
            self.assertEqual(saved.execute("select count(*) from orders").fetchone(), (500,))

    def test_a_database_that_the_call_ruined_comes_back_as_a_file(self):
        self.opaque("echo junk > shop.data")
        self.assertIn("Undone.", self.undo())
        self.assertEqual(self.sql("select count(*) from orders"), "500")
