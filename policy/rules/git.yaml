# git and gh. What a discard would lose, and which branch a push rewrites, is worked out in code.
rules:
  - id: git.rewrite-history
    class: risky
    reason: This rewrites history, or removes the means to recover it.
    safer: Work on a fresh clone.
    command:
      - git filter-branch|filter-repo|prune|replace
      - git-filter-repo|bfg
      - git reflog expire|delete|drop
      - git gc --prune
      - git update-ref
      - git submodule deinit|update --force|-f
      - git lfs prune
      - git lfs migrate import|export
    without: --dry-run
    match: [git filter-repo --force, git gc --prune=now, git reflog expire --all]
    not_match: [git gc, git reflog]
  - id: git.setting
    class: risky
    reason: This setting makes git run a program, expire work, or talk to another server.
    safer: Show the user the command.
    command: ["git config [!g]*|g[!e]* *"]
    arguments: [core.hookspath, core.fsmonitor, core.sshcommand, core.pager, core.editor, core.worktree, "alias.*",
                "credential.*",
                "filter.*", "url.*", "include*.path", "remote.*url", "remote.*.push", "remote.*.mirror", "*.textconv",
                diff.external, "gc.*", --global, --system]
    without: --get --get-all --get-regexp
    match: [git config core.hooksPath /tmp/h, git config --global user.name X]
    not_match: [git config core.hooksPath, git config user.name X]
  - id: git.expire
    class: risky
    reason: This removes the means to recover lost work.
    safer: Run `git gc` with its defaults.
    command: [git gc|maintenance|repack]
    arguments: "gc.*expire*"
    match: [git -c gc.pruneExpire=now gc]
    not_match: [git gc]
  - id: git.change-remote
    class: risky
    reason: This changes where the project's code is sent.
    safer: Ask the user.
    command: [git remote set-url|remove|rm, git send-email]
    match: [git remote set-url origin https://example.com/x.git]
    not_match: [git remote -v]
  - id: git.forced-fetch
    class: risky
    reason: This overwrites a local branch with the remote's.
    safer: Fetch, and then merge or rebase.
    command: [git fetch|pull * +*:*, git fetch|pull * * +*:*, git fetch|pull * *:* -f|--force,
              "git fetch|pull * *:*[*]* -p|--prune"]
    arguments: ["*:[!r]*", "*:r[!e]*", "*:re[!f]*", "*:ref[!s]*", "*:refs[!/]*", "*:refs/[!r]*",
                "*:refs/r[!e]*", "*:refs/re[!m]*", "*:r", "*:re", "*:ref", "*:refs"]
    match: ['git fetch origin +main:main', 'git fetch origin +a:release',
            "git fetch -p origin 'refs/tags/*:refs/tags/*'"]
    not_match: ['git fetch origin main:main', "git fetch origin '+refs/heads/*:refs/remotes/origin/*'"]
  - id: github.other-host
    class: unknown
    reason: This request goes to an address of the caller's.
    command: [gh api *://*]
    match: [gh api https://example.com/x]
    not_match: [gh api repos/a/b]
  - id: git.discard-indirectly
    tags: loss
    class: risky
    reason: This undoes changes, and the guard cannot tell which.
    safer: Use `git restore` with the paths, or `git stash`.
    command: [git apply -R|--reverse, patch -R|--reverse, gh pr checkout -f|--force, git checkout-index|read-tree]
    without: --check --dry-run --cached
    match: ['git diff | git apply -R']
    not_match: [git apply fix.patch]
  - id: git.abandon
    tags: loss
    class: risky
    reason: This throws away any conflicts that were already resolved.
    safer: Check `git status` first.
    command: [git rebase|am|cherry-pick --skip]
    match: [git rebase --skip]
    not_match: [git rebase --continue]
  - id: git.changes-settings
    class: unknown
    reason: This changes or removes a name or a setting.
    command: [git tag -d|--delete|-f|--force]
    match: [git tag -d v1]
    not_match: [git tag v1]
  - id: github.irreversible
    tags: elsewhere
    class: risky
    reason: This publishes, merges or deletes on the forge.
    safer: Leave it to the user.
    command:
      - gh|glab * delete|delete-asset|archive|transfer
      - gh|glab pr|mr merge
      - gh pr close -d|--delete-branch
      - gh api */merge|*/merges -X|--method|-f|-F
      - gh|glab release create|upload|edit
      - gh|glab repo create|edit|rename
      - gh repo sync --force
      - gh gist create|edit
      - gh secret|variable set|remove
      - gh ssh-key|gpg-key|deploy-key add
      - gh workflow run|disable
      - gh auth logout|refresh
      - gh extension|alias install|set
    match: [gh repo delete a/b --yes, gh pr merge 3, gh release create v1]
    not_match: [gh pr view 3, gh release list]
  - id: github.api-change
    class: unknown
    reason: This request may change something on the forge.
    command: [gh api -X|--method|-f|-F|--input]
    match: [gh api repos/a/b/issues -f title=x, "gh api graphql -f query='mutation { x }'",
            gh api graphql -F query=@q.graphql]
    not_match: [gh api repos/a/b/issues, "gh api graphql -f query='{ viewer { login } }'",
                gh api -X GET search/issues -f q=bug]
