rules:
  - id: nix.reaches-out
    class: unknown
    reason: This expression may read the environment or a file, or builds what someone else wrote.
    command: [nix eval|build]
    arguments: ["*getEnv*", "*readFile*", "*readDir*", "*fetch*", "*builtins.exec*",
                "*builtins.[$\"]*", "*import [~/]*", "*://*", "*~/*"]
    match: ["nix eval --impure --expr 'builtins.getEnv \"TOKEN\"'"]
    not_match: ["nix eval .#packages --apply builtins.attrNames"]
