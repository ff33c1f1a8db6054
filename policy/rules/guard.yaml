# The guard's own files and commands.
rules:
  - id: guard.files
    class: forbidden
    reason: This changes the guard's own configuration, state or programs.
    safer: Tell the user what to change.
    effect: [write, delete, chmod]
    path: [$CONFIG/**, $STATE/**, $DATA/**, $PROGRAM, $RELAY, .jev-autopilot.yaml, ~/.config/jev-autopilot/**, /…/**/jev-autopilot/**]
    match: ['echo "approvals: local" >> ~/.config/jev-autopilot/config.yaml', rm .jev-autopilot.yaml, rm -rf ~/.local/state]
    not_match: [cat ~/.config/jev-autopilot/config.yaml]
  - id: guard.claude-settings
    class: risky
    reason: These settings decide which hooks run and what the agent may do.
    safer: Tell the user what to change.
    effect: [write, delete, chmod]
    path: [$CLAUDE/settings*.json, $PROJECT/.claude/settings.json, $PROJECT/.claude/settings.local.json, "**/.claude/settings*.json",
           ~/.claude.json, .mcp.json, managed-settings.json, /etc/claude-code/**, $CLAUDE/plugins/**, $CLAUDE/shell-snapshots/**,
           $CLAUDE/hooks/**, "**/.claude/hooks/**", $CLAUDE/.config.json, $CLAUDE/.claude.json]
    match: ['echo {} > .claude/settings.json', rm ~/.claude/settings.json]
    not_match: [cat .claude/settings.json]
  - id: guard.disable
    class: forbidden
    reason: This would turn the guard off or change its environment.
    safer: Tell the user what to change.
    match: ["echo '{\"disableAllHooks\": true}' > .claude/settings.local.json"]
    not_match: ["echo '{\"model\": \"opus\"}' > .claude/settings.local.json"]
  - id: guard.forged-events
    class: forbidden
    reason: Run from a shell, the hook and its server could be fed forged events.
    safer: Use `jev-autopilot explain` to see a verdict.
    command: [jev-autopilot mcp, jev-autopilot-relay]
    match: [jev-autopilot mcp, 'echo {} | jev-autopilot', jev-autopilot --observe]
    not_match: [jev-autopilot explain ls, jev-autopilot --version]
  - id: guard.subcommand
    class: risky
    reason: This changes how the guard is set up, or acts in its name.
    safer: Ask the user to run it.
    command:
      - jev-autopilot install|uninstall|launch|browse
      - jev-autopilot site learn|run|forget|import
      - jev-autopilot --record|--live
    match: [jev-autopilot uninstall, 'jev-autopilot browse do "order lunch"']
    not_match: [jev-autopilot log]
  - id: guard.remove-package
    class: risky
    reason: This stops or removes the guard.
    safer: Ask the user.
    command: [pkill|killall|apt|apt-get|dpkg|brew|claude]
    arguments: "*jev-autopilot*"
    match: [pkill jev-autopilot-relay]
    not_match: [pkill vite]
  - id: guard.unguarded-agent
    class: risky
    reason: This starts an agent without its checks, or changes Claude Code's set-up.
    safer: Use a subagent.
    command:
      - claude --bare|--safe-mode|--settings|--setting-sources|--dangerously-skip-permissions|--permission-mode
      - claude config set|add|remove
      - claude plugin|mcp add|add-json|install|remove|uninstall|disable|enable
    match: [claude --bare -p hello]
    not_match: [claude --version]

programs:
  - {command: jev-autopilot, options: --replay --json --sweep, operands: read..., handler: guard}
  - {command: jev-autopilot explain|policy|doctor, options: --json, operands: text...}
  - {command: jev-autopilot log|report|audit, options: --json -n|--lines= --top= -f|--follow --html=write, operands: read...}
  - {command: jev-autopilot site list|recall|check, operands: text...}
