$0 == "@COMMANDS@" {
    for (c = 1; c <= commands; c++) {
        words = ""
        for (o = 1; o <= options; o++)
            if (index(", " takers[o] ",", ", " command[c] ","))
                words = words " " substr(flags[o], index(flags[o], "--"))
        printf "    %s) words='%s' ;;\n", command[c], substr(words, 2)
        names = names command[c] " "
    }
    printf "    *) words='%s--help --version' ;;\n", names
    next
}

# In a placeholder such as "COL|none", the words in small letters can be typed as they are.
$0 == "@VALUES@" {
    for (o = 1; o <= options; o++) {
        if (value[o] == "" || shown[flags[o]]++)
            continue
        pattern = flags[o]
        sub(/, /, " | ", pattern)
        words = ""
        count = split(value[o], cell, "|")
        for (w = 1; w <= count; w++)
            if (cell[w] ~ /^[a-z][-a-z0-9]*$/)
                words = words " " cell[w]
        action = value[o] ~ /FILE|PATH/ ? "paths=default" : value[o] ~ /DIR/ ? "paths=dirnames" : ""
        printf "    %s) %s ;;\n", pattern, action != "" ? action : "words='" substr(words, 2) "'"
    }
    next
}

{ print }
