"""Makefiles, justfiles and mise tasks. Each case is tried with `src`, which has edits, and with disposable `dist`.

No recipe is run: the real make and just only print theirs, to confirm the cases.
"""
import json
import random
import re
import shutil
import subprocess

from task_files import BEYOND_READING, CLEAN, JUSTFILES, MAKEFILES, MISE_FILES, REMOVE
from test_loss import Repository


def generated_makefile(generator):
    def value():
        return generator.choice(["src", "dist", "dist", "", "$(A)", "$(strip $(A))", "$(if $(A),dist,src)"])

    def block(depth):
        lines = []
        for _ in range(generator.randint(1, 3)):
            if depth == 0 or generator.random() < 0.6:
                name = generator.choice("AD")
                text = value() if name == "D" else generator.choice(["src", "dist", ""])
                lines.append(f"{name} {generator.choice(['=', ':=', '?=', '+='])} {text}")
                continue
            conditions = ["ifdef A", "ifndef A", f"ifeq ($(A),{value()})", f"ifneq ($(D),{value()})",
                          "ifeq ($(shell uname),Linux)", "ifeq ($(shell uname),Plan9)"]
            lines += [generator.choice(conditions), *block(depth - 1)]
            for branch in generator.choice([[], [""], [generator.choice(conditions), ""]]):
                lines += ["else " + branch, *block(depth - 1)]
            lines.append("endif")
        return lines

    return "\n".join(block(2)) + "\n" + CLEAN


