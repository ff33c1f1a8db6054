# shellcheck shell=bash
# The program lists the candidates. Where it has none, bash offers files.
_jev_autopilot() {
  local candidate
  COMPREPLY=()
  while IFS= read -r candidate; do
    COMPREPLY+=("${candidate%%$'\t'*}")
  done < <("${1/#\~/$HOME}" --complete "${COMP_WORDS[@]:1:COMP_CWORD-1}" "$2" 2>/dev/null)
}
complete -o default -F _jev_autopilot jev-autopilot
