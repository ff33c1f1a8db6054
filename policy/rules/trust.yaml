# The commands that each name in `trust` covers. `only` lists the options that may be present, and
# policy/trust/ adds the conditions that need facts, such as which branch a push goes to.
rules:
  - id: trust.code-runners
    class: routine
    trust: code
    reason: This runs the project's own code.
    command: [go run|generate, cargo run|r, dotnet run, swift|zig|dart|stack|cabal|mix run, nix run|develop, deno task]
    only: >-
      -q --quiet -v --verbose -r --release --bin --example -p --package -F --features --all-features
      --no-default-features --locked --offline --project --no-build -c --command -race -tags -x -n
    match: [go run ./cmd/tool --help, cargo run --release -- --fast]
    not_match: [go run example.com/tool@latest, cargo run -- deploy, 'nix run nixpkgs#hello']
  - id: trust.build-tools
    class: routine
    trust: code
    reason: This only builds, runs or inspects the project's code, or makes files from its files.
    command:
      - java|kotlin|scala|julia|tox|nox|gdb|lldb|valgrind|ltrace|hyperfine|doxygen|graphviz|dot|plantuml|mmdc
      - hugo|sphinx-build|latexmk|pdflatex|xelatex|lualatex|bibtex|typst|pandoc|asciidoctor|protoc|flatc|bison|flex|swig
      - convert|magick|ffmpeg|ffprobe|optipng|svgo|rsvg-convert|sass|lessc|postcss|tailwindcss|openscad|iverilog|verilator
      - autoreconf|autoconf|automake|scons|xcodebuild|addr2line|objcopy|strip|gcov|gcovr|lcov|genhtml|llvm-cov|wasm-opt
      - buf|sqlc|templ|wire|mockery|swag generate|lint|format|build|vet|compile|init
      - wasm-pack|trunk|mdbook|jekyll|zola|quarto|astro|idf.py|west build|render|test|check
      - cargo expand|llvm-cov|tarpaulin|miri|insta|machete|udeps|bloat|mutants|watch|flamegraph
      - go tool
      - dbt compile|parse|ls|list
      - jupyter nbconvert|execute
      - composer test|lint|analyse|check|validate|dump-autoload
      - playwright|cypress install
    only: "*"
    match: [hugo --minify, pandoc README.md -o guide.pdf, java -jar target/app.jar, buf generate, cargo expand]
    not_match: [hugo deploy, buf push, dbt run, tox -e release, 'ffmpeg -i a.mp4 rtmp://example.com/live']
  - id: trust.generators
    class: routine
    trust: code
    reason: This has the project's framework write new source files.
    command: [rails generate|g, php artisan make:*, mix phx.gen.*|ecto.gen.*, ng|nest generate|g]
    only: -[mcr] --migration --controller --resource --model --api --skip-tests --no-spec --pretend --dry-run
    match: [bin/rails generate model User name:string, php artisan make:model User -m]
    not_match: [bin/rails generate model User --force, php artisan make:model User --force]

  - id: trust.javascript-installs
    class: routine
    trust: installs
    reason: This installs dependencies into the project.
    command: [npm|pnpm|yarn|bun install|i|ci|add|update|up|upgrade|uninstall|remove|rm|dedupe|prune|rebuild,
              npm|pnpm audit fix, yarn]
    only: >-
      -[DEPOSsdwrF] --save* --no-save --dev --exact --peer --prod --production --omit --include --ignore-scripts
      --frozen-lockfile --no-frozen-lockfile --immutable --legacy-peer-deps --no-audit --no-fund --prefer-offline
      --offline --package-lock-only --lockfile-only --silent --quiet --loglevel --workspace* --filter --recursive
      --latest --prefix
    match: [npm ci, npm install -D vitest @types/node@20, pnpm add zod]
    not_match: [npm install -g vitest, npm install someone/repo, 'npm install x --registry=https://example.com',
                npm install ../other]
  - id: trust.python-installs
    class: routine
    trust: installs
    reason: This installs dependencies into the project's own environment.
    command:
      - uv|poetry|pdm|pipenv add|remove|sync|lock|install|update
      - uv pip install|uninstall|sync
      - pip install|uninstall
    only: >-
      -[qUreyvdGPEc] --quiet --verbose --upgrade --upgrade-package --requirement --constraint --editable --yes --dev
      --no-dev --group --all-groups --with --without --only --extra --extras --all-extras --all-packages --optional
      --frozen --locked --no-root --no-deps --no-cache --no-cache-dir --no-interaction --reinstall --force-reinstall
      --pre
    match: [uv sync --all-extras, uv add httpx, 'source .venv/bin/activate && pip install -e .']
    not_match: [pip install httpx, uv pip install --system httpx, uv pip install -i https://example.com/simple x]
  - id: trust.other-installs
    class: routine
    trust: installs
    reason: This installs dependencies for the project.
    command:
      - cargo add|remove|update|fetch
      - go get
      - go mod vendor
      - bundle|composer install|add|require|update|remove
      - dotnet restore
      - dotnet add|remove package
      - dart|flutter pub get|add|upgrade
      - mix deps.get
      - swift package resolve|update
      - pod install
      - nix flake lock|update
      - terraform|tofu init
      - pio|platformio pkg install
    only: >-
      -[qvutpF] --quiet --dev --build --features --no-default-features --optional --package --precise --locked --version
      --group --jobs --no-interaction --no-dev --no-scripts --update-input -upgrade -backend -input -no-color
    match: [cargo add serde --features derive, go get golang.org/x/sync@latest, bundle install]
    not_match: [cargo add x --git https://example.com/x, cargo install ripgrep, gem install rails]

  - id: trust.pull-and-rebase
    class: routine
    trust: branches
    reason: This brings in the remote's commits, or replays your own.
    command: [git pull|rebase, gh pr checkout]
    only: >-
      -[qvrp] --quiet --rebase --no-rebase --ff --ff-only --no-ff --no-edit --autostash --autosquash --continue
      --abort --onto --prune --tags --no-tags --update-refs --keep-base
    match: [git pull --rebase origin main, git rebase origin/main]
    not_match: [git pull https://example.com/x.git, git rebase -i HEAD~3, git pull fork main]
  - id: trust.push
    class: routine
    trust: branches
    reason: This pushes a branch other than the default to the project's remote.
    command: [git push]
    only: -[uqvn] --set-upstream --quiet --verbose --dry-run --force-with-lease --force-if-includes
    match: [git push -u origin feature, git push, git push --force-with-lease origin HEAD]
    not_match: [git push origin main, git push origin feature:main, git push fork feature, git push -f origin feature,
                git push --tags, git push --force-with-lease origin HEAD:develop]
  - id: trust.pull-requests
    class: routine
    trust: branches
    reason: This opens a pull request, or comments on one.
    command:
      - gh pr create|comment|edit|ready
      - gh pr review --comment
      - gh api repos/*/pulls/*/comments|repos/*/pulls/*/comments/*/replies|repos/*/issues/*/comments
    only: >-
      -[tbBHdfFlarRcXq] --repo --title --body --body-file --base --head --draft --fill* --label --add-label
      --assignee --reviewer --comment --method --raw-field --field --jq --silent
    match: [gh pr create --fill, 'gh api repos/a/b/pulls/1/comments/2/replies -f body=Done']
    not_match: [gh pr merge 1, gh pr review 1 --approve, gh pr create -R other/repo --fill,
                'gh api repos/a/b/pulls/1/merge -X PUT']

  - id: trust.development-servers
    class: routine
    trust: local-services
    reason: This starts a development server.
    command:
      - vite|next|nuxt|astro|ng|webpack|parcel|react-scripts|mkdocs|hugo|jekyll|fastapi|storybook
        dev|serve|server|start|preview
      - vite|uvicorn|gunicorn|hypercorn|http.server
      - flask|streamlit run
      - python manage.py runserver
      - manage.py|django-admin runserver
      - rails server|s
      - php artisan serve
      - mix phx.server
    only: -[pbHa] --port --host --bind --hostname --reload --noreload --debug --open --strictPort --turbo* --log-level
      --workers --app --mode
    match: [npx vite --port 5173, uvicorn app.main:app --reload, python3 -m http.server --bind 127.0.0.1]
    not_match: [python3 -m http.server, wrangler dev --remote]
  - id: trust.containers
    class: routine
    trust: local-services
    reason: This builds or starts a container on this machine.
    command:
      - docker|podman|docker-compose build|pull|start|up|down|run
      - docker|podman compose build|pull|start|stop|restart|up|down|run|exec
      - docker-compose stop|restart|exec
      - docker buildx build
    only: >-
      -[tfqdiTpew] --tag --file --quiet --no-cache --pull --target --build-arg --platform --progress --load --detach
      --build --wait --no-deps --force-recreate --remove-orphans --rm --init --name --env --workdir --publish
    match: [docker compose up -d --build, docker build -t shop ., 'docker run --rm -p 6379:6379 redis']
    not_match: [docker compose down -v, 'docker run -v data:/data redis', docker -H ssh://web1 compose up,
                docker stop other]
  - id: trust.migrations
    class: routine
    trust: local-services
    reason: This migrates a database on this machine forwards.
    command:
      - prisma migrate dev|deploy
      - alembic upgrade
      - flask db upgrade
      - python manage.py migrate
      - manage.py|django-admin migrate
      - rails|rake db:migrate
      - knex migrate:latest|migrate:up
      - sequelize|sequelize-cli db:migrate
      - typeorm migration:run
      - drizzle-kit migrate
      - diesel|sqlx migration|migrate run
      - dbmate up
      - php artisan migrate
      - mix ecto.migrate
    only: -n --name --create-only --skip-seed --noinput --no-input
    match: [npx prisma migrate dev --name add-orders, alembic upgrade head]
    not_match: [npx prisma migrate reset, python manage.py migrate shop 0003,
                'DATABASE_URL=postgres://db.example.com/x alembic upgrade head']
  - id: trust.database-reads
    class: routine
    trust: local-services
    reason: This only reads a database on this machine.
    command: [psql|mysql|mariadb]
    only: "*"
    match: ["psql -h localhost shop -c 'select count(*) from orders'", "psql shop -c '\\dt'", "mysql shop -e 'show tables'"]
    not_match: ["psql -h db.example.com shop -c 'select 1'", "psql shop -c 'select pg_terminate_backend(41)'",
                "psql shop -c 'select * into copy from orders'", psql shop]
  - id: trust.detached
    class: routine
    trust: local-services
    reason: This lets a command outlive its shell. The command itself is judged as usual.
    command: [nohup|setsid]
    only: -f
    match: ['nohup npx vite > dev.log 2>&1 &']
    not_match: [nohup frobnicate, nohup curl https://example.com]
  - id: trust.own-processes
    class: routine
    trust: local-services
    reason: This ends a process that the session started.
    command: [kill|pkill]
    only: "*"
    match: ['sleep 9 & kill $!', 'sleep 9 & kill %1']
    not_match: [kill 4242, pkill -f node]
