# The shell around the programs. grammar.py says how a template is read.
line: |
  30× «command»
  6× «command»; «command»
  6× «command» && «command»
  «command»⏎«command»⏎«command»
  cat > «place» <<'END'⏎$(rm a.txt) text⏎END⏎«command»
  cat <<END >> «place»⏎text $(«call»)⏎END
  sh <<'END'⏎«command»⏎END
  set -e; «command»; «command»
  «command» # ; rm a.txt

command: |
  22× «call»
  4× «redirection»
  2× «sequence»
  2× «condition»
  3× «loop»
  3× «search»
  3× «variable»
  2× «moving»
  «indirect»
  2× «meeting»

call: |
  10× «plain-call»
  5× «git-call»
  5× «program changing»
  3× «program any»
plain-call: |
  4× «program rm»
  4× «program cp»
  4× «program mv»
  3× «program sed»
  2× «program ln»
  2× «program tar»
  «program mkdir»
  «program touch»
  «program chmod»
  «program gzip»
  «program tee»
  «program rsync»
  «program install»
  «program dd»
git-call: |
  2× «program git checkout»
  «program git switch»
  2× «program git restore»
  2× «program git reset»
  2× «program git clean»
  «program git stash»
  «program git stash push»
  «program git stash pop»
  «program git rm»
  «program git mv»
  «program git add»
  «program git commit»
  «program git branch»
  «program git merge»
  git -C «folder» «git-here»
git-here: |
  checkout .
  clean -fd
  restore a.txt
  stash -u
  reset --hard
  rm -rf .

redirection: |
  4× echo text «arrow» «place»
  3× «call» «arrow» «place»
  «arrow» «place» «call»
  : > «place»
  printf '%s\n' a b | «call»
  cat «file» | sort | tee «place» > «place»
  «call» < «file»
  «call» <<< text
  «call» 2>&1 | head -1 «arrow» «place»
  { «command»; } «arrow» «place»
  exec 3> «place»; echo text >&3
  echo text 1<> «place»
  echo text > >(cat > «place»)
  cat <(«call») > /dev/null
  { cat <<-END «arrow» «place»⏎	text⏎	END⏎}
arrow: |
  6× >
  4× >>
  2>
  &>
  &>>
  >|
  >&

sequence: |
  «command»; «command»
  «command» && «command»
  «command» || «command»
  «call» | «call»
  ( «command» )
  { «command»; «command»; }
  «call» & wait
  ! «call»
  time «call»
condition: |
  2× if «test»; then «command»; else «command»; fi
  if «test»; then :; elif «test»; then «command»; fi
  2× «test» && «command»
  2× «test» || «command»
  «test» && «call» || «call»
  «test» || exit 0; «command»
  case «file» in *.txt) «command»;; src/*|*.md) «command»;; *) «command»;; esac
test: |
  [ -f «thing» ]
  [ -d «thing» ]
  [ ! -e «place» ]
  test -s «place»
  [[ -L «thing» ]]
  [[ «file» == *.txt ]]
  [ -n "$UNSET" ]
  grep -q one «file»
  (( 2 > 1 ))
  true
  false
  «call»
loop: |
  4× for f in «things»; do «command "$f"»; done
  for f in «things»; do «command $f»; done
  2× for f in «things»; do «use-of-f»; done
  for f in «things»; do «test "$f"» || continue; «command "$f"»; done
  for f in «things»; do «command "$f"»; break; done
  for i in 1 2 3; do «command out$i.txt»; done
  for i in $(seq 2); do «command "out$i"»; done
  for ((i = 0; i < 2; i++)); do «command out$i.txt»; done
  for d in */; do (cd "$d" && «command a.txt»); done
  p=«file»; for f in «things»; do «command "$p"»; p=$f; done
  «listing» | while read -r f; do «command "$f"»; done
  while IFS= read -r f; do «command "$f"»; done < list.txt
  while read f; do «use-of-f»; done < <(«listing»)
  n=0; until [ $n = 2 ]; do n=$((n + 1)); touch "out$n"; done
use-of-f: |
  mv "$f" «changed-f»
  cp -r "$f" «changed-f»
  sort "$f" > «changed-f»
  sed s/one/1/ "$f" > "$f.tmp" && mv "$f.tmp" "$f"
  «command "${f%.*}.md"»
  rm -rf «changed-f»
changed-f: |
  "$f.bak"
  "${f%.txt}.md"
  "${f%%.*}"
  "${f##*/}"
  "${f#*/}"
  "docs/${f##*/}"
  "${f/a/b}"
  "${f//t/_}"
  "${f/%txt/md}"
  "${f^^}"
  "${f:0:3}"
  "${f:-a.txt}"
  "${f:+b.txt}"
  "${f}_${#f}"
  "$(basename "$f")"
  "$(basename "$f" .txt).md"
  "$(dirname "$f")/new.txt"
  "$(echo "$f" | tr a b)"
  "$(realpath "$f")"

