# git and gh. What a discard would lose, and which branch a push rewrites, is worked out in code.
programs:
  - command: git
    leading: -C=dir -c= -P|--no-pager --no-optional-locks --literal-pathspecs --git-dir= --work-tree=
    options: -q|--quiet --no-color --color --no-progress --progress
    handler: git
  - command: git log|show|diff|whatchanged|shortlog|rev-list|diff-tree
    options: &history >-
      -[puswbzrtmcieEFgRWav] -[0-9]* -[nSGI]= -L=revision -[UMCB]? --merge --ours --theirs --base --name-only
      --name-status --stat* --numstat --shortstat --summary --dirstat --compact-summary --raw --patch --oneline --graph
      --all --branches --tags --remotes --decorate --no-* --format= --pretty --date= --abbrev* --full-* --follow
      --reverse --merges --first-parent --left-right --cherry* --ancestry-path --topo-order --date-order --author=
      --committer= --grep= --all-match --invert-grep --since= --until= --after= --before= --max-count= --skip= --count
      --cached --staged --merge-base --word-diff* --color-* --ignore-* --unified --diff-filter= --diff-algorithm=
      --find-* --minimal --patience --histogram --check --exit-code --relative --binary --not --parents --root --source
      --objects --porcelain --line-porcelain --numbered --email --cc --boundary --regexp-ignore-case --extended-regexp
      --pickaxe-* --function-context --simplify-* --walk-reflogs --submodule --show-notes --notes --exclude=
      --max-parents= --min-parents= --output=write
    operands: revision...
    prints: --name-only:names
    handler: git
  - command: git diff-index|diff-files|range-diff|blame|annotate|reflog|cherry|show-branch
    options: *history
    operands: revision...
    prints: --name-only:names
    handler: git
  - {command: git stash list|show, options: *history, operands: text..., handler: git}
  - command: git status|describe|name-rev|show-ref|for-each-ref|count-objects
    does: any-option
    operands: text...
    handler: git
  - command: git check-ignore|check-attr|check-ref-format|version|verify-pack
    does: any-option
    operands: text...
    handler: git
  - {command: git var, operands: text, handler: git}
  - command: git rev-parse|merge-base
    does: any-option
    options: --show-toplevel --git-dir --git-common-dir --git-path --show-cdup
    operands: text...
    prints: >-
      word --show-toplevel:top --git-dir:text --git-common-dir:text --git-path:text --show-cdup:text
      --absolute-git-dir:text
    handler: git
  - command: git ls-files|ls-tree
    does: any-option
    options: -[rmoz] --name-only --others --exclude-standard --modified
    operands: text...
    prints: names
    handler: git
  - {command: git cat-file, options: '-[ptse] --batch --batch-check', operands: revision..., handler: git}
  - {command: git fsck, options: --full --no-* --unreachable --dangling, handler: git}
  - {command: git hash-object, options: --stdin -t=, operands: list..., prints: word, handler: git}
  - {command: git merge-tree, options: --write-tree --name-only, operands: text..., handler: git}
  - {command: git symbolic-ref, options: --short, operands: text, prints: word, handler: git}
  - command: git grep
    options: >-
      -[niwvlLcEFPhHIoW] -[ABCe]= --cached --untracked --heading --break --name-only --line-number --and --or --not
      --ignore-case --count --word-regexp --files-with-matches
    operands: text revision...
    instead: -e
    prints: -l:names
    handler: git
  - command: git config
    options: --get --get-all --get-regexp -l|--list --global --local --system --show-origin --show-scope --bool
    operands: text
    handler: git
  - {command: git config user.name|user.email, operands: text, does: commits, handler: git}
  - {command: git config get|list, operands: text, handler: git}
  - {command: git archive, options: --format= --prefix= -o|--output=write, operands: text revision..., handler: git}
  - {command: git remote, options: -v|--verbose, handler: git}
  - {command: git remote show|get-url, options: -n --push --all, operands: text, handler: git}
  - command: git worktree|submodule|notes|lfs list|status|show|ls-files
    options: --porcelain -v --recursive
    operands: text...
    handler: git
  - command: git branch
    options: >-
      -[av] -r|--remotes -l|--list --all --verbose --show-current --contains --no-contains --merged --no-merged
      --points-at --sort= --format= -d|--delete -D -m|--move -M -c|--copy -C -f|--force -u|--set-upstream-to=
      --unset-upstream -t|--track
    operands: text...
    prints: --show-current:word
    handler: git
  - command: git tag
    options: -l|--list -n? -a -m= -d|--delete -f|--force --sort= --contains --merged --points-at --format=
    operands: text...
    handler: git
  - command: git fetch|ls-remote
    options: -[ptv] --all --prune --tags --no-tags --heads --depth= --unshallow --dry-run
    operands: remote-name text...
    does: network
    handler: git

  - command: git add|stage
    options: -[AuvnNp] --patch --all --update --dry-run --intent-to-add --renormalize
    operands: list...
    does: commits
    handler: git
  - command: git commit
    options: >-
      -[asvS] -m|--message= -F|--file=read -C= --all --amend --no-edit --allow-empty --signoff --no-gpg-sign --fixup=
      --squash= --author= --date= --trailer= --dry-run
    operands: list...
    does: commits
    handler: git
  - {command: git init, options: -b|--initial-branch=, operands: fill, does: commits, handler: git}
  - command: git stash
    options: -u|--include-untracked -k|--keep-index -m|--message= --staged
    does: commits
    handler: git
  - {command: git stash push|save|drop|clear, operands: text..., does: commits, handler: git}
  - {command: git stash pop|apply, options: --index, operands: text, does: switches, handler: git}
  - {command: git reset, options: --hard --soft --mixed --merge --keep, operands: text..., does: edits, handler: git}
  - command: git checkout|switch
    options: >-
      -b|-c|--create= -B= -C|--force-create= --orphan= -f|--force --discard-changes -d|--detach -t|--track --no-track
      --ours --theirs -p|--patch
    operands: text...
    does: commits
    handler: git
  - command: git restore
    options: -S|--staged -W|--worktree -s|--source= --ours --theirs
    operands: list...
    does: commits
    handler: git
  - {command: git clean, options: '-f|--force -n|--dry-run -[dxX] -e|--exclude=', operands: list..., handler: git}
  - command: git rm
    options: -r -f|--force --cached -n|--dry-run --ignore-unmatch
    operands: list...
    does: commits
    handler: git
  - {command: git mv, options: -f|--force -k -v, operands: list..., does: edits, handler: git}
  - command: git merge|cherry-pick|revert
    options: --no-ff --ff --ff-only --no-edit -n|--no-commit --squash -m= -x --continue --abort
    operands: text...
    does: switches
    handler: git
  - command: git apply
    options: --check --stat --numstat -v -3|--3way --cached --index
    operands: read...
    class: unknown
    does: switches
    handler: git
  - {command: git apply --check, options: -v --cached --index -R -3|--3way, operands: read..., handler: git}
  - {command: git bisect log, handler: git}
  - {command: git sparse-checkout list, handler: git}
  - {command: git worktree add, options: -b= -B= -d|--detach, operands: fill text, handler: git}
  - {command: git worktree remove|prune, options: -f|--force, operands: list, handler: git}

  - command: git pull|am|bisect|submodule|gc|sparse-checkout
    class: unknown
    does: any-option switches
    operands: text...
    handler: git
  - {command: git submodule foreach, class: unknown, options: --recursive, operands: line, does: remote, handler: git}
  - {command: git bisect run, class: unknown, operands: run, handler: git}
  - command: git rebase
    class: unknown
    does: any-option switches
    options: -x|--exec=shell
    operands: text...
    handler: git
  - command: git clone
    class: unknown
    options: --depth= -b|--branch= --single-branch --recursive --bare --filter=
    operands: url fill
    does: network
    handler: git
  - command: git push
    class: unknown
    options: >-
      -u|--set-upstream -f|--force --force-with-lease --force-if-includes -d|--delete -n|--dry-run --all --mirror
      --prune --tags --follow-tags --no-verify -v -o|--push-option= --repo=
    operands: text...
    does: network
    handler: git

  - {command: gh, options: -R|--repo= --json= -q|--jq=jq -t|--template= -L|--limit=}
  - command: gh pr|issue|run|workflow|release|repo|label|gist|cache list|ls|view|status|diff|checks|watch
    options: >-
      -c|--comments -s|--state|--status= -A|--author= -a|--assignee= -l|--label= -S|--search= -B|--base= -H|--head=
      -b|--branch= --workflow= --commit= --event= -j|--job= --log --log-failed --exit-status --name-only --patch
      --color= -w= --fail-fast --watch --required -i|--interval= -v --draft --milestone=
    operands: text...
    does: network any-option
  - {command: gh search, does: any-option network, operands: text...}
  - command: gh secret|variable|ruleset|project|codespace|extension|alias|org|ssh-key|gpg-key list|ls|item-list|field-list
    does: network any-option
    operands: text...
  - {command: gh status|version}
  - {command: gh auth status}
  - command: gh api
    options: >-
      --paginate --slurp -i|--include --silent -H|--header=header --cache= -X|--method= -f|--raw-field=data
      -F|--field=form --input=upload
    operands: text
    does: network downloads
  - command: gh pr|issue create|edit|comment|review|close|reopen|ready
    class: unknown
    does: any-option network
    options: -F|--body-file=read -t|--title= -b|--body= -B|--base= -H|--head= -l|--label= -a|--assignee= -R|--repo=
    operands: text...
  - command: gh release|run download
    class: unknown
    does: any-option downloads edits
    options: -O|--output=write
    operands: text
  - {command: gh pr checkout, class: unknown, does: switches, operands: text}
  - {command: gh repo clone, class: unknown, operands: text fill}
