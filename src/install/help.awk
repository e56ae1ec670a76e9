# Reads the program's help from the first input, for a script that then fills in the second, a template.
#   version
#   command[c], usage[c], summary[c]        c from 1 to commands
#   flags[o], value[o], help[o], takers[o]  o from 1 to options: "-o, --output", "PATH", its line, "train, run"

FNR == 1 && NR == 1 { version = $2 }

FNR == NR && /^  parzen / {
    split($0, cell, /  +/)
    command[++commands] = $2
    usage[commands] = substr(cell[2], length("parzen " $2 " ") + 1)
    summary[commands] = cell[3]
}

FNR == NR && /^Usage: / { current = $3 }

FNR == NR && /^  -/ {
    split($0, cell, /  +/)
    key = cell[2] SUBSEP cell[3]
    if (key in number) {
        takers[number[key]] = takers[number[key]] ", " current
    } else {
        number[key] = ++options
        match(cell[2], /--[^ ]+/)
        flags[options] = substr(cell[2], 1, RSTART + RLENGTH - 1)
        value[options] = substr(cell[2], RSTART + RLENGTH + 1)
        help[options] = cell[3]
        takers[options] = current
    }
}

FNR == NR { next }

END {
    if (!commands || !options) {
        print "the program's help lists no commands or no options" >"/dev/stderr"
        exit 1
    }
}
