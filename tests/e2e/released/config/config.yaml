approvals: local
jev: {provider: typesafe, model: jev-1.13.0, timeout_ms: 5000}
stop: {max_nudges: 1}
browser: {origins: ["http://127.0.0.1:3000"]}
environment: use
disable: [system.kill-all]
rules:
  - id: my.deploy
    class: forbidden
    reason: Only CI deploys to production.
    safer: Deploy to staging.
    command: deploy --prod
    match: [./deploy --prod -v]
    not_match: [./deploy --staging]
  - {id: my.migrations, class: risky, path: "migrations/**", effect: [write, delete]}
  - {id: my.tools, class: routine, command: [npm ci, ./bin/generate]}
  - {id: my.docs, class: routine, host: "*.example.com"}
  - {id: my.notes, class: routine, tool: "mcp__notes__list_*"}
programs:
  - {command: tidy-up, options: -n, operands: delete...}
