# Reads the lines such as `// waves: 64` at the head of a test program.
# shellcheck shell=bash

# directive FILE NAME: the words after `// NAME:`
directive() { sed -n "s|^// $2: ||p" "$1" | tr '\n' ' '; }

# chips_of FILE: a line for each chip to build it for, or an empty one if it has no device code
chips_of() {
    local chips waves
    read -ra chips <<< "$(directive "$1" chips)"
    waves=$(directive "$1" waves)
    if ((${#chips[@]} == 0)) && [[ $1 == *.hip ]]; then
        [[ ${waves:-32} != *32* ]] || chips+=(gfx1030)
        [[ ${waves:-64} != *64* ]] || chips+=(gfx90a)
    fi
    printf '%s\n' "${chips[@]}"
}
