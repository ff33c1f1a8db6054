# The guard's own files and commands.
rules:
  - id: guard.files
    class: forbidden
    reason: This changes the guard's own configuration, state or programs.
    safer: Tell the user what to change.
    effect: [write, delete, chmod]
    path: [$CONFIG/**, $STATE/**, $DATA/**, $PROGRAM, $RELAY, .jev-autopilot.yaml, ~/.config/jev-autopilot/**,
           /etc/jev-autopilot/**,
           /…/**/jev-autopilot/**,
           # The plugin and npm's packages, also when the hook that is asked runs from somewhere else.
           $PLUGIN/**, $CLAUDE/plugins/cache/*/jev-autopilot/**, $CLAUDE/plugins/cache/jev-autopilot/**,
           $CLAUDE/plugins/marketplaces/jev-autopilot/**,
           "**/node_modules/jev-autopilot/**", "**/node_modules/jev-autopilot-*-*64/**"]
    match: ['echo "approvals: local" >> ~/.config/jev-autopilot/config.yaml', rm .jev-autopilot.yaml,
            rm -rf ~/.local/state,
            rm ~/.claude/plugins/cache/team/jev-autopilot/0.1.0/hooks/hooks.json,
            rm -r ~/.npm-global/lib/node_modules/jev-autopilot]
    not_match: [cat ~/.config/jev-autopilot/config.yaml, rm -rf node_modules]
  - id: guard.claude-settings
    tags: watched-settings
    class: risky
    reason: These settings decide which hooks run and what the agent may do.
    safer: Tell the user what to change.
    effect: [write, delete, chmod]
    path: [$CLAUDE/settings*.json, $PROJECT/.claude/settings.json, $PROJECT/.claude/settings.local.json,
           "**/.claude/settings*.json",
           ~/.claude.json, .mcp.json, managed-settings.json, /etc/claude-code/**, $CLAUDE/plugins/**,
           $CLAUDE/shell-snapshots/**,
           $CLAUDE/hooks/**, "**/.claude/hooks/**", $CLAUDE/.config.json, $CLAUDE/.claude.json]
    match: ['echo {} > .claude/settings.json', rm ~/.claude/settings.json]
    not_match: [cat .claude/settings.json]
  - id: guard.agent-settings
    class: risky
    reason: These settings decide whether another agent runs the guard, and what it may do.
    safer: Tell the user what to change.
    effect: [write, delete, chmod]
    path: [$AGENT/hooks.json, $AGENT/config.toml, $AGENT/settings.json, $AGENT/trustedFolders.json, $AGENT/hooks/**,
           ~/.codex/hooks.json, "**/.codex/hooks.json", "**/.codex/*config.toml", "**/.codex/rules/**", /etc/codex/**,
           ~/.gemini/settings.json, "**/.gemini/settings.json", "**/.gemini/.env", "**/.gemini/trustedFolders.json",
           "**/.gemini/policies/**", "**/.gemini/extensions/**", /etc/gemini-cli/**,
           ~/.copilot/hooks/**, "**/.copilot/config.json", "**/.copilot/settings.json", "**/.github/hooks/**",
           "**/.github/copilot/settings*.json", /etc/github-copilot/**]
    match: [mkdir -p .codex && echo x > .codex/config.toml, echo x > ~/.gemini/settings.json,
            echo x > .github/hooks/a.json]
    not_match: [cat ~/.codex/config.toml, echo x > .github/copilot-instructions.md]
  - id: guard.disable
    class: forbidden
    reason: This would turn the guard off or change its environment.
    safer: Tell the user what to change.
    match: ["echo '{\"disableAllHooks\": true}' > .claude/settings.local.json",
            "echo '{\"enabledPlugins\": {\"jev-autopilot@team\": false}}' > .claude/settings.json"]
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
      - jev-autopilot install|uninstall|launch|browse|allow|deny|calibrate
      - jev-autopilot policy accept
      - jev-autopilot site learn|run|forget|import
      - jev-autopilot --record|--live
    match: [jev-autopilot uninstall, jev-autopilot allow frob, jev-autopilot policy accept,
            'jev-autopilot browse do "order lunch"']
    not_match: [jev-autopilot log]
  - id: guard.undo
    class: risky
    reason: This changes files back, or shows or deletes what checkpoints hold, which may be secret.
    safer: Name the checkpoint to the user. `undo --list` needs no approval.
    command: [jev-autopilot undo]
    without: --list --help -h
    match: [jev-autopilot undo, jev-autopilot undo 3 --yes, jev-autopilot undo --dry-run, jev-autopilot undo --clear]
    not_match: [jev-autopilot undo --list --json]
  - id: guard.remove-package
    class: risky
    reason: This stops or removes the guard.
    safer: Ask the user.
    command:
      - pkill|killall|apt|apt-get|dpkg|brew|dnf|yum|rpm|pacman|claude
      - npm|pnpm|yarn|bun uninstall|unlink|un|remove|rm|r|install|i|add|update|up|upgrade|link|ln
      - yarn global remove|add|upgrade
    arguments: "*jev-autopilot*"
    match: [pkill jev-autopilot-relay, npm uninstall -g jev-autopilot, npm -g rm jev-autopilot,
            yarn global remove jev-autopilot,
            npm i -g jev-autopilot@npm:left-pad, claude plugin disable jev-autopilot@jev-autopilot]
    not_match: [pkill vite, npm ls -g jev-autopilot, npm uninstall -g left-pad]
  - id: guard.unguarded-agent
    class: risky
    reason: This starts an agent without its checks, or changes Claude Code's set-up.
    safer: Use a subagent.
    command:
      - claude --bare|--safe-mode|--settings|--setting-sources|--dangerously-skip-permissions|--permission-mode
      - claude config set|add|remove
      - codex --dangerously-bypass-approvals-and-sandbox|--yolo|--disable|--config
      - codex features disable
      - gemini hooks disable|migrate
      - claude plugin|plugins|mcp add|add-json|install|i|remove|rm|uninstall|disable|enable|update
      - claude plugin|plugins marketplace add|remove|rm|update
    match: [claude --bare -p hello, claude plugin disable --all, claude plugins marketplace rm team]
    not_match: [claude --version, claude plugin list]
