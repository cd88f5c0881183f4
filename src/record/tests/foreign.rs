//! Records as other programs and spreadsheets write them.

use super::{only_game, outline, written};
use crate::base::Color;
use crate::record::{Format, Writer, sgf};

#[track_caller]
pub fn assert_sgf_has(bytes: impl AsRef<[u8]>, pieces: &[&str]) {
    let text = sgf::write(&only_game(bytes));
    for piece in pieces {
        assert!(text.contains(piece), "no {piece} in {text}");
    }
}

#[test]
fn a_move_stays_beside_a_remark_a_time_or_a_swap() {
    for (text, moves) in [
        ("[Event \"x\"]\n1. f5 d6 2. c3 (good) d3 3. c4 {best!} f4", "f5 d6 c3 d3 c4 f4"),
        ("1. h8 h9 swap\n2. i10 g9 3. i9 forced", "h8 h9 i10 g9 i9"),
        ("Piskvorky 15x15, 11:11, 0\n8,8,0.5\n8,9,1.25\n9,9,3\n", "h8 h7 i7"),
        ("(;GM[2]SZ[8];B[fe];W[df];B[cc];W[resign])", "f5 d6 c3"),
        ("(;GM[4]SZ[15]HA[0]AB[];B[hh];W[hg];B[if])", "h8 h9 i10"),
    ] {
        assert_eq!(outline(text), [moves], "{text}");
    }
}

#[test]
fn tables_are_read_in_their_usual_layouts() {
    let two_games = ["f5 d6 c3", "f5 f6 e6"];
    for text in [
        "Black,White,Moves\nAnn,Bob,f5d6c3\nCy,Di,f5f6e6\n",
        "sep=;\r\nClub games\r\n;;\r\nBlack;White;Moves\r\nAnn;Bob;\"f5 d6 c3\"\r\n\r\nCy;Di;F5F6E6\r\n",
        "moves\tblack\twhite\rf5, d6, c3\tAnn\tBob\rf5, f6, e6\tCy\tDi\r",
        "Black,White,Move 1,Move 2,Move 3\nAnn,Bob,f5,d6,c3\nCy,Di,f5,f6,e6\n",
        "No,Black,White\n1,f5,d6\n2,c3,\n1,f5,f6\n2,e6,\n",
    ] {
        assert_eq!(outline(text), two_games, "{text}");
    }
    assert_sgf_has(
        "Date,Black,White,Moves,Result\n2024.03.25,\"Lee, Ann\",Bob,f5d6,20-44\n",
        &["DT[2024-03-25]", "PB[Lee, Ann]", "PW[Bob]", "RE[W+24]"],
    );
}

#[test]
fn the_formats_of_other_programs_give_their_moves_and_players() {
    let quest = r#"{"players":[{"name":"Ann"},{"name":"Bob"}],"position":{"moves":[{"m":"f5"},{"s":"LOSE:RESIGN"}]}}"#;
    assert_sgf_has(quest, &["PB[Ann]", "PW[Bob]", "RE[B+R]", ";B[fe]"]);
    assert_sgf_has("one\ntwo\n9,9,0\n10,10,15\n0\n", &["SZ[20]", "PB[one]", "PW[two]", ";B[jj]", ";W[kk]"]);
    assert_sgf_has(
        "{[C5][A][B][先手胜][2024.03.25][Cup];B(H,8);W(I,9)}",
        &["PB[A]", "RE[B+]", ";B[hh];W[ig]"],
    );
    assert_eq!(outline([3, 112, 126, 143]), ["h8 i9 j7"]);
    assert_eq!(outline("15\n15\n3\n7 7\n6 8\n8 9\n"), ["h8 i9 j7"]);
}

#[test]
fn gomocup_names_black_first_but_counts_its_winner_from_the_end_of_the_opening() {
    for (opening, winner) in [("8,8,0\n", Color::White), ("8,8,0\n9,9,0\n", Color::Black)] {
        let text =
            format!("Piskvorky 15x15, 11:11, 0\n{opening}7,7,900\n6,8,800\na.zip\nb.zip\n-1\n1,Renju_1\n");
        let record = only_game(text);
        assert_eq!(record.tags.players, ["a.zip", "b.zip"]);
        assert_eq!(record.ending().unwrap().winner, Some(winner));
    }
}

#[test]
fn facts_survive_as_they_were_meant() {
    assert_sgf_has("(;GM[4];B[hh]C[so\\\nft])", &["C[soft]"]);
    assert_sgf_has("(;GM[4]RE[白胜];B[hh])", &["RE[W+]"]);
    assert_sgf_has("(;GM[4]RE[adjourned]RU[Yamaguchi];B[hh])", &["RE[adjourned]", "Yamaguchi"]);
    assert_sgf_has("[Date \"2023.04.09\"]\n1. f5", &["DT[2023-04-09]"]);
    let with_komi = only_game("(;GM[Othello]TY[8k]KM[1.5]RE[+2.5]B[f5];)");
    assert!(String::from_utf8(written(Format::Ggf, &[with_komi]).unwrap()).unwrap().contains("RE[+2.5"));
}

#[test]
fn what_a_format_cannot_hold_is_named() {
    let warnings = |format| {
        let mut writer = Writer::new(format);
        writer.add(&only_game("(;GM[2]PB[Ann];B[fe]C[good](;W[df])(;W[ff]))")).unwrap();
        let lost = writer.warnings().into_iter().map(|warning| warning.split_once("hold ").unwrap().1.into());
        lost.collect::<Vec<String>>()
    };
    assert_eq!(warnings(Format::Sgf), [""; 0]);
    assert_eq!(warnings(Format::Ggf), ["variations", "comments"]);
    assert_eq!(warnings(Format::Moves), ["variations", "the players' names", "comments"]);
}

#[test]
fn the_manual_s_list_of_two_games_reads_as_two() {
    let page = include_str!("../../../docs/formats.md");
    let list = page.split("```text\n").nth(1).unwrap().split("```").next().unwrap();
    assert_eq!(outline(list), ["f5 d6 c3 d3 c4 f4", "h8 h9 i10 g9"]);
}
