# Ruby, PHP, Perl, and task runners.
programs:
  - command: ruby
    options: -[wnplav] -I= -r=config -e=code -c=read -i|--in-place?
    operands: script
    instead: -e
    edits: -i
    does: interpreter shallow
  - command: perl
    options: -[wnplav] -0* -[IM]= -e|-E=code -i|--in-place?
    operands: script
    instead: -e
    edits: -i
    does: interpreter shallow
  - {command: php, options: -r=code -l=read -v, operands: script, instead: -r, does: interpreter}
  - {command: lua|luajit|rscript|julia, options: -e=code, operands: script, instead: -e, does: interpreter}
  - {command: bundle|bundler exec, operands: run}
  - {command: bundle|gem|composer list|show|info|check|outdated|validate, options: --strict --direct --no-check-*,
     operands: text...}
  - command: bundle|gem|composer install|add|require|update|remove|uninstall
    class: unknown
    does: any-option edits
    options: --source=package
    operands: package...
  - command: rspec
    options: >-
      -f|--format=config -e|--example= -t|--tag= --fail-fast --seed= --order= -b --only-failures --no-color
      -o|--out=write
    operands: config...
    does: builds
  - command: rubocop|standardrb
    options: -a|-A|--autocorrect|--autocorrect-all|--fix --only= --except= -P|--parallel -f|--format=config
    operands: read...
    edits: -a
    does: builds
  - {command: rake|rails, options: -v -T -n= -g= --trace, operands: task..., does: builds}
  - command: rails generate|g|new|server|s|console|c|destroy|d
    class: unknown
    does: any-option edits
    operands: text...
  - {command: rails runner|r, class: unknown, options: -e=, operands: code}
  - command: phpunit|pest
    options: --filter= --testdox --testsuite= --stop-on-failure
    operands: config...
    does: builds
  - {command: phpstan|psalm analyse|analyze, options: --level= --no-progress, operands: config..., does: builds}
  - {command: php artisan test|route:list|migrate:status, options: --filter=, does: builds}

  - command: make|gmake
    options: >-
      -[nksBiw] -j|--jobs? -j[0-9]* --dry-run --silent --keep-going --no-print-directory -C|--directory=dir -f|--file=
    operands: text...
    handler: make
  - {command: just, options: -l|--list --summary -s|--show --dump -q, operands: text..., does: ordered, handler: just}
  - {command: mise, options: -q|--quiet -C|--cd=dir, operands: text..., does: ordered, handler: mise}
  - {command: mise run|r, options: -f|--force -j=, operands: text..., does: ordered, handler: mise}
  - {command: mise tasks|ls|list|current|which|where|version|doctor, options: -a|--all -J|--json --hidden}
  - {command: mise tasks|which|where ls|info|deps|go|node|python, operands: text}
  - {command: mise exec|x, operands: run}
  - command: mise install|use|trust|upgrade|uninstall|set|env|settings|plugins
    class: unknown
    does: any-option
    operands: text...
  - {command: task|sbt, operands: task..., does: builds}
