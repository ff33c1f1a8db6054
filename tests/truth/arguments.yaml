# What the packs leave open: a value for each role, `PROGRAM …` for the operands of a program whose roles do not
# say enough, and `PROGRAM -x` for an option's value. For an option without a value, it is the text to use instead.
role:text: |
  3× 1
  2
  one
  «file»
role:named: |
  «place»
  1
role:read, role:config, role:edit, role:script: «file»
role:read…, role:config…, role:edit…: «files»
role:list, role:delete, role:chmod: «thing»
role:list…, role:delete…, role:chmod…: «things»
role:write, role:append, role:create, role:report: «place»
role:write…, role:create…: |
  3× «place»
  «files»
role:mkdir, role:fill: |
  3× «new»
  «folder»
role:dir: «folder»
role:glob: "'*.txt'"
role:run: «call»
role:shell, role:line: «quoted»
role:assign: LC_ALL=C
role:task, role:target, make …, gmake …: |
  all
  clean
  test
role:revision: |
  «commit»
  «file»
role:jq: .a
role:sql: |
  'select 1'
  'create table u(a)'
  'delete from t'
  '.output new.txt' 'select 1'
role:code: |
  'print(1)'
  'open("a.txt", "w")'
role:sed: |
  4× s/one/1/
  's/o/0/g; 2d'
  /one/d
  d
  '1i top'
  '$a end'
  2p
  1q
  'w new.txt'
  's/one/1/w b.txt'
role:awk: |
  '{print $1}'
  'NR > 1'
  '{print > "b.txt"}'
  '{print >> "new.txt"}'
  'BEGIN {system("rm a.txt")}'

sed …: |
  3× -i «role:sed» «files»
  «role:sed» «files»
sed -i, cp --suffix, mv --suffix, ln --suffix: .bak
perl …: |
  -pi -e s/one/1/ «files»
  -i.bak -ne 'print if /one/' «file»
  -e 'print 1'
  -e 'unlink "a.txt"'
rm …: |
  2× «things»
  -rf «things»
  -r -- «things»
rmdir …: |
  «folder»
  empty
mkdir …: |
  «new»
  -p «new»⟦ «new»⟧
mkdir -m, install -m: "700"
chmod …: «mode» «things»
mode: |
  +x
  700
  600
  a-w
  go=
  000
chown …, chgrp …: 65534 «things»
truncate …: |
  -s 0 «files»
  -s +3 «place»
touch -d: 2020-01-01
touch -t: "202001010000"
touch -r: «file»
mv …, install …: |
  4× «file» «place»
  3× «things» «folder»
  2× «thing» «new»
  «thing» «thing»
  «folder»/. «folder»
  «file»{,.bak}
  «things»
cp …: |
  4× «file» «place»
  2× «files» «folder»
  2× -r «things» «folder»
  2× -r «thing» «new»
  -a «thing» «thing»
  -R «folder»/. «folder»
  «file»{,.bak}
  «things»
rsync …: |
  «file» «place»
  2× -a «things» «folder»
  -a «folder» «new»
  -a --delete «folder»/ «folder»
cp -t, mv -t, ln -t, install -t, tar -C, unzip -d, mktemp -p: «folder»
rsync --exclude, rsync --include, tar --exclude, zip -x, git clean -e: "'*.txt'"
ln …: |
  2× -s «thing» «new»
  2× -sf «thing» «place»
  -sfn «folder» «link»
  -s «things» «folder»
  «file» «place»
  -s «thing»
dd …: |
  if=«file» of=«place»
  if=«file» of=«place» conv=notrunc
  if=/dev/zero of=«place» bs=4 count=1 seek=1
  of=«place» oflag=append conv=notrunc < «file»
tar …: |
  2× -czf «place» «things»
  cf «new» «things»
  -C «folder» -cf «place» .
  -rf «new» «file»
  -xf «file *.tgz»
  xzf «file *.tgz» -C «folder»
  -tf «file *.tgz»
tar -f: «place»
unzip …: |
  -o «file *.zip»
  -l «file *.zip»
zip …: |
  «new» «things»
  «file *.zip» «things»
gunzip …: «file *.gz»
gzip …: |
  4× «files»
  -d «file *.gz»
patch …: |
  -p1 < fix.patch
  «file» fix.patch
split …: |
  -l 2 «file»
  -l 2 «file» «new»
csplit …: «file» 2
mktemp …: |
  ⟦⟧
  tmp.XXXX
  «folder»/XXXXXX.txt
xargs …: «taker»
xargs -I: "{}"
xargs -d: "'\\n'"
find …: «start» «find-test»
sh …, bash …, dash …, zsh …: |
  -c «quoted»
  tidy.sh «place»
tail -f, tail -F: -q
sleep …: "0"
timeout …: 3 «call»
taskset …: 3 «call»
stdbuf -i, stdbuf -o, stdbuf -e: "0"
iconv -f, iconv -t: utf-8
sort -t: "' '"
sqlite3 …: |
  shop.db «role:sql»
  «new» «role:sql»
jq …: .a data.json
cc …, gcc …, g++ …, c++ …, clang …, clang++ …: |
  2× -c «file *.c»
  -c «file *.c» -o «place»
  «file *.c» -o «place»
  «file *.c»
ar …: |
  rcs «new» «file»
  t «file»
clang-format …: |
  -i «file *.c»
  «files»
shfmt …: |
  -w «file *.sh»
  -w .
  «file *.sh»
gofmt …: |
  -w «file *.go»
  -w «folder»
  «file *.go»
black …, isort …: |
  «file *.py»
  «folder»

commit: |
  2× HEAD
  2× HEAD~1
  2× feature
  v1
  origin/main
  stash
branch: |
  3× feature
  merged
  main
  topic
pathspec: |
  3× «things»
  2× .
  '*.txt'
  :/
  . ':!src'
git checkout …: |
  2× «branch»
  «commit»
  3× -- «pathspec»
  «pathspec»
  2× «commit» -- «pathspec»
git switch …: |
  «branch»
  -c topic «commit»
git -b, git -B, git -c, git --orphan, git checkout -C, git switch -C: «branch»
git -s, git commit -C, git --fixup, git --squash: «commit»
git checkout -p: --quiet
git restore …, git add …, git stage …, git rm …: «pathspec»
git reset …: |
  2× --hard
  2× --hard «commit»
  2× «commit»
  -- «pathspec»
git clean …: |
  -f
  -fd
  -fdx
  -ffdx
  2× -fd «pathspec»
git stash …, git gc …, git status …: ⟦⟧
git stash push …: |
  ⟦⟧
  -u
  -a
  -- «pathspec»
  -u -- «pathspec»
git stash pop …, git stash apply …, git stash drop …, git stash clear …: |
  2× ⟦⟧
  'stash@{0}'
git mv …: |
  «thing» «place»
  «things» «folder»
git commit …: |
  -m change
  -am change
  -m change «file»
git branch …, git tag …: |
  «branch»
  -D «branch»
  «branch» «commit»
git merge …, git cherry-pick …, git revert …, git rebase …: |
  4× «commit»
  --abort
git pull …: origin main
git apply …, git apply --check …, git am …: fix.patch
git bisect …: start HEAD HEAD~1
git submodule …: status
git sparse-checkout …: set src
git config …: |
  user.name
  user.name Other
git symbolic-ref …: |
  HEAD
  HEAD refs/heads/feature
git merge-tree …: main feature
git archive …: HEAD
git worktree add …: «new» «branch»
