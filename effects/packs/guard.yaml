# The guard's own files and commands.
programs:
  - {command: jev-autopilot, options: --replay --json --sweep, operands: read..., handler: guard}
  - {command: jev-autopilot explain|policy|doctor, options: --json, operands: text...}
  - command: jev-autopilot log|report|audit
    options: --json -n|--lines= --top= -f|--follow --html=write
    operands: read...
  - {command: jev-autopilot undo, options: --list --json}
  - {command: jev-autopilot site list|recall|check, operands: text...}
