# Programs that start another, beyond those of core.yaml. None is routine, but what each starts is
# followed.
programs:
  - {command: sshpass, class: unknown, options: '-[pfdP]= -[ev]', operands: run}
  - {command: wsl, class: unknown, options: -d|--distribution= -u|--user= --cd= -e|--exec, operands: run, does: remote}
  - command: proxychains|proxychains4|torsocks|tsocks|firejail|eatmydata|fakeroot|winpty|xcrun|setpriv|numactl|retry|entr
    class: unknown
    options: -f= -[qcrd]
    operands: run
  - {command: gosu|su-exec|faketime|setarch, class: unknown, operands: text run}
  - {command: watchexec, class: unknown, options: '-e|--exts= -w|--watch= -[rc]', operands: line}
  - {command: nodemon, class: unknown, options: -x|--exec=shell -w|--watch= -e=, operands: script}
  - {command: screen, class: unknown, options: '-[dm] -S=', operands: run}
  - {command: doppler|op|dotenvx|infisical|devbox|volta|railway|flox run, class: unknown,
     options: '-[cpf]= --env-file=', operands: run}
  - {command: asdf|fnm|rbenv|pyenv exec, class: unknown, operands: run}
  - {command: aws-vault|chamber exec, class: unknown, operands: text run}
  - {command: nix-shell, class: unknown, options: -p|--packages --pure --run|--command=shell, operands: text...}
  - {command: nix develop|shell, class: unknown, options: -c|--command=run --impure, operands: text...}

lists:
  # Homebrew installs these with a g in front.
  gnu_programs: >-
    rm rmdir mv cp ln dd shred truncate chmod chown chgrp install unlink tee xargs sort head tail cat ls mkdir touch env
    readlink realpath stat date du wc cut tr uniq grep
  cross_toolchains: >-
    *-none-*-g[c+][c+] *-elf-g[c+][c+] *-linux-*-g[c+][c+] *-none-*-objdump *-elf-objdump *-none-*-nm *-elf-nm
    *-none-*-size *-elf-size *-none-*-readelf *-elf-readelf *-none-*-addr2line *-elf-addr2line avr-g[c+][c+]
    avr-size avr-objdump
  git_commands: reset clean checkout restore switch stash branch push rm worktree
