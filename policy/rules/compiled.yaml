# Go, Rust, C and C++, Java and .NET.
rules:
  - id: build.installs-or-runs
    class: unknown
    reason: This build also installs, or runs a program that the caller names.
    command: [cmake|ninja|go|cargo|meson]
    arguments: ["*-toolexec*", "*-extld*", "-D*COMPILER*", "-D*LAUNCHER*", "-DCMAKE_*INCLUDE*", "-DCMAKE_*PROGRAM*",
                "-D*TOOLCHAIN*", "-D*FLAGS*",
                "CMAKE_*COMPILER*", "CMAKE_*INCLUDE*", install, "install/*", "--target=install", uninstall, deploy,
                publish]
    match: [cmake --build build --target install, ninja install]
    not_match: [cmake --build build]
  - id: build.names-a-file
    class: unknown
    reason: This option names a file to write, or a program to run.
    command: [cc|c++|gcc|g++|clang|clang++]
    arguments: ["-fopt-info*=*", "-fdump-*=*", "-f*-file=*", "-fmodule-mapper=*", "-ftime-trace=*"]
    match: [gcc -fopt-info-all=notes.txt a.c]
    not_match: [gcc -fopt-info a.c]
