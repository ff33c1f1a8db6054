# Newer tools for reading and checking, other forges and version control, and a machine's state.
programs:
  - {command: eza|exa|lsd|dust|duf|ncdu,
     options: '-[1aAlhTRrFgDS] -L|--level= -d= -n= --tree --all --long --git* --icons? --sort=', operands: list...}
  - {command: procs, options: --tree --sortd=, operands: text...}
  - {command: delta|difft|colordiff, options: '-[su] --side-by-side --color=', operands: read...}
  - {command: hexyl|glow|mdcat|batcat, options: -n= -p -s= -w=, operands: read...}
  - {command: ack|ugrep|ug, options: '-[irnlwvcQFE] -[ABC]=', operands: text read..., does: searches}
  - {command: sd, options: -F|--fixed-strings -s -f=, operands: text text edit...}
  - {command: choose|tldr|c++filt|getent|lsusb|lspci|lsmod|dmesg|ioreg|system_profiler|vmstat|iostat|findmnt,
     options: '-[a-bd-z] -[HT]', operands: text...}
  - {command: addr2line, options: '-[pfiaCs] -e=read', operands: text...}
  - {command: ast-grep|sg run, options: '-p|--pattern= -l|--lang= --json?', operands: read...}
  - {command: ast-grep, options: '-p|--pattern= -l|--lang= --json?', operands: read...}
  - {command: xcbeautify|xcpretty, options: -q|--quiet --quieter -c|--color -s|--simple}
  - {command: swiftlint lint, options: --quiet --strict --reporter=, operands: read..., does: builds}
  - {command: xsv|qsv headers|count|stats|table|frequency, operands: read...}
  - {command: fish --no-execute, operands: read...}
  - {command: fish_indent|stylua|taplo, options: -c|--check -w|--write, operands: edit..., does: builds}
  - {command: taplo fmt|format|check|lint, operands: edit..., does: builds}
  - {command: treefmt|dprint, options: --fail-on-change --ci --no-cache, operands: edit..., does: builds}
  - {command: dprint fmt|check, operands: edit..., does: builds}
  - {command: luacheck|vale|ansible-lint|kubeconform|kube-linter|deptry|basedpyright|checkmake,
     options: -q --strict -strict -summary, operands: read..., does: builds}
  - {command: sqlfluff|buf lint, options: --dialect=, operands: read..., does: builds}
  - {command: shellspec|bats, options: -f|--format|--filter= -j|--jobs= -r -t|--tap --fail-fast -E|--example=,
     operands: config..., does: builds}
  - {command: direnv|tailscale status}
  - {command: bd list|show|ready|search|blocked|stats, options: --json --status= --type= --priority= --assignee=,
     operands: text...}
  - {command: zoxide query, options: -l|--list -s, operands: text...}
  - {command: chezmoi|yadm status|managed|doctor|list}

  - {command: jj|hg|svn|sl status|st|log|diff|show|info|root,
     options: '-[sp] -r= -l|-n|--limit= --stat --git --no-graph', operands: read..., does: builds}
  - command: glab mr|issue|ci|release list|view|status|diff|trace
    options: -c|--comments -a|--assignee= -l|--label= -b|--branch= -F|--output= -R|--repo=
    operands: text...
    does: network

  # Only these forms read: with a value, sysctl and ifconfig set it.
  - {command: sysctl, options: '-[andeN]', operands: text...}
  - {command: ifconfig, options: -a, operands: text}
  - {command: arp, options: '-[an]'}
  - {command: ip a|addr|address|r|route|l|link|n|neigh, options: '-[46sj] -br -c', does: words}
  - {command: ip a|addr|address|r|route|l|link|n|neigh show|list|get, operands: text...}
  - {command: diskutil list|info, operands: text}
  - {command: plutil, options: -p -lint, operands: read..., does: words}
  - {command: mdfind, options: -name= -onlyin=list, operands: text, does: words}
  - {command: top, options: '-b -[nlo]='}
