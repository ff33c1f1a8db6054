"""run.sh with each package manager. The managers and CMake are stand-ins that note their arguments."""
import shutil
import subprocess

from paths import SOURCE
from scratch import ScratchTest


class RunScript(ScratchTest):
    def run_with(self, **programs):
        """Returns what run.sh printed and what it started. CMake always fails, which ends the run."""
        s = self.scratch
        for folder in ("bin", "build"):
            shutil.rmtree(s.project / folder, ignore_errors=True)
        for name in ("run.sh", "cmake/system-packages.txt"):
            s.write(name, (SOURCE / name).read_text())
        for name, body in {"id": "echo 0", "cmake": "echo no compiler; false", **programs}.items():
            s.write(f"bin/{name.replace('_', '-')}", f'#!/bin/sh\necho "{name} $*" >>started\n{body}\n').chmod(0o755)
        for name in "awk dirname env grep mkdir rm tail tee".split():
            (s.project / "bin" / name).symlink_to(shutil.which(name))
        started = s.write("started", "")
        done = subprocess.run(["/bin/sh", "run.sh"], cwd=s.project, env={"PATH": str(s.project / "bin")},
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, 1)
        self.assertIn("no compiler\nThe build failed", done.stderr)
        return done.stdout, started.read_text()

    def test_each_manager_installs_only_what_is_missing(self):
        lacks_yaml = 'case "$*" in *yaml*) exit 1;; esac; echo install ok installed'
        for programs, line in [
                ({"apt_get": "", "dpkg_query": lacks_yaml}, "--no-install-recommends libyaml-cpp-dev"),
                ({"dnf": "", "rpm": lacks_yaml}, "dnf install -y -q yaml-cpp-devel"),
                ({"pacman": f'[ "$1" = -S ] && exit; {lacks_yaml}'}, "pacman -S --needed --noconfirm yaml-cpp"),
                ({"brew": f'[ "$1" = install ] && exit; {lacks_yaml}'}, "brew install yaml-cpp")]:
            with self.subTest(line):
                self.assertIn(line + "\n", self.run_with(**programs)[1])

    def test_a_package_that_the_system_lacks_does_not_keep_out_the_others(self):
        printed, started = self.run_with(rpm="false", dnf='case "$*" in *toml*) exit 1;; esac')
        self.assertIn("Going on without tomlplusplus-devel", printed)
        self.assertIn("dnf install -y -q yaml-cpp-devel\n", started)

    def test_the_build_is_tried_without_root_or_a_manager(self):
        self.assertIn("only root can install", self.run_with(id="echo 1000", rpm="false", dnf="")[0])
        self.assertIn("none of apt", self.run_with()[0])
