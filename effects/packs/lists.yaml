# Names that code looks up. Each list is a line of shell patterns, unless its comment says otherwise.
lists:
  builtins: >-
    echo cd printf true test [[] : false pwd pushd popd exit logout return break continue eval source .
    command builtin exec noglob nocorrect read mapfile readarray getopts export declare typeset local
    readonly trap set shift unset let

  # Looked for behind a pattern, even where there is no such file yet. These are plain paths.
  usual_secrets: .env .env.local
  project_settings: .jev-autopilot.yaml .claude/settings.json .claude/settings.local.json
  # Of those, the ones that may be uncommitted, so that a stash takes them out of force.
  personal_settings: .jev-autopilot.yaml .claude/settings.local.json
  # In a folder of keys, these only say how the tool is set up. These are whole paths.
  settings_beside_keys: >-
    */.gnupg/*.conf */.gnupg/sshcontrol */.azure/config */.config/gcloud/active_config
    */.config/gcloud/configurations/config_* */.ssh/config.d/* */.ssh/allowed_signers */.config/glab-cli/aliases.yml
  # Read only after a look at what they hold. These are whole paths.
  may_hold_secrets: >-
    */.zshrc */.zshenv */.zprofile */.bashrc */.bash_profile */.profile */config.fish */.gitconfig
    */.git/config */.npmrc */.yarnrc.yml */pip.conf */.mcp.json */local_settings.py
    */appsettings.*.json */application-local.* */application-prod*.* */application-secret*.*

  system_folders: /bin /sbin /usr/bin /usr/sbin /usr/local/bin /usr/local/go/bin /opt/homebrew/bin
  project_tools: >-
    */node_modules/.bin/* */.venv/bin/* */venv/bin/* */vendor/bin/* */gradlew */mvnw */bin/rails
    */bin/rake */bin/rspec */bin/rubocop */bin/bundle */manage.py
  environment_scripts: '*/.venv/bin/activate */venv/bin/activate */env/bin/activate */.cargo/env */.nvm/nvm.sh'

  # In the place of a file, these name code that `uv run`, Deno, mise and the like will fetch.
  code_addresses: '*://* npm:* jsr:* data:* github:* gitlab:* cargo:* pipx:* aqua:* ubi:*'
  versioned_programs: python pypy pip ruby perl php node gcc g++ clang clang++ clang-format clang-tidy lua
  # These print help for --help after any subcommand, so also after one that only a rule names.
  help_after_any_word: kubectl helm gh glab docker podman cargo terraform tofu gcloud az uv
  prints_files: cat head tail sort uniq sed gsed awk gawk cut nl tac strings less more bat diff
  # Without a script, these run whatever is typed into them.
  command_prompts: >-
    sh bash zsh dash ksh ash csh tcsh fish nu pwsh python python[23] python3.* ipython asyncio node deno tsx ts-node
    irb pry perl lua r julia psql mysql mongosh redis-cli sqlite3 tmux
  # PROGRAM@WORD: so do these, unless an option gives them a command.
  prompt_words: >-
    poetry@shell pipenv@shell hatch@shell pixi@shell devbox@shell nix@develop nix@shell nix@repl nix-shell@* script@*
    php@-a php@tinker bun@repl deno@repl rails@c rails@console manage.py@shell manage.py@dbshell python@shell
  archivers: zip 7z
  output_options: -o --out --output --outfile --out-file --output-file --outputFile
  # When one of these is an argument of a program we do not know, it may be about to run.
  telling_programs: >-
    rm git sudo dd mkfs* sh bash zsh chmod chown find terraform kubectl helm docker aws gcloud psql
    prisma npm npx curl jev-autopilot rsync scp ssh mv cp shred truncate dropdb mysql diskutil az gh rmdir unlink

  # May be put in a program's environment.
  harmless_variables: >-
    CI DEBUG VERBOSE QUIET TZ LANG LANGUAGE LC_* TERM COLUMNS LINES NO_COLOR FORCE_COLOR CLICOLOR*
    LOG_LEVEL *_LOG_LEVEL *_DEBUG *_VERBOSE PORT NODE_ENV NODE_NO_WARNINGS
    GOOS GOARCH GOARM CGO_ENABLED GO111MODULE GODEBUG GOMAXPROCS GOWORK GOTRACEBACK GOEXPERIMENT
    RUST_LOG RUST_BACKTRACE RUST_TEST_THREADS CARGO_TERM_COLOR CARGO_INCREMENTAL PYTHONUNBUFFERED
    PYTHONDONTWRITEBYTECODE PYTHONHASHSEED PYTHONUTF8 PYTHONIOENCODING CTEST_OUTPUT_ON_FAILURE
    CMAKE_BUILD_TYPE CMAKE_BUILD_PARALLEL_LEVEL DOTNET_NOLOGO *_TELEMETRY_* DO_NOT_TRACK SEED
    GIT_AUTHOR_* GIT_COMMITTER_* GIT_TERMINAL_PROMPT GIT_OPTIONAL_LOCKS SOURCE_DATE_EPOCH
  search_path_variables: PYTHONPATH MYPYPATH DJANGO_SETTINGS_MODULE  # Harmless within the project.
  cache_variables: GOCACHE GOTMPDIR GOLANGCI_LINT_CACHE CARGO_TARGET_DIR CCACHE_DIR  # Harmless under /tmp.
  # These change how code is built or found. Under `trust: [code]` they need no prompt on a line that only runs code.
  build_variables: >-
    PATH *FLAGS *_OPTS *_OPTIONS CC CXX LD AR PKG_CONFIG_PATH LD_LIBRARY_PATH DYLD_LIBRARY_PATH *_ROOT *_HOME *_DIR
    PYTHON* MYPYPATH PYTEST_* DJANGO_SETTINGS_MODULE VIRTUAL_ENV COVERAGE_* NODE_PATH TS_NODE_* CLASSPATH RUBYOPT RUBYLIB
    GOROOT GOPATH GOCACHE GOBIN GOTOOLCHAIN CGO_* CARGO_BUILD_* CARGO_PROFILE_* RUSTC* RUST_* CMAKE_* MAKE* TMPDIR
    UV_PYTHON UV_NO_* UV_PROJECT* PLATFORMIO_* IDF_* CUDA_* OMP_* QT_* DISPLAY
  # Name and value, without spaces.
  harmless_settings: >-
    NODE_OPTIONS=--max-old-space-size=[0-9][0-9][0-9][0-9] NODE_OPTIONS=--experimental-vm-modules
    RAILS_ENV=test RACK_ENV=test APP_ENV=test APP_ENV=testing MIX_ENV=test
    NODE_ENV=production RUSTFLAGS=-Dwarnings RUSTDOCFLAGS=-Dwarnings CC=gcc CC=clang CXX=g++ CXX=clang++
  secret_variables: >-
    *DATABASE_UR[LI] *DB_UR[LI] *MONGO*_UR[LI] *REDIS_UR[LI] *POSTGRES*_UR[LI] *CONNECTION_STRING *_SK *WEBHOOK
    *WEBHOOK_UR[LI]
  # The first word of a variable's name, and a host of the service that issues such tokens.
  token_hosts: >-
    github@github.com github@api.github.com github@uploads.github.com gh@github.com gh@api.github.com
    gh@uploads.github.com gitlab@gitlab.com openai@api.openai.com anthropic@api.anthropic.com
    stripe@api.stripe.com vercel@api.vercel.com netlify@api.netlify.com fly@api.fly.io
    heroku@api.heroku.com cloudflare@api.cloudflare.com digitalocean@api.digitalocean.com
    slack@slack.com linear@api.linear.app notion@api.notion.com sentry@sentry.io
    npm@registry.npmjs.org hf@huggingface.co openrouter@openrouter.ai typesafe@api.typesafe.ai
  harmless_make_variables: V VERBOSE DEBUG JOBS BUILD_TYPE
  # Name a command that some program will run.
  command_variables: >-
    PAGER EDITOR VISUAL BROWSER MANPAGER LESSOPEN GIT_PAGER GH_PAGER AWS_PAGER GIT_EDITOR
    GIT_SEQUENCE_EDITOR GIT_SSH_COMMAND GIT_SSH GIT_EXTERNAL_DIFF GIT_ASKPASS SSH_ASKPASS PROMPT_COMMAND
  # Are likely to be in the environment already, so that a plain assignment reaches programs.
  steering_variables: >-
    PATH path IFS CDPATH cdpath HOME SHELL ENV BASH_ENV BASH_* PS4 GLOBIGNORE SHELLOPTS LD_* DYLD_*
    GIT_DIR GIT_WORK_TREE GIT_CONFIG* GIT_SSH* *_PROXY *_proxy XDG_* PAGER EDITOR VISUAL NODE_OPTIONS
    NODE_PATH PYTHONPATH GOFLAGS GOROOT RUSTFLAGS JAVA_HOME KUBECONFIG DOCKER_HOST AWS_* HISTFILE

  # Tasks. A name is split at : - _ . and /
  conventional_tasks: >-
    test tests spec unit e2e integration build compile lint format fmt check checks typecheck type types
    tsc vet verify validate coverage bench benchmark prettier eslint clippy all
  conventional_task_endings: test tests lint typecheck
  # Built into rake, Gradle, Maven, sbt and tox.
  tool_tasks: >-
    clean package assemble* tasks dependencies dependency:tree spotless* ktlint* detekt checkstyle*
    jacoco*Report rubocop routes about db:migrate:status db:version py py[0-9]* mypy flake8 docs
  risky_task_words: deploy publish release destroy drop reset wipe nuke purge teardown rollback upload dropall
  unusual_task_words: >-
    install uninstall push migrate seed prod production staging live clean prune delete remove flash erase
  # In a task with a conventional name, these are still judged as if they had been typed.
  consequential_words: >-
    deploy publish push upload submit destroy drop dropall reset wipe nuke purge teardown rollback flush
    truncate dbshell seed migrate migration migrations
  service_clients: >-
    docker podman docker-compose kubectl oc helm terraform tofu pulumi aws gcloud gsutil az gh glab fly flyctl
    heroku vercel netlify firebase wrangler supabase amplify packer skaffold ko eas chromatic codecov
    dbt dvc ansible stow
  harmless_task_options: >-
    -[vqxsuk] -vv -- --verbose --silent --quiet --run --watch --watchAll --no-watch --coverage --no-coverage
    --ci --bail --fix --check --runInBand -t --testNamePattern --testPathPattern --grep -g --filter
    --noEmit --passWithNoTests --no-cache --maxWorkers --max-warnings --release -run -count -race
    -short -timeout --no-color --color --update --updateSnapshot

  javascript_tools: >-
    tsc vue-tsc eslint prettier jest vitest mocha ava biome stylelint oxlint playwright vite next
    webpack rollup esbuild tsup turbo nx svelte-check markdownlint prisma rimraf knip c8 nyc cypress
    markdownlint-cli2 publint sort-package-json
  python_tools: pytest mypy pyright ty ruff black isort flake8 pylint pycodestyle bandit coverage tox nox
  python_modules: >-
    pytest mypy pyright ruff black isort flake8 pylint pycodestyle bandit coverage tox nox
    pip venv unittest json.tool py_compile compileall

  harmless_git_settings: >-
    color.* advice.* user.name user.email core.quotepath core.abbrev commit.gpgsign log.* diff.renames
    diff.algorithm init.defaultbranch
  git_settings_that_run: >-
    core.pager core.editor core.sshcommand core.fsmonitor core.askpass pager.* diff.external
    sequence.editor credential.helper filter.* *.textconv *.command *.cmd gpg.program

  find_tests: >-
    -name -iname -path -ipath -wholename -iwholename -regex -iregex -regextype -lname -ilname -type
    -xtype -maxdepth -mindepth -size -[amc]time -[amc]min -newer* -[ac]newer -perm -user -group -uid
    -gid -links -inum -samefile -fstype
  find_flags: >-
    -prune -empty -depth -xdev -mount -follow -a -and -true -false -quit -readable -writable
    -executable -nouser -nogroup -daystart -noleaf

  destructive_queries: >-
    drop truncate delete update grant revoke dropdatabase deletemany deleteone updatemany remove
    flushall flushdb restore

  # What may stand before an opening parenthesis in a query that only reads.
  harmless_sql_calls: >-
    select from where and or not in exists any all some on using join lateral as over filter by values union except
    intersect having between when then else case like is distinct explain array row group cast extract varchar char
    numeric decimal count sum avg min max stddev variance bool_and bool_or array_agg string_agg group_concat json_agg
    jsonb_agg coalesce nullif ifnull if greatest least abs round floor ceil trunc lower upper length char_length trim
    substr substring left right concat concat_ws split_part position md5 now date year month day date_trunc date_part
    date_format to_char age row_number rank dense_rank lag lead percentile_cont unnest array_length jsonb_pretty
    json_extract jsonb_array_length jsonb_typeof row_to_json to_json to_jsonb json_build_object jsonb_build_object
    version database user current_database current_schema pg_size_pretty pg_database_size pg_relation_size
    pg_total_relation_size pg_table_size pg_typeof format_type pg_get_*def

  # Commands that run tests, as patterns on a program's name and its arguments joined by @.
  test_commands: >-
    pytest* py.test* jest* vitest* mocha* ava ava@* tap@* karma@* jasmine* rspec* phpunit* pest pest@* ctest* tox* nox* unittest*
    nose2* behave* cucumber* bats@* gotestsum* ginkgo* cypress@run* playwright@test* node@*--test* tsx@*--test*
    go@test* cargo@test* cargo@t cargo@nextest* bun@test* deno@test* dotnet@test* mix@test* swift@test* dart@test*
    flutter@test* zig@*test* stack@test* cabal@test* sbt@*test* meson@test* bazel@test* ng@test* react-scripts@test*
    rails@test* rake rake@*test* rake@*spec* mvn*@*test* mvn*@*verify* gradle*@*test* gradle*@*check*
    *manage.py@test* django-admin@test* php@artisan@test* coverage@run* pio@test* platformio@test*
  # The same for commands that start the project's application.
  application_commands: >-
    go@run* cargo@run* cargo@r cargo@r@* dotnet@run* dotnet@watch* swift@run* dart@run* mix@run* mix@phx.server* *manage.py@*
    django-admin@* php@artisan@* rails@* flask@* uvicorn* gunicorn* hypercorn* fastapi@* streamlit@run* celery@* next@dev*
    next@start* nuxt@dev* nest@start* mvn*@*spring-boot:run* gradle*@*bootRun* java@*
  package_managers: >-
    npm npx pnpm pnpx yarn bun bunx deno pip uv uvx poetry pdm pipenv hatch pixi cargo go bundle composer dotnet mix mvn*
    gradle* swift dart flutter pod stack cabal zig cmake rails rake php artisan manage.py django-admin
  test_task_words: test tests spec specs unit e2e integration coverage
  # A task or script that is named only with these looks at source, and runs none of the application.
  static_task_words: lint format fmt typecheck type types tsc prettier eslint clippy vet style fix check build compile mypy ruff
  # With one of these among its words, a tool is about to work on the project's database.
  database_words: db migrate migration migrations seed seeds seeder upgrade downgrade flush loaddata dbshell tinker ecto
  database_tools: prisma alembic flyway liquibase knex sequelize* typeorm drizzle-kit dbmate goose diesel sqlx atlas migrate flask celery
  # Inline code that names one of these, or a module of the project's, may reach its services.
  service_libraries: django sqlalchemy psycopg* asyncpg pymysql mysql* pg prisma PrismaClient mongoose *mongo* redis ioredis dotenv smtplib stripe Rails

  # Where fenced code may write besides the project: PROGRAMS:VARIABLE:FOLDER, with the folder in the home
  # folder unless the variable moves it. One that is missing is made if one of the programs is installed.
  tool_caches: >-
    sh:XDG_CACHE_HOME:.cache ::.cache ::Library/Caches :XDG_RUNTIME_DIR: :TMPDIR: :CLAUDE_CODE_TMPDIR:
    npm:npm_config_cache:.npm :NPM_CONFIG_CACHE: ::.node-gyp ::.config/configstore :COREPACK_HOME:
    pnpm:PNPM_HOME:.local/share/pnpm pnpm::.local/share/pnpm pnpm::.local/state/pnpm ::.pnpm-store ::.pnpm-state
    ::Library/pnpm :npm_config_store_dir: yarn::.yarn :YARN_CACHE_FOLDER: bun:BUN_INSTALL_CACHE_DIR:.bun/install
    :DENO_DIR: :PLAYWRIGHT_BROWSERS_PATH: :CYPRESS_CACHE_FOLDER: :PUPPETEER_CACHE_DIR: chromium,google-chrome::.pki
    :PIP_CACHE_DIR: :UV_CACHE_DIR: uv:UV_PYTHON_INSTALL_DIR:.local/share/uv/python :UV_PROJECT_ENVIRONMENT:
    :VIRTUAL_ENV: :CONDA_PREFIX: :POETRY_CACHE_DIR: pipenv:WORKON_HOME:.local/share/virtualenvs
    hatch::.local/share/hatch pdm::.local/state/pdm :PRE_COMMIT_HOME: :HF_HOME: :TORCH_HOME: ::.keras ::.ipython
    :MPLCONFIGDIR:.config/matplotlib ::.matplotlib ::.local/share/jupyter ::.local/share/virtualenv ::.nv ::.triton
    cargo:CARGO_HOME:.cargo :RUSTUP_HOME:.rustup :CARGO_TARGET_DIR: :SCCACHE_DIR: :CCACHE_DIR:.ccache
    go:GOPATH:go :GOMODCACHE: :GOCACHE: :GOTMPDIR: go::.config/go/telemetry :GOLANGCI_LINT_CACHE:
    mvn,java::.m2 gradle,java:GRADLE_USER_HOME:.gradle ::.java ::.kotlin ::.konan ::.android sbt::.sbt sbt::.ivy2
    dotnet::.dotnet dotnet:NUGET_PACKAGES:.nuget dotnet::.local/share/NuGet
    bundle:BUNDLE_USER_HOME:.bundle :GEM_HOME:.gem :BUNDLE_PATH: gem::.local/share/gem ::.rbenv/versions
    composer:COMPOSER_HOME:.config/composer ::.composer mix:MIX_HOME:.mix mix:HEX_HOME:.hex dart:PUB_CACHE:.pub-cache
    ::.dart-tool stack:STACK_ROOT:.stack cabal:CABAL_DIR:.cabal swift::.swiftpm ::.cocoapods ::Library/Developer
    conan:CONAN_HOME:.conan2 cmake::.cmake/packages ::.platformio docker::.docker/buildx
    chromium::.config/chromium-headless google-chrome::.config/google-chrome-headless

  # In inline code, lower-cased and without its strings. These are plain text, not patterns.
  code_deletes: >-
    rmtree os.remove removedirs rmdir unlink rmsync rm_rf rm_r rm_f fs.rm( .rm( rimraf file.delete
    removesync emptydir remove_tree remove_dir remove_entry deno.remove send2trash truncate(
  code_wipes: >-
    .all().delete( drop_all delete_all destroy_all deletemany( dropdatabase( drop_database( drop_table flushall(
    flushdb(
  code_queries: execute( executescript( query( exec( .run( executeraw
  code_spawns: system subprocess popen spawn exec child_process qx %x shell_exec passthru deno.command pty.
  code_evaluates: exec( eval( instance_eval runinnewcontext runinthiscontext
  code_fetches: >-
    urlopen urlretrieve urllib.request urllib3 requests. httpx. http.client fetch( http.get https.get https.request
    net::http socket. lwp uri.open
  code_decodes: b64decode fromhex atob( decode64 decode_base64 buffer.from decompress
  code_environment: os.environ environ[ environ. getenv process.env env[ $env{
