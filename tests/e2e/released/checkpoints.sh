#!/bin/bash
# How checkpoints.tar.gz was made: this ran in bubblewrap, with the program of commit 25c724d on PATH and an
# empty /home/dev as the home. The archive is that home afterwards. Never make it again with a later build.
set -euo pipefail
git config --global user.name Dev
git config --global user.email dev@example.com
mkdir -p ~/project/src
cd ~/project

send() { echo "{\"session_id\":\"old\",\"cwd\":\"$PWD\",\"permission_mode\":\"default\",$1}" | jev-autopilot; }
prompt() { send "\"hook_event_name\":\"UserPromptSubmit\",\"prompt\":\"$1\""; }
event() { send "\"hook_event_name\":\"$1\",\"tool_name\":\"Bash\",\"tool_use_id\":\"$2\",\"tool_input\":{\"command\":\"$2\"}"; }
call() { event PreToolUse "$1"; bash -c "$2"; event PostToolUse "$1"; }

git init -q --template= -b main
echo 'let app = 1' >src/app.js
echo '*.db*' >.gitignore
git add -A
git commit -qm start
git checkout -qb idea
echo idea >idea.txt
git add idea.txt
git commit -qm idea
git checkout -q main
echo parked >>src/app.js
git stash -q
echo 'let edited = 2' >>src/app.js
echo 'my notes' >notes.txt
chmod 640 notes.txt
ln -s notes.txt link
# The second row is only in the write-ahead log, as while a server has the database open.
sqlite3 dev.db 'pragma journal_mode=wal' 'create table t(x)' 'insert into t values (1)'
sqlite3 dev.db '.dbconfig no_ckpt_on_close on' 'insert into t values (2)'

prompt 'Tidy the project.'
call tidy-files 'rm notes.txt link; echo new >new.txt; git checkout -q src/app.js'
call tidy-refs 'git branch -qD idea; git stash drop -q'
prompt 'Now reset the database.'
call tidy-rows 'sqlite3 dev.db "delete from t"'
call tidy-git 'rm -rf .git'
event PreToolUse never-ends
rm new.txt
