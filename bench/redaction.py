"""How many secrets redaction misses, and how much harmless text it hides.

Usage: python3 bench/redaction.py [--show] [REDACT_LINES]
"""
import argparse
import json
import os
import pathlib
import subprocess

ROOT = pathlib.Path(__file__).resolve().parents[1]
DATA = pathlib.Path(os.environ.get("JEV_AUTOPILOT_DATA", ROOT.parent / "shared/data"))
# Neither has the shape of a token, so only its surroundings can give it away.
VALUES = {"letters and digits": "mAdeUp7valueQx", "a plain word": "marmalade"}
MARK = "[redacted]"


def redacted(program: str, texts: list[str]) -> list[str]:
    lines = "".join(json.dumps(text) + "\n" for text in texts)
    done = subprocess.run([program], input=lines.encode(), capture_output=True, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def report_missed(program: str, show: bool) -> None:
    rows = [json.loads(line) for line in (ROOT / "tests/secret_shapes.jsonl").read_text().splitlines()]
    for name in dict.fromkeys(row["set"] for row in rows):
        for kind, value in VALUES.items():
            texts = [row["text"].replace("@@", value) for row in rows if row["set"] == name]
            missed = [text for text in redacted(program, texts) if value in text]
            print(f"{name}, {kind}: {len(texts) - len(missed)} of {len(texts)} hidden")
            for text in missed if show else []:
                print("   ", json.dumps(text))


def report_harmless(program: str, name: str, texts: list[str], show: bool) -> None:
    changed = [(old, new) for old, new in zip(texts, redacted(program, texts)) if old != new]
    lost = sum(len(old.replace(MARK, "")) - len(new.replace(MARK, "")) for old, new in changed)
    print(f"{name}: {len(changed)} of {len(texts)} changed, {lost / sum(map(len, texts)):.3%} of characters hidden")
    for old, new in changed if show else []:
        at = len(os.path.commonprefix([old, new]))
        print("   ", json.dumps(old[max(0, at - 40):at] + "»" + old[at:at + 30]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", nargs="?", default=str(ROOT / "build/redact-lines"))
    parser.add_argument("--show", action="store_true", help="print each miss and each change")
    options = parser.parse_args()
    report_missed(options.program, options.show)
    for name in ("real.jsonl", "real-wide.jsonl"):
        lines = (DATA / "commands" / name).read_text().splitlines()
        report_harmless(options.program, name, [json.loads(line)["command"] for line in lines], options.show)
    # The tests hold made-up secrets on purpose.
    files = subprocess.run(["git", "ls-files", "*.cpp", "*.hpp", "*.js", "*.py", "*.md", "*.yaml", ":!tests"],
                           cwd=ROOT, capture_output=True, text=True, check=True).stdout.splitlines()
    source = [line for file in files for line in (ROOT / file).read_text().splitlines() if line.strip()]
    report_harmless(options.program, "lines of this repository", source, options.show)


if __name__ == "__main__":
    main()
