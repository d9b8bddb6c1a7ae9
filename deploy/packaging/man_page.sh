#!/usr/bin/env bash
# Prints the man page of that `throng`. Its commands and options come from their own --help.
set -euo pipefail
throng=$1

describe() {
  local help subcommand
  # A headless build lacks these two.
  [[ ! $* =~ ^(view|studio)$ ]] || [ -e "$throng-$1" ] || return 0
  help=$("$throng" "$@" --help)
  [ $# = 0 ] || awk -v name="$*" '
    function text(words) { gsub(/\\/, "\\e", words); gsub(/-/, "\\-", words); return "\\&" words }
    NR == 1 { print ".SS throng " name; print text($0) "."; next }
    /^Subcommands:/ { exit }
    { gsub(/ (Excludes|Needs):( (--[a-z-]+|INPUT))+/, "") }
    /^  -h,--help/ || /^(Positionals|Options):/ || !NF { next }
    /^Usage: / { sub(/^Usage: [^[]*/, ""); print ".PP\n.B throng " name; print text($0); next }
    /^   / { sub(/^ +/, ""); print text($0); next }
    {
      sub(/^  /, "")
      # After a long option there is only one blank.
      gap = match($0, /  +/) || match($0, / [A-Z][a-z]/) ? RSTART : length($0) + 1
      term = substr($0, 1, gap - 1)
      words = substr($0, gap)
      gsub(/ (TEXT|REQUIRED|INT:INT)/, "", term)
      sub(/^ +/, "", words)
      print ".TP\n.B " text(term)
      if (words != "") print text(words)
    }' <<<"$help"
  sed -n '/^Subcommands:/,$s/^  \([a-z]\+\).*/\1/p' <<<"$help" | while read -r subcommand; do
    describe "$@" "$subcommand"
  done
}

while IFS= read -r line; do
  if [ "$line" = @COMMANDS@ ]; then describe; else printf '%s\n' "${line/@VERSION@/$("$throng" --version)}"; fi
done <"$(dirname "$0")/throng.1.in"
