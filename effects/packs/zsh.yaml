lists:
  # Setting one of these changes what zsh runs, or how it reads later commands.
  zsh_variables: >-
    argv fpath FPATH module_path MODULE_PATH NULLCMD READNULLCMD ZDOTDIR commands functions aliases galiases saliases
    options nameddirs dirstack *_functions
