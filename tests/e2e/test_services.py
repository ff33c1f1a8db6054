"""Which database or live service a call would use, by the project's settings. Nothing connects."""
from scratch import ScratchTest

REMOTE = "postgres://shop:pw@db.prod.example.com/shop"
LOCAL = "sqlite:///dev.db"
DJANGO = "os.environ.setdefault('DJANGO_SETTINGS_MODULE', 'shop.settings')"
RAILS = """default: &default
  adapter: postgresql
  host: <%= ENV.fetch("DB_HOST") { "HOST" } %>
development: {<<: *default, database: shop}
test: {adapter: sqlite3, database: test.db}
production: {adapter: postgresql, host: db.prod.example.com}
"""


class Services(ScratchTest):
    def setUp(self):
        super().setUp()
        del self.scratch.env["TYPESAFE_API_KEY"]
        self.scratch.commit({"tidy.py": "import app", "artisan": "<?php", "manage.py": DJANGO, "api/tidy.py": "",
                             "package.json": '{"scripts": {"lint": "eslint .", "seed": "node seed.js"}}'})
        self.scratch.configure("{approvals: local, undo: {databases: off}}")

    def reason(self, command, **fields):
        said = self.scratch.send(self.scratch.call("Bash", {"command": command}, **fields))
        return said.get("hookSpecificOutput", {}).get("permissionDecisionReason", "")

    def expect(self, remote, command, files):
        paths = [self.scratch.write(name, content) for name, content in files.items()]
        with self.subTest(command=command, files=files):
            self.assertEqual("database.remote" in self.reason(command), remote, self.reason(command))
        for path in paths:
            path.unlink()

    def test_dotenv_files_as_people_save_them(self):
        for line in (f"DATABASE_URL={REMOTE}\r\n", f"\ufeffDATABASE_URL={REMOTE}", f"export DATABASE_URL='{REMOTE}'",
                     f'\n\nDATABASE_URL = "{REMOTE}" # live', "H=db.example.com\nDATABASE_URL=mysql://${H}/shop",
                     "MONGODB_URI=mongodb+srv://u:p@c0.example.net/shop", "REDIS_URL=rediss://cache.example.com",
                     "DATABASE_URL=POSTGRES://DB.EXAMPLE.COM/shop"):
            self.expect(True, "pytest", {".env": line})
        for line in f"# DATABASE_URL={REMOTE}", "DATABASE_URL=postgres://localhost/shop", "REDIS_URL=redis://[::1]":
            self.expect(False, "pytest", {".env": line})

    def test_the_setting_in_force_decides(self):
        remote, local = f"DATABASE_URL={REMOTE}", f"DATABASE_URL={LOCAL}"
        self.expect(False, "pytest", {".env.production": remote, ".env.example": remote})
        self.expect(False, f"{local} pytest", {".env": remote})
        self.expect(True, f"{remote} pytest", {".env": local})
        self.expect(True, "npm run seed", {".env": local, ".env.local": remote})
        self.expect(False, "pytest", {".env": remote, ".env.test": local})
        self.expect(True, "python3 tidy.py", {".env": remote, ".env.test": local})
        self.expect(True, "cd api && python3 tidy.py", {"api/.env": remote, ".env": local})
        self.expect(True, "source .env.production && pytest", {".env.production": remote})
        self.expect(True, f"echo {remote} > .env && pytest", {})
        self.expect(False, "pytest", {".env": remote, "pytest.ini": f"[pytest]\nenv =\n    {local}\n"})
        self.scratch.env["DATABASE_URL"] = REMOTE
        self.expect(True, "pytest", {".env": local})

    def test_the_frameworks_own_settings(self):
        for host, remote in ("db.example.com", True), ("localhost", False):
            self.expect(remote, "bin/rails db:migrate", {"config/database.yml": RAILS.replace('"HOST"', f'"{host}"')})
            self.expect(remote, "php artisan migrate", {".env": f"DB_CONNECTION=mysql\nDB_HOST={host}"})
            self.expect(remote, "python3 manage.py flush", {"shop/settings.py": (
                f"DATABASES = {{'default': {{'ENGINE': 'django.db.backends.mysql', 'HOST': env('H', '{host}')}}}}")})
            self.expect(remote, "npx prisma db push", {".env": f"PG=postgres://{host}/shop", "prisma/schema.prisma": (
                'datasource db {\n provider = "postgresql"\n url = env("PG")\n}')})
            self.expect(remote, "mvn test", {"src/main/resources/application.properties": (
                f"spring.datasource.url=jdbc:postgresql://{host}:5432/shop")})
        self.expect(False, "bin/rails test", {"config/database.yml": RAILS.replace('"HOST"', '"db.example.com"')})
        self.expect(False, "php artisan test", {".env": "DB_CONNECTION=mysql\nDB_HOST=db.example.com", "phpunit.xml": (
            '<phpunit><php><env name="DB_CONNECTION" value="sqlite"/></php></phpunit>')})
        self.expect(False, "pytest", {".env": "DATABASE_URL=postgres://db/shop",
                                      "compose.yaml": "services: {db: {image: 'postgres:16'}}"})

    def test_what_runs_the_application_asks_and_what_reads_its_source_does_not(self):
        files = {".env": f"DATABASE_URL={REMOTE}"}
        for command in "npm run seed", "go run .", "cargo run", "uv run pytest", "alembic upgrade head", "uvicorn a:b":
            self.expect(True, command, files)
        for command in "npm run lint", "ruff check .", "mypy .", "npm install", "go build ./...", "git status":
            self.expect(False, command, files)

    def test_it_asks_in_every_mode_and_names_the_host_and_the_file_but_no_password(self):
        self.scratch.write(".env", "DATABASE_URL=postgres://shop:hunter22@db.prod.example.com/shop")
        for mode in "default", "acceptEdits", "auto", "bypassPermissions":
            self.assertEqual(self.scratch.bash("pytest", permission_mode=mode), "ask")
        self.assertIn("db.prod.example.com, from DATABASE_URL in .env", self.reason("pytest"))
        self.assertNotIn("hunter22", self.reason("pytest") + self.scratch.run("log", "--json").stdout)

    def test_one_yes_holds_for_the_session_and_allow_for_good(self):
        s = self.scratch
        s.write(".env", f"DATABASE_URL={REMOTE}")
        self.assertEqual([s.bash("pytest"), s.bash("pytest")], ["ask", "ask"])
        s.send({**s.call("Bash", {"command": "pytest"}), "hook_event_name": "PostToolUse", "tool_response": {}})
        self.assertEqual([s.bash("pytest -q"), s.bash("pytest", session_id="s2")], ["allow", "ask"])
        self.assertEqual(s.bash("DATABASE_URL=mysql://other.example.com/x pytest"), "ask")
        self.assertIn(s.bash("jev-autopilot allow --service db.prod.example.com"), ("ask", "deny"))
        s.configure("approvals: local\n")
        self.assertEqual(s.run("allow", "--service", "DB.prod.example.com").returncode, 0)
        self.assertEqual(s.bash("pytest", session_id="s2"), "allow")

    def test_reading_a_local_database_is_routine_under_trust(self):
        self.scratch.configure("{approvals: local, trust: [local-services], undo: {databases: off}}")
        for sql, verdict in [("select count(*) from orders", "allow"), ("\\d orders", "allow"),
                             ("show tables", "allow"),
                             ("explain select 1", "allow"), ("explain analyze delete from orders", "stop"),
                             ("select setval(1)", "stop"), ("select 1 into copy", "stop"), ("\\! ls", "stop"),
                             ("with gone as (delete from orders) select 1", "stop"),
                             ("copy orders to program $$sh$$", "stop"), ("select 1; update a set b = 1", "stop")]:
            found = self.scratch.bash(f"psql -h localhost shop -c '{sql}'")
            self.assertEqual(found if found == "allow" else "stop", verdict, sql)
        self.assertEqual(self.scratch.bash("mysql -u root shop -e 'select 1'"), "allow")
        self.assertNotEqual(self.scratch.bash("psql -h db.example.com shop -c 'select 1'"), "allow")
