programs:
  - command: npm|pnpm|yarn|bun
    options: >-
      -s|--silent --quiet --if-present --json --loglevel= -C|--prefix|--dir|--cwd=dir -w|--workspace-root
      -ws|--workspaces --include-workspace-root -F|--filter= -r|--recursive --parallel --stream
    operands: text...
    does: ordered
    handler: scripts
  - command: npm
    options: >-
      -s|--silent --quiet --if-present --json --loglevel= --prefix=dir -w|--workspace= -ws|--workspaces
      --include-workspace-root
  - {command: npm run|run-script|rum|urn|test|t|tst|start|stop|restart, operands: text..., handler: scripts}
  - {command: pnpm|yarn|bun run|run-script|workspace, operands: text..., does: ordered, handler: scripts}
  - {command: yarn workspaces run, operands: text..., does: ordered workspaces, handler: scripts}
  - command: yarn workspaces foreach run
    options: -[Aptv]
    operands: text...
    does: ordered workspaces
    handler: scripts
  - command: turbo
    options: -F|--filter= --force --continue --concurrency= --no-cache
    operands: text...
    does: workspaces many-tasks
    handler: scripts
  - command: turbo|lerna run
    options: --scope= --stream --parallel
    operands: text...
    does: workspaces many-tasks
    handler: scripts
  - {command: nx test|build|lint|typecheck, options: --skip-nx-cache, operands: text, does: builds}
  - command: npm-run-all|run-s|run-p
    options: -[pscl] --parallel --serial
    operands: text...
    does: many-tasks
    handler: scripts
  - {command: concurrently, options: -k|--kill-others -n|--names= -c=, operands: shell...}
  - {command: cross-env, operands: assign... run}
  - {command: dotenv, class: unknown, options: -e= -c, operands: run}
  - command: npx|pnpx|bunx
    options: --no --no-install -q --bun -c|--call=shell
    operands: run
    does: fetches
    only: '@javascript_tools'
  - command: npm|pnpm|yarn|bun exec|x|dlx
    options: --no
    operands: run
    does: fetches packages
    only: '@javascript_tools'
  - {command: pnpm|yarn exec, operands: run, does: packages, only: "@javascript_tools"}
  - command: npm|pnpm|yarn ls|list|ll|why|explain|outdated|view|info|root|prefix|bin|audit|search
    options: --depth= -a|--all -g|--global --long --omit= --audit-level= --prod
    operands: package...
  - {command: npm|pnpm|yarn audit fix, class: unknown, does: any-option}
  - command: nx run-many|affected
    options: -t|--target|--targets=task -p|--projects= --base= --all --parallel
    does: builds
  - {command: cypress run, options: --spec=config --headless, does: builds}
  - {command: npm pkg get, operands: text...}
  - command: npm|pnpm|yarn|bun install|i|ci|add|update|up|upgrade|uninstall|remove|rm|dedupe
    class: unknown
    does: any-option edits
    operands: package...
  - command: npm|pnpm|yarn|bun prune|rebuild|link|init|create|version|pack|config|cache|store|publish|login
    class: unknown
    does: any-option edits
    operands: package...
  - {command: bun test, options: -t= --bail --coverage --timeout=, operands: config..., does: builds}
  - command: node|nodejs|tsx|ts-node|deno
    options: >-
      -e|--eval|-p|--print=code -v|-V -c|--check=read --no-warnings --input-type= --experimental-*
      -r|--require|--import=config
    operands: script
    instead: -e
    does: interpreter
  - command: node|tsx --test
    options: --test-name-pattern= --test-only --test-concurrency= --test-timeout= --test-reporter=config
    operands: config...
    does: builds
  - {command: npm|pnpm|yarn config get registry|prefix|cache}
  - {command: deno eval, operands: code}
  - {command: deno run, does: any-option, operands: script}
  - {command: deno test, options: -R|--allow-read -E|--allow-env --filter=, operands: config..., does: builds}
  - {command: deno lint|fmt|check, options: --check, operands: config..., does: builds}
  # --no[A-Z]* is every switch such as --noEmit, and leaves out other words that start with "no".
  - command: tsc|vue-tsc|tsgo|svelte-check
    options: >-
      --no[A-Z]* -b|--build -p|--project=config --pretty --strict --skipLibCheck --incremental --listFiles --showConfig
      -d|--declaration --outDir=write --outFile=write --target= --module= --moduleResolution= --esModuleInterop --jsx=
      --lib= -v --force
    operands: config...
    does: builds
  - command: eslint|stylelint|oxlint|knip
    options: >-
      --fix --quiet --cache --ext= --max-warnings= -f|--format= -c|--config=config --no-*
      --report-unused-disable-directives --rule= --ignore-pattern= -o|--output-file=write
    operands: read...
    edits: --fix
    does: builds
  - command: prettier
    options: >-
      -w|--write -c|--check -l|--list-different -u|--ignore-unknown --cache --log-level= --config=config
      --ignore-path=read
    operands: read...
    edits: -w
    does: builds
  - command: biome check|lint|format|ci
    options: --write --fix --apply --unsafe --max-diagnostics=
    operands: read...
    edits: --write --fix --apply
    does: builds
  - command: jest|vitest|mocha|ava
    options: >-
      --run --watch --watchAll --no-* --coverage --coverage.enabled --ci -b|--bail --silent --verbose -i|--runInBand
      -t|--testNamePattern= --testPathPattern*= -g|--grep= --passWithNoTests --detectOpenHandles --forceExit
      --maxWorkers= --testTimeout= --timeout= -u|--update|--updateSnapshot --reporter=config -c|--config=config
      --project= --recursive --exit --listTests --changed --onlyChanged --json --findRelatedTests --outputFile=write
      --coverageDirectory=delete
    operands: config...
    does: builds
  - command: playwright test
    options: -g|--grep= --project= --reporter=config --workers= --headed --list -x --retries= --timeout= --output=delete
    operands: config...
    does: builds
  - command: vite|next|nuxt|astro|ng|react-scripts build|lint|check|test
    options: --mode= --configuration= --watch --outDir=delete
    does: builds
  - {command: webpack|rollup|tsup, options: --mode= -c --config=config, does: builds}
  - command: esbuild
    options: --bundle --minify --sourcemap --format --platform --target --outfile=write --outdir=write
    operands: config...
    does: builds
  - {command: c8|nyc, options: --reporter=, operands: run}
