#!/bin/sh
# A scripted engine for the match tests: mock-engine.sh PROTOCOL ACTION...
#
# Each move request takes the next action: a move to answer with, or a misdeed named below. Actions that
# end in + are done on the way to the next one. $MOCK_LOG, if set, gets every line received.
protocol=$1
shift

answer() {
    case $protocol in
        gomocup) printf 'MESSAGE depth 1 ev -M4\r%s\r' "$1" ;;
        gtp) printf '= %s\r\n\r\n' "$1" ;;
        nboard) printf 'status thinking\n=== %s 1.50 0.1\n' "$1" ;;
    esac
}

if [ "${1-}" = stillborn ]; then exit 4; fi
echo "A banner, which no protocol allows"
while read -r line; do
    if [ -n "${MOCK_LOG-}" ]; then echo "$line" >>"$MOCK_LOG"; fi
    case $protocol:$line in
        *:END | *:quit) exit 0 ;;
        gomocup:ABOUT) echo 'name="mock"'; continue ;;
        gomocup:START*) echo "OK - ready"; continue ;;
        gomocup:PLAY*) echo "${line#PLAY }"; continue ;;
        nboard:ping*) echo "pong ${line#ping }"; continue ;;
        gtp:list_commands) printf '= play\ngenmove\ntime_settings\ntime_left\n\n'; continue ;;
        gtp:play*pass) printf '? syntax error\n\n'; continue ;;
        gomocup:BEGIN | gomocup:TURN* | gomocup:DONE | gtp:genmove* | nboard:go) ;;
        gtp:*) printf '=\n\n'; continue ;;
        *) continue ;;
    esac
    while [ $# -gt 0 ]; do
        action=$1
        shift
        case $action in
            slow+) sleep 0.4; continue ;;
            noisy+) yes "a complaint" | head -n 200000 >&2; continue ;;
            fork+) sleep 600 & echo "$$ $!" >>"$MOCK_PIDS"; continue ;;
            crash) echo "out of cheese" >&2; exit 3 ;;
            hang) trap '' INT TERM HUP; sleep 600 ;;
            flood) exec yes "MESSAGE still thinking" ;;
            endless-line) head -c 100000 /dev/zero; echo ;;
            refuse) if [ "$protocol" = gtp ]; then printf '? no\n\n'; else echo "ERROR no"; fi ;;
            deaf:*) answer "${action#deaf:}"; read -r line ;;
            twice:*) answer "${action#twice:}"; answer "${action#twice:}" ;;
            suggest:*) echo "SUGGEST ${action#suggest:}" ;;
            *) answer "$action" ;;
        esac
        break
    done
done
