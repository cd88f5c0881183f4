//! `play` as a console for study.

use crate::child::run;

/// Between two people. Gives what was printed, and the saved game's lines.
fn study(options: &[&str], commands: &str) -> (String, Vec<String>) {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("game.sgf");
    let out = out.to_str().unwrap();
    let args = [&["play", "--black=human", "--white=human", "--depth=2", "--out", out], options].concat();
    let printed = run(&args, commands.replace("; ", "\n").replace("FILE", out) + "\n").stdout;
    let lines = run(&["convert", "--to=moves", "--variations", out], "").stdout;
    (printed, lines.lines().map(String::from).collect())
}

#[test]
fn variations_are_saved_beside_the_game_and_leave_it_as_it_was() {
    let (printed, lines) = study(&[], "f5; d6; back; f6 e6; first; next; return; try c5; undo; c4; return");
    assert_eq!(lines, ["f5 d6", "f5 f6 e6", "f5 d6 c5", "f5 d6 c4"]);
    assert!(printed.contains("after move 1 of 2, variation f6 e6"), "{printed}");
    assert!(!printed.contains('\u{1b}'));
}

#[test]
fn a_variation_can_become_the_game_and_survives_loading() {
    let (_, lines) = study(&[], "f5; d6; c3; back 2; f6; adopt; e6; load FILE; f4");
    assert_eq!(lines, ["f5 f6 e6 f4", "f5 d6 c3"]);
    let (printed, _) = study(&["--opening-rule=rif"], "h8; h9; i9; stay; back 2; g7; adopt");
    assert!(printed.contains("within its opening"), "{printed}");
}

#[test]
fn stepping_passes_over_a_forced_pass() {
    let (printed, _) = study(&[], "position d3 c3 b3 b2 f5 a3 a1 c1 e3; back; back");
    assert!(
        printed.contains("after move 8 of 9; the game goes on e3") && printed.contains("goes on c1"),
        "{printed}"
    );
}

#[test]
fn any_position_can_be_pasted_and_searched() {
    let endgame = "---OOOOO--OOOOOO--OOOOXOOOOOOOOOOXOOXXOOOOOXOOOOOOOOXOXO-XXXXXXX X";
    let (printed, lines) = study(&[], &format!("{endgame}; analyze; scores; position Kagetsu; g7; position"));
    assert!(printed.contains("(depth 2,") && printed.contains("~"), "{printed}");
    assert!(printed.contains("black: h8 i9; white: g7 h9; turn: black"), "{printed}");
    assert_eq!(lines, ["h8 h9 i9 g7"]);
    let solved = run(&["play"], format!("{endgame}\nsolve\nposition f5 f5\nload nothing\n")).stdout;
    assert!(
        solved.contains("+2  exact") && solved.contains("occupied") && solved.contains("cannot load"),
        "{solved}"
    );
}

#[test]
fn sides_can_be_changed_in_the_middle_of_a_game() {
    let printed = run(&["play", "--depth=1"], "f5\nswitch\nblack human\nwhite 1\n").stdout;
    let moves = |color: &str| printed.matches(&format!("{color}: ")).count();
    assert_eq!((moves("black"), moves("white")), (2, 2), "{printed}");
}
