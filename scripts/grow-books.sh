#!/bin/sh
# Grows a built-in book from nothing: grow-books.sh othello|renju [OPTIONS FOR `book grow`]
# MONOKU names the program. The book is written to books/, and the next build takes it in.
set -eu
monoku=${MONOKU:-target/release/monoku}
game=$1
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

grow() {
    "$monoku" book grow --book "$work/book" --game "$game" "$@"
}

case $game in
othello)
    grow "$@" --moves 1,3,5,4 --positions 40 --nodes 20000000
    grow "$@" --positions 1000 --nodes 3000000
    ;;
renju)
    for third in h10 i10 j10 i9 j9 i8 j8 h7 i7 j7 h6 i6 j6; do echo "h8 h9 $third"; done >"$work/openings"
    for third in j10 j9 j8 j7 j6 i8 i7 i6 h7 h6 g7 g6 f6; do echo "h8 i9 $third"; done >>"$work/openings"
    # Each opening, its 12 best fourth moves, and their 10 best fifth moves; then the lines that matter most.
    grow "$@" --lines games --moves 12,10 --positions 338 --nodes 1200000 "$work/openings"
    grow "$@" --lines games --moves 4,2 --positions 500 --nodes 400000 --width 60 "$work/openings"
    grow "$@" --positions 3 --nodes 400000 h8 'h8 h9' 'h8 i9'
    for opening in Kagetsu Hogetsu Ugetsu; do
        "$monoku" solve --mode full "$@" --book "$work/book" --attacker black --proof "$work/won.proof" $opening
        "$monoku" book add --book "$work/book" "$work/won.proof"
    done
    ;;
*)
    echo "usage: $0 othello|renju [OPTIONS]" >&2
    exit 2
    ;;
esac
"$monoku" book export --book "$work/book" --out "$work/$game.book"
mv "$work/$game.book" books/
