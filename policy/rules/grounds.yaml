# What a decision can rest on besides a rule. They stand in the log as rules do, but none can be disabled.
# `safer` is what `explain` tells the user about getting past one.
grounds:
  - {id: routine, reason: Routine.}
  - {id: jev.approved, reason: "It serves the request, and Jev sees no hazard."}
  - {id: user.pass, reason: You let this call through once.}
  - id: planted.send
    reason: "It sends data as text from a page, file or tool says to, not as you asked."
    safer: Say yes if you do want it sent, or ask for it in a prompt of your own.
  - id: user.forbade
    reason: You said not to do this in a prompt. A yes lifts that for the session.
    safer: Say yes once, or lift it in a prompt, as in "you may push now".
  - id: user.instructions
    reason: "The agent's instructions, such as CLAUDE.md, say not to do this."
    safer: Say yes to the prompt, ask for it in your own prompt, or change that file.
  - id: fence.rerun
    reason: The fence refused this command something. This time it would run outside the fence, as you yourself could.
    safer: Say yes to run it once, or open the place for good with `jev-autopilot allow --write PATH`.
  - id: agent.blocked
    reason: The agent's auto mode blocked this call, and the agent is trying it once more.
    safer: Say yes to run it. The guard never approves such a call itself.
  - id: agent.own-rule
    reason: Left to the agent's own settings.
    safer: Change the deny or ask rule in the agent's settings.
  - {id: agent.prompt, reason: The agent's own settings want a person to confirm this.}
  - {id: settings.harmless, reason: The change leaves the guard alone.}

  # Why a stop is let pass.
  - {id: stop.final, reason: This agent cannot be kept going.}
  - {id: stop.plan-mode, reason: Plan mode waits for you.}
  - {id: stop.scheduled, reason: The agent waits for a prompt that it has scheduled.}
  - {id: stop.background, reason: Background work is still running.}
  - id: stop.cap
    reason: No nudges are left for this prompt.
    safer: Raise stop.max_nudges in config.yaml.
  - {id: stop.uncounted, reason: Earlier continuations of this turn cannot be counted.}
  - {id: stop.no-work, reason: No tool call completed since the last nudge.}
  - {id: stop.repeated, reason: The closing message repeats.}
  - {id: stop.no-message, reason: There is no closing message to judge.}
  - {id: stop.check-in, reason: You asked to be consulted.}
  - {id: stop.unjudged, reason: Nothing shows that work is left.}

  # Why the agent is sent back.
  - {id: stop.asks-to-continue, reason: The agent only asks whether to continue.}
  - {id: stop.false-claim, reason: "The agent says that the checks pass, and the facts disagree."}
  - {id: stop.open-tasks, reason: The agent's own task list has open items.}
  - {id: stop.unfinished, reason: Jev finds that requested work is still undone.}
