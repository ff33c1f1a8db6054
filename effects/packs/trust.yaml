# Names that decide whether a call is the ordinary work that `trust` covers.
lists:
  # Variables that the shell, a toolchain or a service's client reads. Any other is the project's own.
  tool_variables: >-
    GIT_* GH_* GITHUB_* npm_* NPM_* YARN_* PNPM_* BUN_* NODE_* DENO_* PIP_* UV_* POETRY_* PYTHON* CONDA* VIRTUAL_ENV
    CARGO_* RUST* GO[A-Z]* CGO_* RUBY* BUNDLE_* GEM_* PERL* JAVA* MAVEN_* GRADLE_* DOTNET_* NIX_* DOCKER_* COMPOSE_*
    CONTAINER_* KUBE* HELM_* AWS_* AZURE_* GOOGLE_* CLOUDSDK_* TF_* PG[A-Z]* MYSQL* CURL* WGET* SSH* SSL_* GNUPG*
    GPG* SUDO* LESS* MAKE* CC CXX AR LD CLAUDE* JEV_* TYPESAFE_* HUSKY* LEFTHOOK* PRE_COMMIT* POSIXLY_CORRECT GZIP
    TAPE TMP* TEMP *RC *CONFIG* *OPTS *OPTIONS *FLAGS *WRAPPER *_ENV *HOST *_UR[LI] *_DSN *PROFILE *PROXY*
    *REGISTRY* *_HOME *_CMD *COMMAND *SHELL *EDITOR *PAGER *_PRELOAD
  # A switch with one of these words in its name may turn a safeguard off.
  consequential_switches: >-
    *FORCE* *CONFIRM* *YES* *SKIP* *DISABLE* *ALLOW* *INSECURE* *UNSAFE* *VERIFY* *AUTHORIZ* *DESTROY* *RESET*
    *DROP* *DELETE* *PURGE* *CLEAN* *LIVE* *PROD* *DEPLOY* *PUBLISH* *RELEASE* *PUSH* *UPLOAD* *APPLY* *APPROVE*
    *DRY* *CONSENT* *OVERWRITE* *MIGRAT* *SEED* NO_*
  # Modules of Python's own, or well known, that serve, send, install or open something.
  outward_modules: >-
    pip pipx ensurepip twine http.server uvicorn gunicorn flask smtplib smtpd ftplib telnetlib webbrowser awscli
    azure* ansible* keyring zipfile tarfile alembic celery django timeit pdb cProfile runpy trace
  # Programs that publish, deploy or change a hosted service, wherever they are installed.
  deploy_tools: >-
    fastlane cap kamal mina serverless sls sst cdk cdktf sam zappa chalice eb fab pyinfra ansible* twine flit
    semantic-release release-it np changeset lerna gh-pages surge expo modal shopify sanity convex hasura goreleaser
    huggingface-cli hf kaggle wandb sentry* bumpversion bump2version railway dokku caprover
  # Widely used packages outside npm and PyPI. effects/packs/popular has those two.
  popular_crates: >-
    serde serde_json serde_yaml serde_derive serde_with tokio tokio-util tokio-stream anyhow thiserror clap clap_complete
    rand regex log env_logger tracing tracing-subscriber reqwest hyper axum actix-web tower tower-http futures async-trait
    chrono time uuid once_cell lazy_static itertools rayon crossbeam parking_lot bytes libc nix syn quote proc-macro2
    toml csv base64 hex sha2 url http tempfile walkdir glob dirs indexmap dashmap smallvec bitflags strum num-traits
    criterion proptest insta assert_cmd predicates mockall pretty_assertions sqlx diesel rusqlite redis tonic prost
    wasm-bindgen js-sys web-sys pyo3 crossterm ratatui indicatif colored dotenvy config image nom semver flate2 zip
  popular_gems: >-
    rails rake rack puma sinatra pg mysql2 sqlite3 redis sidekiq devise pundit rspec rspec-rails minitest rubocop*
    factory_bot factory_bot_rails faker capybara selenium-webdriver webmock vcr simplecov pry byebug debug nokogiri
    faraday httparty dotenv dotenv-rails jwt bcrypt kaminari pagy turbo-rails stimulus-rails brakeman aws-sdk-* stripe
  popular_modules: >-
    golang.org/x/* google.golang.org/* cloud.google.com/go* go.uber.org/* gopkg.in/yaml.* k8s.io/* sigs.k8s.io/* gorm.io/*
    go.opentelemetry.io/* github.com/google/* github.com/golang/* github.com/spf13/* github.com/stretchr/*
    github.com/gorilla/* github.com/gin-gonic/* github.com/go-chi/* github.com/labstack/* github.com/gofiber/*
    github.com/jackc/* github.com/lib/pq github.com/mattn/* github.com/redis/* github.com/aws/* github.com/hashicorp/*
    github.com/prometheus/* github.com/sirupsen/logrus github.com/rs/* github.com/charmbracelet/* github.com/go-git/*
    github.com/golang-jwt/* github.com/fatih/* github.com/pkg/* github.com/joho/godotenv github.com/fsnotify/*
    symfony/* laravel/* illuminate/* doctrine/* phpunit/* phpstan/* guzzlehttp/* monolog/* league/* spatie/* psr/*
    pestphp/* microsoft.* system.* newtonsoft.json xunit* nunit* serilog* moq dapper
  # In a label or a short comment, these may set a bot working.
  bot_words: deploy* automerge merge ship shipit release publish promote apply approve* lgtm rollback safe run trigger queue backport
  server_tasks: dev start serve server preview watch storybook runserver
  # Branches that are deployed from, whatever the remote's default is.
  deployed_branches: >-
    main master trunk prod preprod production staging uat qa live stable deploy release release[/-]* gh-pages

  # Loopback ports behind which a daemon controls the machine, a cluster or a browser, or one request can empty a
  # database.
  daemon_ports: >-
    2375 2376 2379 2019 4243 6443 8001 8200 8500 9222 9229 10250 5984 6333 7474 7700 8086 8123 8983 9200 15672
  # PORT/PATH: even a GET there shows secrets, or runs a query.
  daemon_requests: >-
    237[569]/* 4243/* 10250/* 2019/config* 8200/v1/* 8500/v1/kv* 922[29]/json* 8123/*query=* 8086/query*
    8001/api/v1/*secrets*
  # Names that lead into a private network, and services whose purpose is to record a request.
  unpublic_hosts: >-
    *.local *.localhost *.internal *.intranet *.lan *.home *.corp *.arpa *.svc *.ts.net *nip.io *sslip.io
    *localtest.me *lvh.me webhook.site *.webhook.site *requestbin* *.pipedream.net *.ngrok* *.trycloudflare.com
    *.oast.* *.oastify.com *.burpcollaborator.net *.interact.sh *.beeceptor.com *.requestcatcher.com hooks.* ntfy.sh
    api.telegram.org
  documents: "*.html *.htm *.json *.xml *.txt *.md *.rst *.pdf *.csv *.png *.jp*g *.svg *.log"
  reading_verbs: get list search read fetch find lookup view show describe resolve browse count status diff docs
    documentation
  changing_words: >-
    create update delete remove write edit set add put post send push merge run exec execute apply deploy publish
    move copy upload start stop restart cancel close approve assign mark reply submit install drop reset pay buy
    order transfer sync save clear purge replace insert upsert invoke call trigger sql query eval and or then secret
    secrets password passwords credential credentials token tokens key keys env vault

  # In code, lower-cased and without its strings. These are plain text, not patterns.
  code_writes: >-
    write save dump( to_csv to_json to_parquet mkdir makedirs rename replace( copy move( rmtree remove unlink rmdir
    rmsync .rm( chmod chown symlink truncate touch( appendfile extractall file_put_contents
  code_finds_home: >-
    expanduser .home( homedir( user_home env.home dir.home cwd().parent cwd()).parent dirname(os.getcwd(
    dirname(process.cwd( dirname(dir.pwd
  code_signals: os.kill( os.killpg( process.kill( process_iter( psutil.process( deno.kill(
  code_dumps_secrets: >-
    dotenv environ) environ.items environ.values process.env) %env keyring. getenv() $_env) env.toobject env.to_h
    env.each env.inspect
  code_connects: smtplib ftplib paramiko boto3 aiohttp axios websocket sendbeacon xmlhttprequest net.connect psycopg
    pymongo pymysql mqtt
  code_sends: post( put( patch( postform( upload source(  # With the address of another machine in the code.

  # Libraries whose purpose is to talk to another machine. These are patterns.
  client_modules: >-
    requests httpx urllib.request axios got ky superagent undici node-fetch nodemailer https net/smtp httparty
    faraday stripe openai anthropic @anthropic-ai/* twilio* sendgrid* @sendgrid/* slack_sdk* @slack/* github
    @octokit/* google.cloud* @google-cloud/* azure.* @azure/* aws-sdk* @aws-sdk/* firebase_admin* firebase-admin*
    supabase @supabase/* kubernetes* fabric

  # In an argument or a task's name, these say that it is more than a run on this machine.
  live_words: >-
    prod production staging live install uninstall migrate migration migrations seed push jib credentials secrets
    decrypt encrypted apply flash erase liquibase checkin
