programs:
  - command: python|pypy|py
    options: -[uBOEIsSqV] -W= -X= -c=code -m=run
    operands: script
    instead: -c
    does: interpreter
    only: "@python_modules"
  - command: python manage.py test|check|showmigrations|makemigrations|sqlmigrate
    options: --settings=target -v|--verbosity= --keepdb --parallel --noinput --check --dry-run --failfast
    operands: text...
    does: builds
  - command: manage.py|django-admin test|check|showmigrations
    options: -v|--verbosity= --keepdb --noinput
    operands: text...
    does: builds
  - command: pytest|py.test
    options: >-
      -[vqxsl] -[kmrWn]= --verbose --quiet --exitfirst --tb= --maxfail= --lf|--last-failed --ff --sw --fixtures
      --cache-clear --reuse-db --co|--collect-only --no-* --cov --cov-report=report --cov-fail-under= --cov-branch
      --durations= --disable-warnings --strict-markers --color= --capture= --import-mode= --asyncio-mode=
      --basetemp=delete --ignore= --deselect= --timeout= --showlocals --doctest-modules --log-cli-level=
      --junitxml|--junit-xml=write -c=config
    operands: config...
    does: builds
  - {command: unittest, options: '-[vqfb] -[kp]= -s=config -t=config', operands: config..., does: builds}
  - {command: tox|nox, options: -e=task -s=task -p -q -l, does: builds}
  - {command: ty check, operands: read..., does: builds}
  - {command: poetry env info|list, options: --path}
  - command: coverage run
    options: --branch --source= -a -m=run
    operands: script
    only: '@python_modules'
    does: builds
  - {command: coverage report|html|xml|json|combine, options: -m|--show-missing --fail-under=, does: builds}
  - command: mypy|pyright|pylint|flake8|pycodestyle|pyflakes|bandit|py_compile|compileall|vulture
    options: >-
      -[qvr] --strict --explicit-package-bases --ignore-missing-imports --no-* --show-* --pretty --check-untyped-defs
      --python-version= --follow-imports= -p= --select= --ignore= --extend-ignore= --exclude= --max-line-length=
      --disable= --enable= --errors-only --statistics --count --config-file|--config|--rcfile=config
    operands: read...
    does: builds
  - command: ruff check
    options: >-
      -q --fix --unsafe-fixes --diff --exclude= --select= --ignore= --extend-select= --output-format= --statistics
      --no-* --config=config --line-length=
    operands: read...
    edits: --fix
    does: builds
  - {command: ruff format, options: -q --check --diff --line-length=, operands: edit..., does: builds}
  - command: black|isort
    options: -q --check --check-only --diff -l|--line-length= --profile=
    operands: edit...
    does: builds
  - {command: json.tool, options: --indent= --sort-keys --compact --no-ensure-ascii --json-lines, operands: read write}
  - {command: venv|virtualenv, operands: write, does: builds}
  - {command: uv venv, options: -p|--python=config, operands: write, does: builds}
  - {command: pre-commit run, options: -a|--all-files --files, operands: text..., does: builds edits}
  - {command: conda|mamba|micromamba list|info, options: -n|--name= --envs, operands: text}
  - {command: pip list|show|freeze|check, options: -o|--outdated --format= -f -v, operands: text...}
  - command: pip|pipx|conda|mamba install|uninstall|download|remove
    class: unknown
    does: any-option
    options: -r|--requirement=read -i|--index-url|--extra-index-url|-f|--find-links=package
    operands: package...
  - {command: uv, options: -q|--quiet --directory=dir}
  - command: uv|poetry|pdm|pipenv|hatch|rye|pixi run
    options: --frozen --locked --no-sync --all-extras --extra= --group= --package= --dev -p|--python=config -m=run
    operands: run
  - {command: uvx, options: -q, operands: run, does: fetches, only: "@python_tools"}
  - {command: pipx run, operands: run, does: fetches, only: "@python_tools"}
  - {command: uv tool run, operands: run, does: fetches, only: "@python_tools"}
  - {command: conda|mamba|micromamba run, options: -n|--name= --no-capture-output, operands: run}
  - {command: uv pip list|show|freeze|tree|check, operands: text...}
  - command: uv pip install|uninstall|sync
    class: unknown
    does: any-option
    options: -i|--index-url|--extra-index-url=package
    operands: package...
  - {command: uv|poetry|pdm tree|show|check|build, options: --tree --outdated, operands: config, does: builds}
  - {command: uv lock --check}
  - {command: uv export, class: unknown, does: any-option builds, options: -o|--output-file=write}
  - {command: mkdocs build, options: '-[qsv] --strict -d|--site-dir=delete', does: builds}
  - command: python manage.py dbshell
    class: unknown
    options: --database=
    operands: sql...
    does: any-option database
  - command: python manage.py shell|shell_plus
    class: unknown
    options: -c|--command=code
    does: any-option interpreter
  - command: uv|poetry|pdm|pipenv add|remove|sync|lock|install|update
    class: unknown
    does: any-option edits
    operands: package...
  - {command: flask, class: unknown, options: -A|--app= --debug, does: any-option, operands: text...}
