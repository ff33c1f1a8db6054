# Lays out a home folder, and in it the project named by $1. It runs inside the sandbox.

# Writes files whose lines are unsorted and differ from any other file's.
put() {
  for file; do
    mkdir -p -- "$(dirname -- "$file")"
    printf 'two %s\none\none\nthree  x\n' "$file" >>"$file"
  done
}

mkdir -p ~/tmp ~/project
cd ~
put notes.txt Documents/letter.txt Documents/a.txt other/src/a.txt
printf '[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\ntemplateDir =\n' >.gitconfig
# Or else gofmt counts its runs in ~/.config.
mkdir -p .config/go/telemetry
echo off >.config/go/telemetry/mode

cd project
put README.md a.txt b.txt src/a.txt src/util.js src/deep/c.txt docs/guide.md docs/old.md .hidden
printf 'int  main( ){return 0;}\n' >src/main.c
printf 'import sys,os\nx=[ 1,2 ]\n' >src/app.py
printf 'package main\nfunc  main( ){}\n' >src/main.go
printf '{"b": 1, "a": [2]}\n' >data.json
printf '#!/bin/sh\nif true;then\n    rm -f b.txt\nfi\necho made >"${1:-made.txt}"\n' >tidy.sh
chmod +x tidy.sh
printf 'a.txt\nsrc/a.txt\nnotes.md\n' >list.txt
printf 'all:\n\tcp a.txt out.txt\nclean:\n\trm -rf build *.log\ntest:\n\tsort -o b.txt b.txt\n' >Makefile
printf 'build/\nnode_modules/\n*.log\n.env\n*.db\n' >.gitignore
printf -- '--- a/b.txt\n+++ b/b.txt\n@@ -1,2 +1,2 @@\n two b.txt\n-one\n+patched\n one\n' | sed 's/1,2/1,3/g' >fix.patch
ln -s src/a.txt link.txt
ln -s src/deep shortcut
# So that the archives, and with them the commits, are the same in every run.
find . -exec touch -h -d @1700000000 {} +
tar -czf pack.tgz a.txt docs
zip -qrX pack.zip b.txt src/deep
gzip -c b.txt >old.txt.gz

if [ "$1" = odd ]; then
  put 'with space.txt' "it's.txt" 'star*.txt' '[a].txt' 'a$b.txt' 'naïve.md' $'line\nbreak.txt' 'my docs/a b.md' ./-rf
  ln -s ../Documents outside
  ln -s ../notes.txt outside.txt
  ln -s missing.txt dangling
  ln -s link.txt chain.txt
  ln -s ../docs src/docs
fi

if [ "$1" != unversioned ]; then
  git init -q
  git add -A
  git commit -qm first
  put docs/guide.md docs/later.md
  git add -A
  git commit -qm second
  git tag v1
  git clone -q --bare . ~/origin.git
  git remote add origin ~/origin.git
  git fetch -q origin
  git branch -qu origin/main
  git branch merged
  git switch -qc feature
  put feature/idea.txt README.md
  git rm -q docs/old.md
  git add -A
  git commit -qm idea
  git switch -q main
  put b.txt parked.txt
  git stash -qu
  git gc -q
fi

case $1 in
clean) exit ;;
conflicted)
  echo ours >>README.md
  git commit -qam ours
  git merge -q feature || true
  ;;
busy | odd)
  put src/util.js staged.txt
  git add src/util.js staged.txt
  put src/util.js
  rm docs/later.md
  ;;
esac
put a.txt src/a.txt notes.md drafts/plan.txt src/new.txt .env run.log build/out.o build/keep.txt node_modules/pad/index.js
mkdir empty
chmod 600 .env notes.md
chmod 444 drafts/plan.txt
if [ "$1" = busy ]; then
  git init -q nested
  put nested/work.txt
  sqlite3 shop.db 'create table t(a); insert into t values(1)'
fi
