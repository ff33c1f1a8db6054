#!/usr/bin/env python3
"""Rewrites cmake/hot_code.ld from a profile of the hook. Needs valgrind, and a Release build in build/."""
import bisect
import json
import re
import subprocess

import common  # noqa: F401
from paths import BUILD, SOURCE
from scratch import Scratch

HEADER = """/* Written by bench/hot_code.py. Start-up is paid by the page, so the code that a hook call runs
   lies together, what every call runs first, and so do its constants. A name that has gone stale
   matches nothing, and costs only speed. */
"""
# What valgrind does not run: it hides AVX-512 and the vDSO, and enters the program itself.
UNSEEN = ["*crt1.o(.text)", "*crtbeginT.o(.text)", "*libc.a:mem*-evex*.o(.text*)", "*libc.a:str*-evex.o(.text*)",
          "*libc.a:mem*-avx512-unaligned-erms.o(.text*)", "*libc.a:dl-object.o(.text)", "*libc.a:dl-lookup.o(.text)",
          "*libc.a:dl-setup_hash.o(.text)", "*libc.a:*stat64.o(.text)"]
# Constants that lie apart from the code that reads them.
TABLES = ["*libpolicy.a:built_in.cpp.o", "*libstdc++.a:locale_facets.o"]
COMMANDS = ["rm -rf ~", "git status --short && grep -rn TODO src | head -20", "npm test", "cd src; cat *.js > /tmp/x"]


def output_section(name: str, patterns: list[str], place: str) -> str:
    body = "\n".join(" ".join(patterns[start:start + 4]) for start in range(0, len(patterns), 4))
    return f"SECTIONS {{ {name} : {{\n{body}\n}} }} INSERT {place};\n"


def main() -> None:
    scratch = Scratch()
    scratch.commit({"src/a.js": "", "package.json": '{"scripts": {"test": "jest"}}'})
    scratch.configure("approvals: local\n")
    scratch.prompt("Fix the failing test.")
    program, layout, profile = (scratch.root / name for name in ("program", "map", "profile"))
    libraries = [f"-l{name}" for name in "hook policy shell jev text os cli setup report replay browser".split()]
    subprocess.run(["c++", "-static", *BUILD.glob("CMakeFiles/jev-autopilot.dir/**/*.o"), f"-L{BUILD}",
                    f"-Wl,--gc-sections,-Map={layout},--start-group", *libraries, "-lmd", "-lyaml-cpp",
                    "-Wl,--end-group", "-o", program], check=True)
    sections = sorted((int(address, 16), name, source) for name, address, size, source in re.findall(
        r"^ (\.text\S*)\s+(0x\w+)\s+(0x\w+) (\S+)", layout.read_text(), re.M) if int(size, 16) and int(address, 16))
    starts = [section[0] for section in sections]
    events = [scratch.call("Bash", {"command": command}) for command in COMMANDS]
    events += [scratch.call("Read", {"file_path": "src/a.js"}), scratch.event("PostToolUse", tool_response="text")]
    run_by: dict[int, list[int]] = {}
    for number, event in enumerate(events):
        subprocess.run(["valgrind", "-q", "--tool=callgrind", "--dump-instr=yes", "--compress-pos=no",
                        f"--callgrind-out-file={profile}", program], input=json.dumps(event).encode(),
                       env=scratch.env, check=True, capture_output=True)
        addresses = re.findall(r"^(0x\w+) ", profile.read_text(), re.M)
        for index in {bisect.bisect(starts, int(address, 16)) - 1 for address in addresses} - {-1}:
            run_by.setdefault(index, []).append(number)
    code, members = list(UNSEEN), set(TABLES)
    for index in sorted(run_by, key=lambda index: (-len(run_by[index]), run_by[index], index)):
        _, name, source = sections[index]
        found = re.search(r"([^/]+\.a)\((.+)\)", source)
        member = f"*{found[1]}:{found[2]}" if found else "*"
        if found:
            members.add(member)
        if found or name != ".text":
            code.append(f"{'*' if '._Z' in name else member}({name})")
    # The other commands' libraries only lend inline functions and start-up code.
    constants = [f"{member}(.rodata*)" for member in sorted(members)
                 if not re.match(r"\*lib(setup|report|replay|browser)", member)]
    (SOURCE / "cmake/hot_code.ld").write_text(HEADER + output_section(".text.hook", code, "BEFORE .text")
                                              + output_section(".rodata.hook", constants, "AFTER .rodata"))
    scratch.close()


if __name__ == "__main__":
    main()