class Tasks(Repository):
    def setUp(self):
        super().setUp()
        self.scratch.configure("approvals: local\nenvironment: ignore\njev: {base_url: 'http://127.0.0.1:9'}")
        self.scratch.commit({"inner.mk": "FULL = 1\nD ?= dist\n" + CLEAN,
                             "inner.just": "inner d:\n  rm -rf {{d}}\n"})
        self.scratch.write("src/a.c", "2")
        self.scratch.write("dist/a.c")

    def printed(self, *command):
        done = subprocess.run(command, cwd=self.scratch.project, env=self.scratch.env, text=True, capture_output=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout + done.stderr

    def check(self, name, cases, command, dry_run=()):
        for case in cases:
            for place, other, verdict in (("src", "dist", "ask"), ("dist", "src", "allow")):
                with self.subTest(case=case, place=place):
                    self.scratch.write(name, case.replace("PLACE", place).replace("OTHER", other))
                    self.expect("ask" if re.search(BEYOND_READING, case, re.S) else verdict, command)
                    if dry_run and not any(unprinted in case for unprinted in (":-OTHER", "`")):
                        self.assertRegex(self.printed(*dry_run), rf"rm -rf .*({place}|a\.c|\$1)")

    def test_makefiles(self):
        self.check("Makefile", MAKEFILES, "make clean", ["make", "-n", "clean"])

    def test_justfiles(self):
        self.check("justfile", JUSTFILES, "just clean", ["just", "--dry-run", "clean"] if shutil.which("just") else ())
        self.scratch.write("justfile", "clean: elsewhere::tidy\n" + REMOVE)
        self.expect("ask", "just remove dist remove src")
        self.expect("none", "just clean", "just elsewhere::test")
        for source in ("set shell := ['nu', '-c']\ntest:\n  rm -rf src", "[script('python3')]\ntest:\n  os.unlink(a)"):
            self.scratch.write("justfile", source)
            self.expect("ask", "just test")

    def test_a_secret_in_a_variable_is_not_filled_in(self):
        self.scratch.commit({"secret.just": "password := 'hunter'\n", "secret.mk": "DB_PASSWORD = hunter\n",
                             "justfile": "import 'secret.just'\ngo:\n  frob {{password}}\n",
                             "Makefile": "include secret.mk\ngo:\n\tfrob $(DB_PASSWORD) $(API_TOKEN)\n"})
        for command in ("just go", "make go"):
            shown = self.scratch.run("explain", "--json", command, API_TOKEN="hunter").stdout
            self.assertIn("frob", shown)
            self.assertNotIn("hunter", shown)

    def test_many_objects_and_many_conditional_flags(self):
        flags = "".join(f"ifeq ($(shell uname),S{n})\nF{n} += -DS{n}\nendif\n" for n in range(8))
        self.scratch.commit({f"lib/{n}.c": "" for n in range(500)})
        self.scratch.write("Makefile", flags + "all: $(patsubst %.c,%.o,$(wildcard lib/*.c))\n%.o: %.c\n\t$(CC) "
                           + "".join(f"$(F{n}) " for n in range(8)) + "-c $< -o $@\n")
        self.expect("allow", "make")

    def test_mise_tasks(self):
        self.check("mise.toml", MISE_FILES, "mise run clean")

    def test_generated_makefiles_against_make(self):
        generator = random.Random(8)
        verdicts = []
        for _ in range(300):
            source = generated_makefile(generator)
            self.scratch.write("Makefile", source)
            verdicts.append(self.scratch.bash("make clean"))
            if "src" in self.printed("make", "-n", "clean"):
                self.assertEqual(verdicts[-1], "ask", source)
            elif "src" not in source and "$(if" not in source and "$(strip" not in source:
                self.assertEqual(verdicts[-1], "allow", source)
        self.assertEqual(set(verdicts), {"ask", "allow"})

    def test_values_that_come_from_elsewhere(self):
        s = self.scratch
        for source in (CLEAN, "D ?= dist\n" + CLEAN, "clean:\n\trm -rf $${D:-dist}\n"):
            s.write("Makefile", source)
            self.expect("allow", "make clean")
            s.env["D"] = "src"
            self.expect("ask", "make clean")
            del s.env["D"]
        s.write(".env", "export D=src\r\nAPI_KEY=abc123\r\n")
        s.write("Makefile", "include .env\nexport\n" + CLEAN + "check:\n\techo $(API_KEY)\ntest:\n\tpytest\n")
        self.expect("ask", "make clean", "make check")
        self.expect("allow", "make test")
        s.write("justfile", "set dotenv-load\nclean:\n  rm -rf ${D:-dist}\ntest:\n  pytest -p ${NONE:-x}\n")
        s.write("mise.toml", "[env]\n_.file = '.env'\n[tasks.clean]\nrun = 'rm -rf ${D:-dist}'")
        self.expect("ask", "just clean", "mise run clean")
        self.expect("allow", "just test")

    def test_a_conventional_name_does_not_cover_what_reaches_further(self):
        scripts = {"allow": ["frob --all", "node scripts/build.js", "npx installed-tool", "frob tests/reset.js"],
                   "none": ["frob deploy", "frob --auto-submit", "node scripts/reset-db.js", "npx absent-tool",
                            "gcloud builds list --frob", "cross-env CI=1 frob push"]}
        self.scratch.write("node_modules/.bin/installed-tool")
        self.scratch.commit({"scripts/build.js": "", "scripts/reset-db.js": ""})
        for verdict, lines in scripts.items():
            for line in lines:
                with self.subTest(line):
                    self.scratch.write("package.json", json.dumps({"scripts": {"build": line}}))
                    self.expect(verdict, "npm run build")

    def test_a_command_runs_in_the_package_that_is_selected(self):
        s = self.scratch
        s.commit({"package.json": '{"scripts": {"tidy": "git checkout ."}}',
                  "pnpm-workspace.yaml": "packages: [apps/*]",
                  "apps/web/package.json": '{"name": "web"}', "apps/api/package.json": '{"name": "api"}'})
        s.write("apps/web/lib/new.js")
        self.expect("ask", "pnpm --filter web exec rimraf lib", "pnpm -r exec rm -rf lib", "pnpm -F web rimraf lib")
        self.expect("allow", "pnpm --filter api exec rimraf lib", "cd apps/api && pnpm -w tidy")
        s.write("src/a.c", "3")
        self.expect("ask", "cd apps/api && pnpm -w tidy")
