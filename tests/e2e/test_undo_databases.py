"""Checkpoints of PostgreSQL and MariaDB, against real servers."""
import json
import shlex

from database_case import IN_ADDRESS, PASSWORD, POSTGRES, START_MARIADB, START_POSTGRES, DatabaseCase


class Shop:
    """What holds for every engine."""

    def sql(self, text: str) -> str:
        return self.shell(self.client(text)).strip()

    def test_an_emptied_table_is_told_of_and_comes_back(self):
        before = self.dump()
        said = self.by_tests(self.client("delete from orders"))
        self.assertIn("That call emptied orders (500 rows) in shop. To restore it: jev-autopilot undo 1", said)
        self.assertIn("emptied orders", self.said_after["hookSpecificOutput"]["additionalContext"])
        self.assertEqual(self.checkpoints()[0]["databases"][0]["tables"],
                         [{"name": "orders", "change": "emptied", "rows_before": 500, "rows_after": 0}])
        self.assertIn("emptied orders", self.command("log") + self.command("report"))
        self.assertRegex(self.undo(), r"the table orders in shop \(0 rows to 500 rows\)\nUndone\.")
        self.assertEqual(self.dump(), before)
        self.assertIn("Nothing of it is left", self.undo("1"))
        self.assertIn("Undone.", self.undo("2"))
        self.assertEqual(self.sql("select count(*) from orders"), "0")

    def test_schema_keys_and_counters_come_back(self):
        before = self.dump()
        said = self.by_tests(self.client("drop view totals; drop table orders; alter table customers drop column name;"
                                         "create table extra (id int)"))
        self.assertIn("dropped the column customers.name (2 rows)", said)
        self.assertIn("dropped orders (500 rows)", said)
        self.assertIn("Undone.", self.undo())
        self.assertEqual(self.dump(), before)
        self.assertNotEqual(self.run_inside(self.client("insert into orders (customer) values (99)"))[0], 0)

    def test_a_table_that_others_refer_to_comes_back(self):
        before = self.dump()
        self.assertEqual(self.by_tests(self.client("update customers set name = 'x'")), "")
        self.undo()
        self.assertEqual(self.dump(), before)

    def test_a_dropped_database_comes_back(self):
        before = self.dump()
        self.assertIn("dropped the database shop", self.by_tests(self.client("drop database shop", self.other)))
        self.assertIn("restore  the database shop", self.undo())
        self.assertEqual(self.dump(), before)

    def test_added_rows_and_a_test_database_are_no_alarm(self):
        self.assertEqual(self.by_tests(self.client("insert into orders (customer) values (1)")), "")
        self.assertEqual(self.by_tests(self.client("create database test_shop") + ";" +
                                       self.client("drop database test_shop")), "")
        self.assertEqual(len(self.checkpoints()), 1)

    def test_later_rows_stay_unless_forced(self):
        self.by_tests(self.client("delete from orders; delete from notes"))
        self.sql("insert into notes values ('later'); insert into customers (name) values ('Cy')")
        said = self.undo()
        self.assertIn("leave    notes in shop: changed since the call", said)
        self.assertNotIn("Undone", said)
        counts = "select concat((select count(*) from orders), (select count(*) from customers), max(body)) from notes"
        self.assertEqual(self.sql(counts), "5003later")
        self.assertIn("Undone.", self.undo("1", "--force"))
        self.assertNotIn("later", self.sql(counts))
        self.undo("3")
        self.assertEqual(self.sql(counts), "5003later")

    def test_a_wrong_password_or_a_closed_port_is_a_gap_that_trust_does_not_cover(self):
        self.configure("{approvals: local, trust: [code]}")
        self.shell("echo 'import app' > tidy.py; git add .; git commit -qm start")

        def answer() -> str:
            return json.dumps(self.send(self.event_for("python3 tidy.py", permission_mode="default")))

        self.assertIn('"allow"', answer())
        for broken in self.address.replace(IN_ADDRESS, "wrong-word"), self.address.replace(":" + self.port, ":9"):
            self.shell(f"echo DATABASE_URL={broken} > .env")
            said = answer()
            self.assertIn("Undo does not cover the database shop", said)
            self.assertNotIn('"allow"', said)
            self.assertNotIn("wrong-word", said)
            self.assertIn("does not cover the database shop", self.run_inside("jev-autopilot doctor")[1])

    def test_a_larger_database_is_a_gap_and_the_feature_can_be_off(self):
        self.sql(self.fill)
        self.configure("undo: {max_database_mb: 1}")
        self.by_tests("true")
        self.assertIn("larger than 1 MB (max_database_mb)", self.said_before["systemMessage"])
        self.configure("undo: {databases: off}")
        self.assertEqual(self.by_tests(self.client("delete from orders")), "")
        self.assertEqual(self.said_before, {})

    def test_the_password_is_in_no_argument_log_or_message(self):
        self.shell("mkdir -p ~/spy; rm -f ~/arguments")
        for program in self.programs:
            self.shell(f"printf '#!/bin/sh\\necho \"$@\" >> ~/arguments; exec {program} \"$@\"\\n'"
                       f" > ~/spy/$(basename {program}); chmod +x ~/spy/*")
        self.env["PATH"] = f"{self.home}/spy:{self.env['PATH']}"
        self.send(self.event_for("cat .env.example; git status"))
        self.assertFalse((self.home / "arguments").exists(), "a call that only reads connected")
        said = self.by_tests(self.client("delete from orders")) + self.undo() + self.command("log", "--json")
        self.assertNotIn("s3cr3t", said + (self.home / "arguments").read_text())

    def test_a_killed_restore_is_finished_by_the_next(self):
        self.sql(self.fill)
        before = self.dump()
        self.by_tests(self.client("delete from orders; delete from notes"))
        self.await_background()
        for moment in "0.2", "0.35", "0.5", "0.7", "1":
            self.shell(f"timeout -s KILL {moment} jev-autopilot undo 1 --yes", check=False)
            self.shell("pkill -9 -x 'psql|mariadb'", check=False)
        self.undo("1")
        self.assertEqual(self.dump(), before)


