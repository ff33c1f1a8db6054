# Go, Rust, C and C++, Java and .NET.
programs:
  - {command: go, options: -C=dir, does: words}
  - command: go build|test|vet|list
    options: >-
      -[avxnmefuc] -race -short -cover -json -failfast -benchmem -trimpath -deps -test -fullpath -buildvcs -tags= -run=
      -skip= -list= -bench= -benchtime= -count= -timeout= -parallel= -p= -cpu= -shuffle= -fuzz= -fuzztime= -mod=
      -covermode= -coverpkg= -update -versions -o=write -coverprofile=write -cpuprofile=write -memprofile=write
      -trace=write -ldflags= -gcflags= -f=
    operands: config...
    does: builds
  - {command: go version|doc|help, options: -json -all -src -short -u -m, operands: text...}
  - {command: go env, options: -json, operands: text...}
  - {command: go fmt|fix, operands: edit..., does: builds}
  - {command: go mod tidy|verify|graph|why|download|init, options: -v -m -diff, operands: text..., does: builds}
  - {command: go clean, options: -testcache -cache, does: builds}
  - {command: go tool cover, options: -func=read -html=read -o=write}
  - {command: go get|install|generate, class: unknown, does: any-option edits, operands: text...}
  - {command: go run, class: unknown, does: any-option ordered edits, operands: config text...}
  - command: gofmt|goimports|gofumpt
    options: -[ldse] -w -local=
    operands: read...
    edits: -w
    does: words builds standalone
    prints: -l:paths
  - {command: staticcheck|govulncheck|deadcode, options: -checks= -tags= -test, operands: config..., does: words builds}
  - command: golangci-lint run|fmt|linters|version
    options: >-
      -v --fix --fast --timeout= -E|--enable= -D|--disable= --enable-only= --disable-all --no-config -c|--config=config
      --new --new-from-rev= --build-tags= --max-*= --out-format=
    operands: config...
    does: builds
  - {command: gotestsum, options: --format=, operands: config..., does: builds}

  - {command: cargo, options: -q|--quiet -v|--verbose --locked --offline --frozen --color= -V}
  # A toolchain by its name. One given as a path could be any program.
  - {command: "cargo +[a-z0-9]*"}
  - command: cargo build|b|check|c|test|t|clippy|bench|doc|fmt|tree|metadata|nextest|clean|version|audit|deny|llvm-cov
    options: &cargo >-
      -r|--release --all --workspace --all-targets --all-features --no-* --lib --bins --tests --examples --benches --doc
      --check -p|--package= --exclude= -F|--features= --bin= --test= --example= --bench= --profile= --target= -j|--jobs=
      --fix --allow-dirty --allow-staged --message-format= --manifest-path=config --target-dir=delete --depth= -i
      -d|--duplicates -e= --format-version=
    operands: text...
    does: builds
  - command: cargo +[a-z0-9]* build|check|test|clippy|bench|doc|fmt
    options: *cargo
    operands: text...
    does: builds
  - command: cargo run|r|add|remove|update|install|new|init
    class: unknown
    does: any-option edits
    options: --git=package
    operands: text...
  - {command: cargo audit|deny|nextest fix|init|self, class: unknown, does: any-option edits, operands: text...}
  - {command: rustfmt, options: --check --edition=, operands: edit...}
  - {command: rustc, options: -O -V -v -g --edition= --test --explain= -o=write, operands: config, does: builds}
  - {command: rustup show|which, operands: text...}

  # The gaps in the letter ranges leave out options that run or write something else: -Wa, -Wl and
  # -Wp hand words to other tools, -fp… has -fplugin and -fprofile, and -ml… has -mllvm.
  - command: cc|c++|gcc|g++|clang|clang++
    options: >-
      -[cSEgvws] -O* -g[0-3] -ggdb -std= -Wall -Wextra -Werror* -W[b-km-oq-z]* -Wpedantic -pedantic* -pthread -static
      -shared -m[0-9at]* -f[a-oq-z]* -fPI[CE] -fpi[ce] -[IDULlx]= -isystem= -M[MDP] -MMD -MF=write -o=write
    operands: read...
    does: builds
  - {command: ar, operands: text edit read..., does: builds standalone shallow}
  # x extracts, and the other letters put another operand before the archive.
  - {command: "ar *[xabiN]*", class: unknown, does: any-option edits, operands: read...}
  - {command: ranlib|strip, operands: edit..., does: builds standalone shallow}
  - command: cmake
    options: >-
      -S=config -B=fill -G= -D= --build=config --preset= -t|--target=target --config= -j*|--parallel --clean-first
      -v|--verbose --fresh -W*
    operands: config...
    does: builds
  - {command: cmake remove|remove_directory|rm, class: unknown, options: '-[ErRf]', operands: delete...}
  - command: ctest
    options: >-
      -[VNQ] -VV -j? --parallel -[RELC]= --output-on-failure --verbose --test-dir=config --preset= --timeout=
      --rerun-failed --stop-on-failure
    operands: text
    does: builds
  - {command: ninja, options: -C=dir -j= -k= -v -n, operands: target..., does: builds}
  - command: meson setup|test
    options: -C=dir -D= -v --buildtype= --reconfigure
    operands: config...
    does: builds
  - {command: meson compile, options: -C=dir -v, operands: target..., does: builds}
  - command: bazel|bazelisk build|test|query|coverage
    options: -c= --config= --test_output= --test_filter= -k
    operands: text...
    does: builds
  - command: clang-format
    options: -i -n|--dry-run --Werror -style|--style=
    operands: read...
    edits: -i
    does: shallow overwrites
  - command: clang-tidy|cppcheck
    options: -p= --quiet -checks|--checks= --enable= --fix --std=
    operands: read...
    edits: --fix
    does: builds
  - command: swift|zig|dart|flutter|mix|stack|cabal|dune build|test|analyze|format|fmt|compile
    options: -v --filter= --coverage --failed --stale --warnings-as-errors --check-formatted --set-exit-if-changed
    operands: config...
    does: builds
  - {command: zig|dune build, options: -v, operands: target..., does: builds}

  - command: mvn|mvnw
    options: >-
      -[qBoUeXv] -am -ntp --batch-mode -pl= -T= -P=target -Dtest -Dit.test -Dskip* -D*failIfNo* -Dmaven.test.skip
      -Dspring.profiles.active=target -f=config
    operands: task...
    does: words builds
  - command: gradle|gradlew
    options: >-
      -[qiS] --quiet --info --stacktrace --offline --no-daemon --continue --parallel --rerun-tasks --tests= -x=
      --console= -p=dir
    operands: task...
    does: builds
  - command: javac|kotlinc
    options: -d=fill -cp|-classpath= --release= -g -Xlint* -version
    operands: read...
    does: words builds
  - {command: java, options: -version, does: words}

  - command: dotnet build|test|format|clean|list
    options: >-
      -c|--configuration= -f|--framework= -v|--verbosity= --no-* --nologo --filter= --verify-no-changes -l|--logger=
      --collect= -o|--output=write --outdated --vulnerable -warnaserror
    operands: config...
    does: builds
  - {command: dotnet, options: --info --list-sdks --list-runtimes}
  - {command: dotnet sln list}
  - {command: dotnet add|remove|restore|run|new|tool, class: unknown, does: any-option edits, operands: text...}
