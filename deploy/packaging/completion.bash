# shellcheck shell=bash
# Completes `throng` from its own --help, so that the two cannot differ.

_throng() {
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} command=() help choices
  [ "$COMP_CWORD" -lt 2 ] || command=("${COMP_WORDS[1]}")
  [ "$COMP_CWORD" -lt 3 ] || [ "${COMP_WORDS[1]}" != serve ] || command+=("${COMP_WORDS[2]}")
  help=$("${1/#\~/$HOME}" "${command[@]}" --help 2>/dev/null)

  if [[ $word == -* ]]; then
    choices=$(sed -n 's/^  \(-.,\)\?\(--[a-z-]*\).*/\2/p' <<<"$help")
  elif [[ $before == --* ]]; then
    choices=$(sed -n "s/^  ${before//[^a-z-]/} \([a-z]*|[a-z|]*\).*/\1/p" <<<"$help" | tr '|' ' ')
  else
    choices=$(sed -n '/^Subcommands:/,$s/^  \([a-z]\+\).*/\1/p' <<<"$help")
  fi
  # With none, the shell offers files.
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _throng throng