TABLES = """
create table customers (id serial primary key, name varchar(20) check (name in ('Ann', 'Bo', 'Cy', 'x')));
create table orders (id serial primary key, customer {key}, total numeric(8, 2) default 0,
                     foreign key (customer) references customers (id));
create index by_total on orders (total);
create table notes (body text);
create view totals as select customer, sum(total) as total from orders group by customer;
insert into customers (name) values ('Ann'), ('Bo');
insert into orders (customer, total) select 1, n from {numbers};
insert into notes values (concat('a', chr(9), 'b', chr(10), chr(92), '.', chr(10), chr(92), '! é')), (null);
"""


class PostgresTest(Shop, DatabaseCase):
    start_servers = START_POSTGRES
    other, port = "postgres", "5432"
    address = f"postgres://shop:{IN_ADDRESS}@localhost:5432/shop"
    programs = f"{POSTGRES}/psql", f"{POSTGRES}/pg_dump"
    fill = "insert into notes select md5(n::text) from generate_series(1, 100000) n"
    signed_in = f"PGPASSWORD='{PASSWORD}' PGHOST=localhost PGUSER=shop {POSTGRES}"

    def client(self, text: str, database: str = "shop") -> str:
        return f"{self.signed_in}/psql -XqAt {database} -c {shlex.quote(text)}"

    def dump(self) -> list[str]:
        lines = self.shell(f"{self.signed_in}/pg_dump shop").splitlines()
        return [line for line in lines if "restrict " not in line and "CHECK" not in line]

    def setUp(self):
        super().setUp()
        for text in "drop database if exists shop with (force)", "create database shop":
            self.shell(self.client(text, "postgres"))
        self.sql(TABLES.format(key="int", numbers="generate_series(1, 500) n"))
        self.shell(f"echo DATABASE_URL={self.address} > .env; echo .env > .gitignore")

    def test_a_real_django_migration_is_undone_with_its_file(self):
        self.shell(f"""rm .env; django-admin startproject shop .; python3 manage.py startapp store
            echo "INSTALLED_APPS += ['store']
DATABASES = {{'default': {{'ENGINE': 'django.db.backends.postgresql', 'NAME': 'shop', 'USER': 'shop',
                          'PASSWORD': '{PASSWORD}', 'HOST': 'localhost'}}}}" >> shop/settings.py
            printf 'class Item(models.Model):\\n    sku = models.IntegerField()\\n' >> store/models.py
            echo '    price = models.IntegerField(default=0)' >> store/models.py
            python3 manage.py makemigrations; python3 manage.py migrate; sed -i /price/d store/models.py""")
        self.sql("insert into store_item (sku, price) select n, n from generate_series(1, 500) n")
        before = self.dump()
        said = self.call("python3 manage.py makemigrations && python3 manage.py migrate")
        self.assertIn("dropped the column store_item.price (500 rows) in shop", said, self.said_before)
        self.assertIn("Undone.", self.undo())
        self.assertEqual(self.dump(), before)
        self.assertEqual(list(self.project.glob("store/migrations/0002*")), [])

    def test_types_triggers_partitions_and_other_schemas_come_back(self):
        self.sql("""create schema "Old Stuff"; create type mood as enum ('ok', 'sad');
            create table "Old Stuff"."Log" (id int generated always as identity, mood mood, at date,
                                            twice int generated always as (id * 2) stored) partition by range (at);
            create table early partition of "Old Stuff"."Log" for values from ('2000-01-01') to ('2100-01-01');
            create index on "Old Stuff"."Log" (at); comment on table notes is 'it''s \\! mine';
            create function touch() returns trigger language plpgsql as $$begin new.total = 7; return new; end$$;
            create trigger touched before insert on orders for each row execute function touch();
            create materialized view how_many as select count(*) from orders;
            insert into "Old Stuff"."Log" (mood, at) values ('sad', '2020-02-02')""")
        before = self.dump()
        for text in ('drop schema "Old Stuff" cascade', "drop type mood cascade", "truncate customers cascade",
                     "drop schema public cascade; create schema public", "truncate orders restart identity"):
            with self.subTest(text):
                self.assertIn("To restore it", self.by_tests(self.client(text)), self.said_before)
                self.assertIn("Undone.", self.undo())
                self.assertEqual(set(before) - set(self.dump()), set())

    def test_saving_writes_nothing_and_options_in_the_address_are_dropped(self):
        self.shell(f"echo 'DATABASE_URL={self.address}?passfile=/x&options=-c%20nonsense&sslrootcert=/x' > .env")
        transactions = self.sql("select txid_current_snapshot()")
        self.by_tests("true")
        self.assertEqual((self.said_before, self.sql("select txid_current_snapshot()")), ({}, transactions))

    def test_a_tunnel_is_another_machine(self):
        self.shell(f"""cp /usr/bin/python3 ~/ssh; echo DATABASE_URL={self.address.replace('5432', '6543')} > .env
            ~/ssh -c 'import os, socket; s = socket.create_server(("127.0.0.1", 6543)); os.fork() and os._exit(0)
s.accept(); open("reached", "w")'""")
        said = self.send(self.event_for("pytest"))["hookSpecificOutput"]
        self.shell("pkill -x ssh")
        self.assertEqual(said["permissionDecision"], "ask")
        self.assertIn("which ssh forwards", said["permissionDecisionReason"])
        self.assertFalse((self.project / "reached").exists())

    def test_the_containers_clients_stand_in_for_missing_ones(self):
        """The `docker` here is a script that runs what follows the service's name."""
        self.shell(f"""mkdir -p ~/bin; ln -sf /usr/bin/git /usr/bin/bash ~/bin
            printf '#!/bin/sh\\nwhile [ $1 != db ]; do shift; done; shift; PATH={POSTGRES} exec "$@"' > ~/bin/docker
            chmod +x ~/bin/docker; echo 'services: {{db: {{image: postgres, ports: ["5432:5432"]}}}}' > compose.yaml""")
        self.env["PATH"] = f"{self.home}/bin"
        self.assertIn("emptied orders", self.by_tests(self.client("delete from orders")))
        self.assertIn("Undone.", self.undo())
        self.assertEqual(self.sql("select count(*) from orders"), "500")


class MariadbTest(Shop, DatabaseCase):
    start_servers = START_MARIADB
    other, port = "mysql", "3306"
    address = f"mysql://shop:{IN_ADDRESS}@127.0.0.1:3306/shop"
    programs = "/usr/bin/mariadb", "/usr/bin/mariadb-dump"
    fill = "insert into notes select md5(seq) from seq_1_to_100000; analyze table notes"
    signed_in = f"MYSQL_PWD='{PASSWORD}' /usr/bin/mariadb"

    def client(self, text: str, database: str = "shop") -> str:
        return f"{self.signed_in} -h 127.0.0.1 -u shop -NB {database} -e {shlex.quote(text)}"

    def dump(self) -> list[str]:
        return self.shell(f"{self.signed_in}-dump -h 127.0.0.1 -u shop --skip-dump-date --routines shop").splitlines()

    def setUp(self):
        super().setUp()
        self.shell(self.client("drop database if exists shop; create database shop charset utf8mb4", "mysql"))
        self.sql(TABLES.format(key="bigint unsigned", numbers="(select seq n from seq_1_to_500) s") +
                 "create trigger touched before insert on orders for each row set new.total = 7")
        self.shell(f"echo DATABASE_URL={self.address} > .env; echo .env > .gitignore")