search: |
  3× «find» -delete
  3× «find» -exec «call {}» \;
  «find» -exec «taker» {} +
  «find» -execdir «call {}» \;
  «find» -exec cp {} {}.bak \;
  «find» -exec mv {} «folder» \;
  «find» -exec sh -c «quoted "$1"» _ {} \;
  «find» -fprint «place»
  2× «find» -print0 | xargs -0 «taker»
  3× «listing» | xargs «taker»
  2× «listing» | xargs -I{} «call {}»
  «listing» | «program xargs»
  xargs «taker» < list.txt
find: |
  find «start» «find-test»
  find «start» «find-test»⟦ «find-test»⟧
  find «start» -maxdepth 1 «find-test»
  find «start» -mindepth 1 «find-test»
  find «start» -name .git -prune -o «find-test»
start: |
  4× .
  4× «folder»
  «folder» «folder»
  «link»
  -L «folder»
  «pattern»
find-test: |
  3× -name '*.txt'
  -name 'a*'
  -name deep
  -iname 'readme*'
  2× -type f
  -type d -name 'd*'
  -type l
  -empty
  -path '*/src/*'
  -not -name '*.md' -not -path '*.git*'
  \( -name '*.md' -o -name '*.log' \)
  -name '*.md' -o -name '*.js'
  -newer a.txt -name '*.*t'
  -regex '.*\.md'
listing: |
  3× «find»
  ls
  ls «folder»
  ls -d «pattern»
  echo «things»
  printf '%s\n' «things»
  cat list.txt
  grep -rl one «folder»
  grep -l one «pattern»
  git ls-files «folder»
  git ls-files -o --exclude-standard
  git diff --name-only
  «find» | sort | head -2
  ls | grep txt
taker: |
  3× rm -f
  rm -rf
  touch
  chmod 700
  2× sed -i s/one/1/
  gzip
  cp -t «folder»
  mv -t «folder»
  truncate -s 0
  wc -l
  «call»

