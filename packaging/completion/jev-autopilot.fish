# The program lists the candidates, and fish adds files.
function __jev_autopilot
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    jev-autopilot --complete $words[2..] "$typed" 2>/dev/null
end
complete -c jev-autopilot -a '(__jev_autopilot)'
