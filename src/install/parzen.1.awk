function escaped(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    return text
}

function entry(term, argument, text) {
    printf ".TP\n\\fB%s\\fR%s\n", escaped(term), argument == "" ? "" : " \\fI" escaped(argument) "\\fR"
    printf "\\&%s.\n", escaped(toupper(substr(text, 1, 1)) substr(text, 2))
}

$0 == "@COMMANDS@" {
    for (c = 1; c <= commands; c++)
        entry("parzen " command[c], usage[c], summary[c])
    next
}

# Each option stands once, under the list of the commands that take it.
$0 == "@OPTIONS@" {
    for (first = 1; first <= options; first++) {
        if (shown[takers[first]]++)
            continue
        print ".SS For " (split(takers[first], cell, ", ") == commands ? "every command" : takers[first])
        for (o = first; o <= options; o++)
            if (takers[o] == takers[first])
                entry(flags[o], value[o], help[o])
    }
    next
}

{
    sub(/@VERSION@/, version)
    print
}
