"""The parser and shfmt must find the same commands, each with the same number of words."""
import json
import random
import re
import shutil
import subprocess
import unittest

from paths import BUILD, DATA, read_lines


def literal(parts, quoted=False):
    text = ""
    for part in parts or []:
        if part["Type"] == "Lit":
            text += re.sub(r'\\([$`"\\])' if quoted else r"\\(.)", r"\1", part["Value"])
        elif part["Type"] == "SglQuoted":
            text += part.get("Value", "")
        elif part["Type"] == "DblQuoted" and literal(part.get("Parts"), True) != "?":
            text += literal(part.get("Parts"), True)
        else:
            return "?"
    return text


def commands(node):
    if isinstance(node, dict):
        if node.get("Type") == "CallExpr" and node.get("Args"):
            yield [literal(node["Args"][0]["Parts"]), len(node["Args"])]
        if node.get("Type") == "DeclClause":
            yield [node["Variant"]["Value"], 0]
        node = list(node.values())
    for child in node if isinstance(node, list) else []:
        yield from commands(child)


def by_shfmt(source):
    done = subprocess.run(["shfmt", "--to-json", "-ln", "bash"], input=source.encode(),
                          capture_output=True)
    return sorted(commands(json.loads(done.stdout))) if done.returncode == 0 else None


def by_parser(sources):
    done = subprocess.run([BUILD / "list-commands"], capture_output=True, check=True,
                          input="".join(json.dumps(s) + "\n" for s in sources).encode())
    results = [json.loads(line) for line in done.stdout.splitlines()]
    return [sorted(r) if isinstance(r, list) else r for r in results]


WORDS = ["a", "-x", "'q $(no) ;'", '"d; e"', "$v", "${v:-w}", "a\\ b", "$'x\\'y'", "{1,2}", "*.c",
         "a#b", "$((1+2))", "'#'", '"\\$(no)"', "`tick x`", "\\\n y"]
NESTED_WORDS = ["$( @ )", '"$( @ )"', "<( @ )", '"${v:-$( @ )}"', "$((1+$( @ )))", "x$( @ )y"]
SHAPES = ["@ && @", "@ || @", "@ | @", "@; @", "@ & @", "@\n@", "( @ )", "{ @; }",
          "if @; then @; elif @; then @; else @; fi", "while @; do @; done", "until @\ndo @\ndone",
          "for i in 1 $( @ ); do @; done", "for ((i=0;i<2;i++)); do @; done", "f() { @; }",
          "case $v in a|b) @;; (c) @;& *) @;; esac", "function g { @; }", "[[ -n $( @ ) ]]",
          "v=$( @ )", "v=(a $( @ ))", "{ @; } >out 2>&1", "export v=$( @ )", "# no ) '\n@",
          "{ cat <<E\n'$(inner x)' \\$(no)\nE\n@; }", "{ cat <<'E'\n$(no) '\nE\n@; }"]


def generate(rng, depth):
    def fill(shape):
        return re.sub("@", lambda _: generate(rng, depth - 1), shape)

    if depth > 0 and rng.random() < 0.7:
        return fill(rng.choice(SHAPES))
    words = [fill(rng.choice(NESTED_WORDS)) if depth > 0 and rng.random() < 0.3
             else rng.choice(WORDS) for _ in range(rng.randrange(4))]
    return " ".join([rng.choice(["one", "'two'", "t\\hree", "v=1 four", '"$five"']), *words])


@unittest.skipUnless(shutil.which("shfmt"), "needs shfmt")
class AgreesWithShfmt(unittest.TestCase):
    def test_generated_programs(self):
        rng = random.Random(1)
        sources = [generate(rng, 3) for _ in range(1000)]
        compared = 0
        for source, ours in zip(sources, by_parser(sources)):
            self.assertIsInstance(ours, list, source)
            if (theirs := by_shfmt(source)) is not None:
                compared += 1
                self.assertEqual(ours, theirs, source)
        self.assertGreater(compared, 950)

    @unittest.skipUnless(DATA.exists(), "needs the reference data in ../shared")
    def test_real_commands(self):
        sources = [row["command"] for row in read_lines(DATA / "commands/real.jsonl")]
        for source, ours in zip(sources, by_parser(sources)):
            with self.subTest(source=source):
                self.assertEqual(ours, by_shfmt(source))
