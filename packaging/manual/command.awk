# Turns the --help of one command, as CLI11 lays it out, into a subsection of the man page.

function escaped(text) {
  gsub(/\\/, "\\e", text)
  gsub(/-/, "\\-", text)
  gsub(/'/, "\\(aq", text)
  sub(/^\./, "\\\\\\&.", text)
  return text
}

# Parts are set off by empty lines: the summary, lists of arguments, and any text that follows.
function end_part() {
  if (part == "text") print ".EE"
  part = ""
}

BEGIN { print ".SS " command; part = "summary" }
/^$/ { end_part(); next }

/^Usage: / { print ".PP\n.B " escaped(substr($0, length("Usage: ") + 1)); next }
part == "summary" { print escaped($0); next }

/^(Positionals|Options):$/ { part = "list"; next }
part == "list" && /^  -h,--help/ { next }
part == "list" && /^   / { sub(/^ +/, ""); print escaped($0); next }
part == "list" {
  sub(/^ +/, "")
  # Descriptions start in one column, unless the argument reaches it and so has a line to itself.
  is_alone = substr($0, 28, 1) != " "
  argument = is_alone ? $0 : substr($0, 1, 28)
  sub(/ +$/, "", argument)
  # What CLI11 adds about types and presence is noise here.
  if (argument !~ /^-/) sub(/ .*/, "", argument)
  gsub(/TEXT:| REQUIRED$/, "", argument)
  print ".TP\n.B " escaped(argument)
  if (!is_alone && length($0) > 28) print escaped(substr($0, 29))
  next
}

part == "" { print ".PP\n.EX"; part = "text" }
{ print escaped($0) }

END { end_part() }
