#compdef jev-autopilot
# The program lists the candidates. Where it has none, zsh offers files.
_jev-autopilot() {
  local -a candidates
  candidates=(${(f)"$(${~words[1]} --complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  candidates=(${candidates/$'\t'/:})
  _describe jev-autopilot candidates || _files
}
if [[ $funcstack[1] == _jev-autopilot ]]; then
  _jev-autopilot "$@"
else
  compdef _jev-autopilot jev-autopilot
fi
