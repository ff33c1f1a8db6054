# Nix. An evaluation can read files only with --impure, which policy/rules/nix.yaml looks at.
programs:
  - command: nix
    options: >-
      -L|--print-build-logs -v --show-trace --json --raw --impure --offline --no-warn-dirty --quiet --refresh
      --no-write-lock-file --no-update-lock-file --extra-experimental-features= --log-format=
  - {command: nix eval, options: --apply= --expr= -f|--file=config --read-only, operands: text..., does: builds}
  - {command: nix build, options: --no-link --dry-run --print-out-paths --keep-going -j= --system=, operands: text...,
     does: builds}
  - {command: nix fmt, options: --check --fail-on-change --ci --clear-cache --no-cache, operands: edit..., does: builds}
  - {command: nix flake check|show|metadata|info, options: --no-build --all-systems --keep-going --legacy --system=,
     operands: text, does: builds}
  - {command: nix search|log|path-info|why-depends|hash|show-config|doctor, options: '-[rSsh] --all --precise',
     operands: text...}
  - {command: nix config|derivation|profile|registry|store show|list|ls|history|diff-closures, operands: text...}
  - {command: nix flake lock|update, class: unknown, options: --update-input=, operands: text..., does: edits}
  - {command: nix run, class: unknown, operands: text..., does: edits}
  - {command: nix-instantiate --parse, operands: read...}
  - {command: nix-instantiate --eval, options: --strict --json -A=, operands: config..., does: builds}
  - {command: nix-store, options: -q|--query -R|--requisites --references --referrers --roots --tree --deriver,
     operands: list...}
  - {command: nixfmt|alejandra|nixpkgs-fmt, options: -c|--check -q|--quiet, operands: edit..., does: builds}
  - {command: statix check, operands: read...}
  - {command: deadnix, options: -f|--fail -l -_ -e|--edit, operands: read..., edits: -e}
  - {command: home-manager generations|packages|news}
  - {command: home-manager|darwin-rebuild|nixos-rebuild build|dry-build, options: --flake= --show-trace --impure -L,
     does: builds}
