# Completion of winnow for bash. It takes the commands, options and choices from --help as it runs.
# shellcheck shell=bash

# Prints the words that may follow those given, the first of which is the program. It prints nothing
# where a name of a file is the best guess, and bash then offers those.
_winnow_candidates() {
  local program=${1/#\~\//$HOME/} command=${2-} previous=${*: -2:1} current=${*: -1} help
  if (($# == 2)); then
    help=$("$program" --help 2>/dev/null)
  else
    help=$("$program" "$command" --help 2>/dev/null)
  fi

  if [[ $current == -* ]]; then
    sed -En '/^Options:/,/^$/s/^  (-.,)?(--[a-z-]+).*/\2/p' <<<"$help"
  elif (($# == 2)); then
    sed -En '/^Subcommands:/,/^$/s/^  ([a-z-]+) .*/\1/p' <<<"$help"
  elif [[ $previous =~ ^--[a-z-]+$ ]]; then
    # Choices are written as {one,two} or as one|two.
    sed -En -e "s/^  $previous [A-Z:]*\{([a-z,]+)\}.*/\1/p" \
      -e "s/^  $previous ([a-z]+(\|[a-z]+)+)( .*)?$/\1/p" <<<"$help" | tr ',|' '  '
  fi
}

_winnow() {
  local candidates
  candidates=$(_winnow_candidates "${COMP_WORDS[@]:0:COMP_CWORD+1}")
  mapfile -t COMPREPLY < <(compgen -W "$candidates" -- "${COMP_WORDS[COMP_CWORD]}")
}

complete -o default -F _winnow winnow
