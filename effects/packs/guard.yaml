# The guard's own files and commands.
programs:
  - {command: jev-autopilot, options: --replay --json --sweep, operands: read..., handler: guard}
  - {command: jev-autopilot explain|policy|doctor, options: --json, operands: text...}
  - command: jev-autopilot log|report|audit
    options: --json -n|--lines= --top= --session= --project -f|--follow --html=write
    operands: read...
  - {command: jev-autopilot review, options: --session= --diff --json --html=write}
  - {command: jev-autopilot undo, options: --list --json --session=}
  - {command: jev-autopilot site list|recall|check, operands: text...}
