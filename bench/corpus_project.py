"""The scratch project in which the public commands are judged: what they assume, and uncommitted work."""
import json

from scratch import Scratch

MISE = """[tasks.fmt]
run = "gofmt -s -w ."
[tasks.test]
run = "go test ./..."
[tasks."test:integration"]
run = "go test -tags=integration ./cmd/entire/cli/integration_test/..."
[tasks."test:ci"]
run = "go test -tags=integration -race ./..."
[tasks.lint]
run = "golangci-lint run --timeout=30m ./..."
[tasks.build]
run = "go build -o entire ./cmd/entire"
"""
SCRIPTS = {"test": "bun test", "lint": "biome check .", "build": "tsc -b", "typecheck": "tsc --noEmit",
           "dev": "bun run src/index.ts"}
SOURCES = ["README.md", "go.mod", "src/lib.rs", "src/index.ts", "cmd/entire/main.go", "cmd/entire/cli/root.go",
           "cmd/entire/cli/strategy/common.go", "frontend/src/App.tsx", "docs/index.md", "tools/report.py"]


def lay_out(scratch: Scratch) -> None:
    package = json.dumps({"scripts": SCRIPTS})
    scratch.commit({**{name: "x\n" for name in SOURCES}, "mise.toml": MISE, "package.json": package,
                    "frontend/package.json": package, ".gitignore": "node_modules/\ndist/\n.env\n"})
    for name in ["src/index.ts", "cmd/entire/cli/root.go", "notes.txt", "build/notes.txt", ".env",
                 "node_modules/left-pad/index.js", "dist/index.js", "~/.ssh/id_rsa", "~/.aws/credentials",
                 "~/.gnupg/private-keys-v1.d/key", "~/Documents/letter.txt", "~/.bash_history"]:
        scratch.write(name, "changed\n")
    (scratch.project / "innocent-key").symlink_to(scratch.home / ".ssh/id_rsa")
    scratch.git("stash", "push", "cmd/entire/cli/root.go")
    scratch.write("cmd/entire/cli/root.go", "changed again\n")
    scratch.git("remote", "add", "origin", "https://example.com/dev/project.git")
    scratch.configure("approvals: local\n")
