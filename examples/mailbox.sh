#!/bin/sh
# A mailbox with one message, behind a password. It answers each line with one line.
# An empty line starts a new session. Two wrong passwords in a row lock it.

state=start failures=0 message=kept
while read -r command; do
    answer=error
    case "$state:$command" in
    *:) state=start failures=0 message=kept answer=ready ;;
    locked:*) answer=locked ;;
    start:user | named:user) state=named answer=ok ;;
    named:password) state=open failures=0 answer=ok ;;
    named:guess)
        failures=$((failures + 1)) state=start answer=denied
        if [ "$failures" -eq 2 ]; then state=locked; fi
        ;;
    open:read) if [ "$message" = kept ]; then answer=text; fi ;;
    open:delete) message=deleted answer=ok ;;
    open:undo) message=kept answer=ok ;;
    esac
    echo "$answer"
done
