# Privilege, disks, services, schedulers and the network.
programs:
  - command: sudo|doas|pkexec|run0
    class: unknown
    options: -[EHnSkis] -[ugCphDRTU]= --user= --preserve-env
    operands: assign... run
  - {command: su|runuser, class: unknown, options: -l -m -u= -s= -c|--command=shell, operands: text...}
  - {command: unshare|nsenter|systemd-run, class: unknown, does: any-option, options: --unit= -t= -p=, operands: run}
  - command: systemctl status|show|cat|is-*|list-*
    options: --user --no-pager -a|--all -l -n= -t|--type= --state= -p=
    operands: text...
  - {command: journalctl, options: '-[xefbrk] -[unpo]= --user --no-pager --since= --until= --unit='}
  - {command: launchctl list|print, operands: text...}
  - {command: crontab, options: -l}
  - {command: alias|hash|mount, options: -r}
  - {command: shopt, class: unknown, does: any-option, operands: text...}
  - {command: kill|pkill, class: unknown, does: any-option, operands: text...}
  - command: apt|apt-cache|brew|dnf list|search|show|info|policy|outdated|deps
    options: --installed --versions
    operands: text...
  - {command: brew, options: --prefix}
  - {command: apt|apt-get|brew|dnf|yum|apk install|add|update, class: unknown, does: any-option, operands: package...}
  - {command: dpkg, options: '-[lLsS]= --list'}
  - {command: pkg-config, does: any-option, operands: text...}

  - command: curl
    options: >-
      -[sSfLvIikgGN46#] --silent --show-error --fail --fail-with-body --location --verbose --head --include --insecure
      --compressed --get --no-progress-meter --progress-bar --create-dirs --http1.1 --http2 --tlsv1.2 --proto= --retry*=
      -m|--max-time= --connect-timeout= -w|--write-out=header -X|--request= --url=url -o|--output=write -O|--remote-name
      -D|--dump-header=write -c|--cookie-jar=write -H|--header=header -u|--user=header -b|--cookie=header
      -A|--user-agent=header -e|--referer=header --oauth2-bearer=header -F|--form=form -T|--upload-file=upload
      -d|--data|--data-raw|--data-binary|--data-ascii|--data-urlencode|--json|--form-string|--url-query=data
    operands: url...
    does: network downloads
    handler: fetch
  - command: wget
    options: >-
      -[qcS] -nv --quiet --spider -T|--timeout= -t|--tries= -O|--output-document=write -P|--directory-prefix=dir
      --header=header --post-data|--body-data=data --post-file|--body-file=upload
    operands: url...
    does: network downloads
    handler: fetch
  - {command: http|https|xh|aria2c, class: unknown, does: any-option network downloads uploads, operands: url form...}
  - command: nc|ncat|netcat|telnet
    class: unknown
    options: -[zvnuN] -[wq]=
    operands: url text...
    does: network uploads downloads
  - {command: dig|nslookup|host|ping|traceroute|whois, options: '-[cWt]=', operands: url text..., does: network}
  - command: openssl
    class: unknown
    does: any-option words
    options: -in=read -out=write -keyout=write
    operands: text...
  - {command: openssl s_client, class: unknown, does: any-option words network uploads downloads, options: -connect=url}
  - command: ssh
    class: unknown
    options: -[tTvqnAC46NfX] -[ipolJLDRFbcEw]=
    operands: url line
    does: network uploads downloads remote
  - {command: scp, options: '-[rpqvC] -[Pi]=', handler: sync}
  - command: rsync
    options: >-
      -[avzrhPqlptgoucim] -n|--dry-run -R|--relative --archive --verbose --progress --exclude= --include= --delete*
      --ignore-existing --stats --info=
    handler: sync
