# Core utilities and text tools. `any-option` is for programs with no option that writes or runs.
programs:
  - {command: cat, does: any-option, operands: read..., prints: input}
  - command: head|tail
    does: any-option
    options: -n|--lines= -c|--bytes= -[0-9]* -[fFq]
    operands: read...
    prints: lines
  - command: >-
      nl|tac|rev|fold|fmt|expand|unexpand|column|paste|join|comm|cmp|od|hexdump|strings|zcat|bzcat|xzcat|pr|tsort
    does: any-option
    operands: read...
  - command: cksum|md5|md5sum|shasum|sha1sum|sha256sum|sha512sum|b2sum|size|readelf|otool
    does: any-option
    operands: read...
  - {command: wc, options: '-[lwcmL] --lines --words --bytes --chars', operands: list..., prints: word}
  - {command: cut, does: any-option, options: -d= -f= -c= -b=, operands: read...}
  - {command: seq, options: -w, operands: text..., prints: 'word -f:text'}
  - {command: bc, does: any-option, operands: read...}
  - {command: tr|expr|factor|cal|yes|tput|clear|sync|numfmt, does: any-option, operands: text...}
  - {command: sleep|wait|disown|dirs|ulimit|umask|times, does: any-option, operands: text..., prints: nothing}
  - {command: echo|printf|true|false|test|pwd, does: any-option, operands: text...}
  - {command: whoami|id|groups|uname|nproc|uuidgen|logname|tty, does: any-option, operands: text..., prints: word}
  - {command: jobs, options: '-[lnprs] -x=run', operands: text..., prints: nothing}
  - {command: which, does: any-option, operands: text..., handler: path-part}
  - {command: nvidia-smi, options: -L -q --query-gpu= --format=}
  - command: whereis|type|whatis|apropos|getconf|locale|uptime|free|vm_stat
    does: any-option
    operands: text...
  - command: lscpu|lsblk|sw_vers|lsb_release|w|who|pgrep|pidof|netstat
    does: any-option
    operands: text...
  - {command: lsof, does: any-option, operands: text..., handler: lsof}
  - {command: ss, options: '-[tulnpaxs46]'}
  - {command: ps, options: '-[aAefuxwlH] -p= -o= -U= --sort= --forest --no-headers', operands: text}
  - {command: hostname, options: '-[sfiI]', prints: word}
  - command: date
    options: -[uRjn] -I? -d|--date= -r= -v= --utc --iso-8601 --rfc-3339= -f|--file=read
    operands: text...
    prints: word
  - {command: ls, does: any-option, options: '-[1aAtrSF]', operands: list..., prints: names}
  - {command: du|df|stat, does: any-option, options: -c= -f= -d= --files0-from=read, operands: list...}
  - {command: file, options: '-[bLiIz] --brief --mime --mime-type', operands: list...}
  - command: tree
    options: >-
      -[adfiphsugDFCnJ] -L= -I= -P= --dirsfirst --noreport --prune --gitignore --du --charset= --filelimit= -o=write
    operands: list...
  - {command: basename|dirname|realpath|readlink, does: any-option, operands: list..., handler: path-part}
  - {command: less|more, options: '-[RSNFXr]', operands: read...}
  - command: bat
    options: -[pn] --plain --style= -r|--line-range= -l|--language= --paging= --color=
    operands: read...
  - {command: man, operands: named...}
  - {command: objdump|nm, options: '-[dDhtTrRsxpSClgu] -M= -j=', operands: read...}
  - {command: cloc|tokei|scc, operands: list...}
  - command: diff
    options: >-
      -[uqrNwbBiyaspc] -U= -C= -W= -x|--exclude= -I= --brief --color --side-by-side --unified --recursive --label=
      --suppress-common-lines --strip-trailing-cr --ignore-all-space --ignore-space-change --ignore-blank-lines
    operands: read...
  - {command: base64|base32, options: -d|-D|--decode -w|--wrap= -i=read -o=write, operands: read}
  - {command: xxd, options: '-[pribu] -[lscg]=', operands: read write}
  - {command: iconv, options: -f= -t= -c -o=write, operands: read...}
  - {command: uniq, options: '-[dui] -c -[fsw]=', operands: read write, prints: 'lines -c:text'}
  - command: sort
    options: -[bdfghMnRruVsczm] --reverse --unique --numeric-sort --version-sort -k|--key= -t= -o|--output=write
    operands: read...
    prints: lines
  - {command: shuf, options: -n= -i= -o=write, operands: read}
  - command: grep|egrep|fgrep
    options: >-
      -[EFGPiyvwxsqbHhnaIUzZrRoT] -c|--count -l|--files-with-matches -L|--files-without-match -[0-9]* -[ABCmdD]=
      -e|--regexp= -f|--file=read --include=glob --exclude= --exclude-dir= --exclude-from=read --color --colour
      --line-buffered --recursive --ignore-case --line-number --invert-match --only-matching --quiet --null
      --extended-regexp --fixed-strings --perl-regexp --word-regexp --no-filename --with-filename --text
      --no-messages --binary-files= --max-count= --context= --after-context= --before-context=
    operands: text read...
    instead: -e -f
    does: searches
    prints: lines -o:text -n:text -H:text -l:paths -L:paths -c:word
  - {command: zgrep, options: '-[EFPivwxsqHhnoacl] -[ABCme]=', operands: read...}
  - {command: ag, options: '-[irswlcnvQ] -[ABCG]=', operands: text read..., does: searches}
  - command: rg
    options: >-
      -[FPUisSvwxqbHInNaLop0u.] -c|--count -l|--files-with-matches --files-without-match --files -[ABCmMjdrTE]=
      -e|--regexp= -f|--file=read -g|--glob|--iglob=glob -t|--type= --type-not= --type-add= --type-list --hidden --no-*
      --color= --colors= --heading --line-number --column --json --vimgrep --stats --ignore-case --smart-case
      --fixed-strings --word-regexp --only-matching --invert-match --multiline --multiline-dotall --pcre2 --follow
      --count-matches --sort= --max-count= --max-depth= --max-columns= --max-filesize= --context= --after-context=
      --before-context= --replace= --trim --null --quiet --with-filename --case-sensitive --text
    operands: text read...
    instead: -e -f --files --type-list
    does: searches
    prints: -l:paths --files:paths
  - command: fd|fdfind
    options: -[HIisgFapu0] -e|--extension= -t|--type= -d|--max-depth= -E|--exclude= --hidden --no-ignore --glob --color=
    operands: text list...
    prints: paths
  - {command: find|gfind, handler: find}
  - command: xargs
    options: >-
      -0|--null -r|--no-run-if-empty -[tpx] -I= -J= -i|--replace? -n|--max-args= -L= -P|--max-procs= -s= -d|--delimiter=
      -a|--arg-file=read
    operands: run
    handler: xargs
  - command: sed|gsed
    options: -[Erusz] -n|--quiet|--silent --regexp-extended --posix -e|--expression=sed -i|--in-place?
    operands: sed read...
    does: shallow
    instead: -e
    edits: -i
  - {command: awk|gawk|mawk|nawk, options: -F= -v=, operands: awk read...}
  - command: jq|gojq
    options: >-
      -[rcsnejaSCMR] --raw-output --compact-output --slurp --null-input --raw-input --exit-status --sort-keys --tab
      --stream --seq --indent= --arg=text,text --argjson=text,text --slurpfile=text,read --rawfile=text,read
    operands: jq read...
  - {command: yq, options: '-[rePCMnjy] -o= -I= -p= -i|--inplace', operands: jq read..., edits: -i, does: shallow}
  - {command: yq e|eval, operands: jq read..., edits: -i, does: shallow}
  - {command: xmllint, options: --noout --format --xpath=, operands: read...}
  - {command: shellcheck, options: '-[xa] -[efsS]= --severity= --shell= --format= --exclude=', operands: read...}
  - {command: shfmt, options: -d -l -w -s -ci -bn -sr -i=, does: words, operands: read..., edits: -w}
  - command: yamllint|actionlint|hadolint|markdownlint|markdownlint-cli2|codespell|typos
    options: -s -f= -c=config --fix
    operands: read...
    edits: --fix

  - {command: tee, options: -a|--append -i, operands: write..., prints: input}
  # Its -a is not taken to append, because through a link it empties the file all the same.
  - {command: sponge, options: -a, operands: write}
  - command: touch
    options: -[am] -c|--no-create -d|--date= -r|--reference= -t=
    operands: create...
    prints: nothing
  - {command: mkdir, options: -p|--parents -v|--verbose -m|--mode=, operands: mkdir..., prints: nothing}
  - {command: mktemp, options: -d|--directory -q -u -t -p= --tmpdir --suffix=, operands: text, handler: mktemp}
  - command: rm|grm
    options: -r|-R|--recursive -f|--force -v|--verbose -d|--dir -[iI] --one-file-system --preserve-root
    operands: delete...
    does: shallow
    prints: nothing
  - {command: rmdir|unlink, options: -v, operands: delete..., does: shallow}
  - {command: shred, options: '-[fuzv] -n=', operands: delete..., does: overwrites}
  - {command: srm|trash|trash-put|rimraf|del-cli, options: '-[fuzvr] -n=', operands: delete...}
  - {command: truncate, options: -s|--size= -c, operands: write...}
  - command: chmod
    options: -R|--recursive -[fvc] --verbose --changes -[rwx] --reference=list
    operands: text chmod...
    instead: --reference -r -w -x
    does: shallow
  - command: chown|chgrp|chattr|setfacl|xattr
    class: unknown
    options: -R|--recursive -[fvh] --reference=list
    operands: text chmod...
    instead: --reference
    does: shallow
  - command: cp|gcp
    options: >-
      -[rRafivpuLPHd] --recursive --archive --force --verbose --preserve --parents -n|--no-clobber
      -t|--target-directory= -T|--no-target-directory
    handler: copy
  - {command: install, options: '-[Dpvc] -d -m= -t|--target-directory=', handler: copy}
  - command: mv|gmv
    options: -[fivnu] --force --verbose -t|--target-directory= -T|--no-target-directory
    handler: move
  - command: ln
    options: -s|--symbolic -r|--relative -f|--force -v|--verbose -n|-h|-T|--no-target-directory -t|--target-directory=
    handler: link
  - {command: dd, handler: dd}
  - command: tar|bsdtar|gtar
    options: >-
      -c|--create -x|--extract -t|--list -r|--append -u|--update -O|--to-stdout -P|--absolute-names -[zjJavpk] --gzip
      --zstd -f|--file= -C|--directory= --exclude= --strip-components=
    handler: tar
  - {command: unzip, options: '-[ltpvZqon] -d= -P=', handler: tar}
  - {command: zip, options: '-[rqj0-9] -x= -P|--password=', operands: list read..., handler: compress}
  - command: gzip|gunzip|bzip2|bunzip2|xz|unxz|zstd
    options: -c|--stdout -d|--decompress -k|--keep -l|--list -t|--test -q|--quiet -v|--verbose -[0-9] --fast --best
    operands: read...
    handler: compress
  - {command: split|csplit|patch, class: unknown, does: any-option edits, operands: read...}
  - {command: pbcopy|xclip|xsel|open|xdg-open|code, class: unknown, does: any-option, operands: read...}

  # Programs that start another.
  - command: sh|bash|zsh|dash|ash|ksh|mksh
    options: -[ceuxvlnsE] -o= --login --norc --noprofile --posix
    operands: script
    handler: shell
  - {command: env, options: -i -u|--unset= -C|--chdir=dir -S|--split-string=line, operands: assign... run, does: secret}
  - {command: printenv, does: any-option secret, operands: text...}
  - {command: printenv PATH|HOME|SHELL|USER|PWD|LANG|CI|NODE_ENV|GOPATH|VIRTUAL_ENV|JAVA_HOME}
  - {command: openssl version}
  - {command: pyenv|rbenv|nvm version|versions}
  # These print settings for `eval`, which are left to Jev.
  - {command: pyenv|rbenv|nodenv|jenv init, class: unknown, options: --path, operands: text..., prints: nothing}
  - {command: conda|mamba shell.bash|shell.zsh hook, class: unknown, prints: nothing}
  - {command: fnm env, class: unknown, options: --use-on-cd --shell=, prints: nothing}
  - {command: brew shellenv, class: unknown, prints: nothing}
  - {command: mise activate, class: unknown, options: --shims, operands: text, prints: nothing}
  - {command: time|gtime, options: '-[pvl] -f= -o=write', operands: run}
  - command: timeout|gtimeout
    options: -k|--kill-after= -s|--signal= --foreground --preserve-status -v
    operands: text run
  - {command: nice|ionice, options: '-n= -c= -[0-9]*', operands: run}
  - {command: arch, options: -arm64 -arm64e -x86_64 -i386 -arch=, does: words, operands: run, prints: word}
  - {command: stdbuf, options: '-[ioe]=', operands: run}
  - {command: busybox|toybox|unbuffer|chronic|caffeinate|xvfb-run|rtk, options: -a -i, operands: run}
  - {command: rtk test|err|proxy|summary, operands: line}
  - {command: nohup|setsid, class: unknown, options: -f, operands: run}
  - {command: watch, options: -n|--interval= -d -t -x, operands: line}
  - {command: flock, options: '-[nsx] -w= -c=shell', operands: create run}
  - {command: taskset|chrt|chroot, class: unknown, options: -c -f, operands: text run}
  - command: strace|ltrace|valgrind|gdb|perf
    class: unknown
    options: -[fcq] -o=write -e= -p= -s= --args
    operands: run
  - {command: hyperfine, options: -N -i -w|--warmup= -r|--runs= -p|--prepare=shell, operands: shell...}
  - {command: parallel|sem, class: unknown, options: -j|--jobs= -n= -N= -k -0 -X --bar --will-cite, operands: line,
     handler: parallel}
  - {command: script, class: unknown, options: '-[qe] -c=shell', operands: append run}
  - {command: tmux, class: unknown}
  - {command: tmux ls|list-*|capture-pane|has-session, options: '-[tSF]= -[pa]'}
  - command: tmux new|new-session|new-window|split-window|run-shell
    class: unknown
    options: -[dAhv] -[sntcxy]=
    operands: line
  - {command: tmux send-keys|send, class: unknown, options: -t= -l, operands: shell text...}
  - {command: direnv exec, class: unknown, operands: list run}
