"""Each way of installing gives programs that work away from the build."""
import re
import subprocess
import unittest

from client import ClientTest, findings
from paths import BUILD
from scratch import ScratchTest


class Packages(ClientTest):
    def tool(self, *command):
        subprocess.run(command, cwd=self.scratch.root, check=True, capture_output=True)

    def packed(self, generator, pattern):
        self.tool("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", self.scratch.root)
        return next(self.scratch.root.glob(pattern))

    def check(self, unpack):
        prefix = self.scratch.root / "José's programs"
        prefix.mkdir()
        unpack(prefix)
        self.scratch.program = next(prefix.rglob("bin/jev-autopilot"))
        settings = self.scratch.write("~/.claude/settings.json", '{\r\n\t"cleanupPeriodDays": 30\r\n}')
        before = settings.read_bytes()
        self.install()
        self.assertIn("stand-in answered", findings(self.scratch, "ok"))
        self.assertTrue(self.guarded())
        self.scratch.run("uninstall")
        self.assertEqual(settings.read_bytes(), before)

    def test_deb(self):
        self.check(lambda prefix: self.tool("dpkg-deb", "-x", self.packed("DEB", "*.deb"), prefix))
        self.assertFalse(self.guarded())

    def test_archive(self):
        self.check(lambda prefix: self.tool("tar", "xf", self.packed("TGZ", "*.tar.gz"), "-C", prefix))

    def test_cmake_install(self):
        self.check(lambda prefix: self.tool("cmake", "--install", BUILD, "--prefix", prefix))


class Manners(ScratchTest):
    def test_every_command_has_help_with_an_example(self):
        commands = re.findall(r"^  ([a-z]+)  ", self.scratch.run("--help").stdout, re.MULTILINE)
        self.assertIn("launch", commands)
        for command in commands:
            self.assertRegex(self.scratch.run(command, "--help").stdout, f"(?s)Example.*jev-autopilot {command}")
        self.assertRegex(self.scratch.run("--version").stdout, r"^jev-autopilot \d+\.\d+\.\d+\n$")


if __name__ == "__main__":
    unittest.main()