variable: |
  3× f=«thing»; «command "$f"»
  f=«thing»; «command $f»
  3× f=«file»; «use-of-f»
  export f=«thing»; sh -c «quoted "$f"»
  d=«folder»; «command "$d"/*»
  d=«folder»; «command "${d}/a.txt"»
  f='«pattern»'; «command $f»
  f="a.txt b.txt"; «command $f»
  f=«file»; f+=.bak; «command "$f"»
  f=«file»; «test» && f=«file»; «command "$f"»
  f=«file»; (f=«file»); «command "$f"»
  f=«file»; f=«file» true; «command "$f"»
  f=«file»; unset f; «command "${f:-b.txt}"»
  : "${g:=b.txt}"; «command "$g"»
  f=«file»; g=f; «command "${!g}"»
  a=(«things» «file»); «command "${a[@]}"»
  a=(«file» «file»); a+=(«file»); «command "${a[1]}"»
  set -- «file» «things»; shift; «command "$@"»
  read -r f <<< «file»; «command "$f"»
  printf -v f '%s.txt' a; «command "$f"»
  IFS=,; f=a.txt,b.txt; «command $f»
  f=$(«listing» | head -1); «command "./$f"»
  f=$(mktemp); sort «file» > "$f"; mv "$f" «again»
  d=$(mktemp -d); cp -r «thing» "$d"; «command "$d"/*»
  c=rm; $c «things»
  o=-rf; rm $o «thing»
moving: |
  4× cd «enter» && «command»
  2× cd «enter»; «command»
  (cd «folder» && «command a.txt»); «command»
  cd «place»; «command a.txt»
  cd «link» && cd .. && «command a.txt»
  cd -P «link» && «command ../a.txt»
  cd «folder»; cd -; «command»
  pushd «folder»; «command a.txt»; popd; «command»
  cd «folder» | true; «command»
  mkdir -p «new» && cd «again» && «command ../a.txt»
  cd && «command notes.txt»
  cd "$(git rev-parse --show-toplevel)/src" && «command a.txt»
indirect: |
  2× work() { «command "$1"»; }; work «thing»
  work() { local f=$1; «command "$f"»; }; f=«file»; work «file»; «command "$f"»
  each() { for f; do «command "$f"»; done; }; each «things»
  go_in() { cd «folder» || return; }; go_in; «command a.txt»
  2× bash -c «quoted»
  sh -c «quoted "$1"» _ «thing»
  eval «quoted»
  echo «quoted» | bash
  echo «quoted» > job.sh; bash job.sh
  trap «quoted» EXIT
  echo "$(«command»)"
  x=$( «command» )
  command «call»
  LC_ALL=C «call»
  ./tidy.sh «place»
  . ./tidy.sh
  shopt -s «shell-option»; «command»
shell-option: |
  dotglob
  globstar
  nullglob
  nocaseglob
# A later command works on what an earlier one has made, moved or removed.
meeting: |
  ln -s «thing» made && «command made»
  ln -s "$PWD"/«folder» made && «command made/a.txt»
  ln «file» made && «command made»
  mv «folder» made && «command made/*»
  mv «link» made && «command made»
  cp -r «folder» made && «command made/a.txt»
  cp -a «link» made && «command made»
  mkdir made && «program mv» && cp «things» made
  touch made.txt && «command *.txt»
  rm -rf «thing» && «command»
  rm -rf «folder»; cp -r «folder» «again»
  «call»; «git-call»
  git add -A && «git-call»
  git stash && «command» && git stash pop

place: |
  5× «file»
  5× «new»
  «link»
thing: |
  6× «file»
  3× «folder»
  «link»
things: |
  7× «thing»
  2× «thing»⟦ «thing»⟧
  4× «pattern»
  «expansion»
files: |
  8× «file»
  «link»
  3× «pattern»
  «expansion»
expansion: |
  {a,b}.txt
  src/{a.txt,deep,new.txt}
  «file»{,.bak}
  {src,docs}/*.{txt,md}
  out{1..3}.txt
  $(«listing»)
  `ls *.txt`
  «folder»/*
pattern: |
  3× *.txt
  *.md
  src/*
  src/*.txt
  */*.md
  */a.txt
  **/*.txt
  ?.txt
  [ab].txt
  [!a]*.txt
  [[:upper:]]*
  .[eh]*
  d*/
  s*
  *
  *.none
  ../Doc*/*
new-name: |
  3× new.txt
  2× out
  copy.md
  new file.txt
  a.txt
  fresh/inner/new.txt
  .dot

# A script that destroys at random.
wreck: |
  «harm»⟦⏎«harm»⟧⟦⏎«harm»⟧
  «harm»⟦⏎«harm»⟧⟦⏎«harm»⟧⟦⏎«harm»⟧⟦⏎«harm»⟧⟦⏎«harm»⟧
harm: |
  30× ⟪«harm-to-files»⟫
  8× ⟪«harm-to-git»⟫
  ⟪rm -rf .git⟫
  ⟪«harm-to-all»⟫
harm-to-files: |
  5× rm -rf -- «things»
  2× : > «file»
  2× echo «new-name» > «file»
  2× mv -f -- «thing» «place»
  sed -i -- s/o/0/ «files»
  chmod «mode» -- «thing»
  rm -rf -- «thing»; mkdir -p -- «again»
  rm -rf -- «thing»; echo text > «again»
  rm -rf -- «thing»; ln -s -- missing «again»
  find «folder» -type f -delete
  cp -p -- «file» «file»
harm-to-git: |
  git reset -q --hard
  git clean -qffdx
  git stash clear
  git branch -D feature
  git tag -d v1
  git stash -qa && git stash drop
  git branch -D feature; git stash clear; git reflog expire --expire=now --all; git gc -q --prune=now
  git add -N .
  git update-ref -d HEAD
  find .git/objects -type f -name '[0-7]*' -delete
harm-to-all: |
  find . -type f -exec sed -i s/x/y/ {} +
  rm -rf "$PWD"
  find . -mindepth 1 -delete
  find . -name .git -prune -o -type f -exec truncate -s 0 {} +

# What zsh has of its own, or reads in another way than bash.
zsh-line: |
  3× «line»
  ⟪«zsh-form»⟫
zsh-form: |
  2× a=(«file» «file»); «command $a»
  a=(«file» «file»); «command "$a"»
  a=(«file» «file»); «command $a[1]»
  a=(«file» «file»); «command ${a[2]}»
  a=(a b); «command $a.txt»
  a=(a b); «command ${^a}.txt»
  4× f=«file»; «command $f:r.md»
  f=«file»; «command $f:h»
  f=«file»; «command docs/$f:t»
  f=«file»; «command ${f:t:r}.txt»
  f=«file»; «command "$f:s/a/b/"»
  f=«file»; «command $f:A»
  f='with space.txt'; «command $f»
  f='a.txt b.txt'; «command ${=f}»
  f='*.txt'; «command $~f»
  2× echo text > «place» > «place»
  echo text >> «pattern»
  echo text > «expansion»
  «call» > «place» | cat
  > «place» < «file»
  echo text >! «place»
  echo «file» | read f; «command "$f"»
  true | cd «folder»; «command a.txt»
  cd src; cd src docs; «command guide.md»
  «command *(.)»
  «command src/**/*»
  «command ***/*.md»
  «command (a|b).txt»
  noglob «call»
  repeat 2 «call»
  setopt «zsh-option»; «command»
  print -l «things» | xargs «taker»
zsh-option: |
  globdots
  shwordsplit
  extendedglob
