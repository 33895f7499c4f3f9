# The tests that cannot work under qemu-user.
# shellcheck shell=bash

# why_not_emulated AREA/FILE: prints the reason, or fails if there is none
why_not_emulated() {
    local reason
    case $1 in
    base/bundle_fuzz.c) reason='a sanitizer needs more addresses than qemu can keep track of' ;;
    *) return 1 ;;
    esac
    echo "skipped: $reason"
}
