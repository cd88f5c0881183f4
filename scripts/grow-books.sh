#!/bin/sh
# Grows a built-in book from nothing: grow-books.sh othello|renju [OPTIONS FOR `book grow`]
# MONOKU names the program. The book is written to books/, and the next build takes it in. It needs jq and zopfli.
set -eu
monoku=${MONOKU:-target/release/monoku}
game=$1
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

grow() {
    "$monoku" book grow --book "$work/book" --game "$game" "$@"
}

# Grows from the fifth moves after which White scores from $1 to $2 points.
grow_fifths() {
    low=$1
    high=$2
    shift 2
    "$monoku" book export --book "$work/book" --out "$work/book.json"
    jq -r --argjson low "$low" --argjson high "$high" \
        'select((.position | [scan("[a-o][0-9]+")] | length) == 5 and .score >= $low and .score <= $high) | .position' \
        "$work/book.json" | tr '\n' '\0' | xargs -0 "$monoku" book grow --book "$work/book" --game renju "$@"
}

# Grows under Taraguchi-10 from each line of the file $1.
grow_under_rule() {
    roots=$1
    shift
    "$monoku" book grow --game renju --opening-rule taraguchi --lines games "$@" "$roots"
}

# Prints the fourth moves in the table of the book $1 for which the jq condition $2 holds, each with its opening.
fourths() {
    "$monoku" book show --book "$1" --opening-rule taraguchi --json --file "$work/openings" |
        jq -r ".position as \$opening | .moves[] | select($2) | \"\(\$opening) \(.move)\""
}

# Completes the table of Taraguchi-10, and deepens the lines that can be played.
grow_table() {
    # Most fourth moves leave Black ten good offers. A quick trial finds the others, which get the long searches.
    # It has more searches than there are fourth moves, so that it reaches them all.
    cp "$work/book" "$work/trial"
    grow_under_rule "$work/openings" "$@" --book "$work/trial" --positions 1100 --nodes 20000
    fourths "$work/book" '.last_offer != null' >"$work/done"
    fourths "$work/trial" '.last_offer != null and .last_offer < 450' | grep -vxFf "$work/done" >"$work/close"
    grow_under_rule "$work/close" "$@" --book "$work/book" --positions $(($(wc -l <"$work/close"))) --nodes 700000
    fourths "$work/book" '.last_offer != null' >"$work/done"
    fourths "$work/trial" true | grep -vxFf "$work/done" >"$work/rest"
    grow_under_rule "$work/rest" "$@" --book "$work/book" --positions $(($(wc -l <"$work/rest"))) --nodes 50000
    fourths "$work/book" '.worth != null and .worth > -200' >"$work/playable"
    grow_under_rule "$work/playable" "$@" --book "$work/book" --positions 122 --nodes 1200000
}

case $game in
othello)
    grow "$@" --moves 1,3,5,4 --positions 40 --nodes 20000000
    grow "$@" --positions 3500 --nodes 3000000
    grow "$@" --plies 16 --positions 17000 --nodes 1000000
    grow "$@" --plies 16 --positions 36000 --nodes 500000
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
    # Under an opening rule, the fifth moves that are played are the even ones, and those that favour Black a little.
    grow_fifths -150 150 "$@" --positions 900 --nodes 1500000
    grow_fifths -80 80 "$@" --positions 700 --nodes 1500000
    grow "$@" --lines games --moves 12,10 --positions 100 --nodes 1200000 "$work/openings"
    grow_fifths -240 0 "$@" --positions 900 --nodes 1500000
    grow_table "$@"
    # A short search chooses a third move here that is far harder to prove.
    "$monoku" book grow --book "$work/book" --game standard "$@" --moves 4 --positions 1 --nodes 12000000 'h8 g7'
    for rule in renju standard freestyle; do
        "$monoku" solve --game $rule --mode full "$@" --book "$work/book" --attacker black --proof "$work/won.proof" h8
        "$monoku" book add --book "$work/book" "$work/won.proof"
    done
    ;;
*)
    echo "usage: $0 othello|renju [OPTIONS]" >&2
    exit 2
    ;;
esac
"$monoku" book export --book "$work/book" --out "$work/$game.book"
if [ "$game" = othello ]; then
    zopfli --i5 -c "$work/othello.book" >books/othello.book.gz
else
    mv "$work/renju.book" books/
fi
