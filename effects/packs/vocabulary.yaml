# The words that packs may use; docs/packs.md explains each. Every group becomes a C++ enum, so a
# word that is misspelt in a pack or in the code fails the build.
words:
  Role: >-
    none text task target list named read glob write report append edit create mkdir fill delete chmod
    dir config url data form upload header run shell line code script sed awk jq sql sql-file
    revision remote-name assign package
  Trait: >-
    words ordered any-option searches builds commits edits switches network uploads downloads
    interpreter database remote secret shallow workspaces many-tasks packages fetches
    standalone overwrites
  Output: text nothing input lines paths names word top
  Handler: >-
    none shell find xargs parallel copy move link sync tar compress dd fetch mktemp lsof path-part guard
    git scripts make just mise
