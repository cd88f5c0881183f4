//! Games as servers, spreadsheets and other programs really save them.

use serde_json::{Value, json};

use super::foreign::assert_sgf_has;
use super::{only_game, outline, read_with, written};
use crate::record::{Format, Hints, Writer, list};

fn as_json(bytes: impl AsRef<[u8]>) -> Value {
    serde_json::from_slice(&written(Format::Json, &[only_game(bytes)]).unwrap()).unwrap()
}

#[test]
fn playok_names_its_players_by_seat_whatever_colours_they_choose() {
    for (text, moves, black, result) in [
        ("1. d4 f6 2. e5 white 3. -- h8 4. k9 1-0", "d4 f6 e5 h8 k9", "ann", "B+"),
        ("1. d4 f6 2. e5 black 3. h8 k9 1-0", "d4 f6 e5 h8 k9", "bob", "W+"),
        ("1. d4 f6 2. e5 h8 3. k9 -- 4. black g7 5. c3 0-1", "d4 f6 e5 h8 k9 g7 c3", "ann", "W+"),
        ("1. d4 f6 2. e5 h8 3. k9 -- 4. white -- 5. g7 c3 0-1", "d4 f6 e5 h8 k9 g7 c3", "bob", "B+"),
        ("1. d4 f6 2. e5 h8 3. k9 -- 4.\nblack\ng7 5. c3 0-1", "d4 f6 e5 h8 k9 g7 c3", "ann", "W+"),
        ("1. d4 f6 2. e5 black 3. h8 k9 4. resign", "d4 f6 e5 h8 k9", "bob", "B+R"),
        ("1. d4 f6 2. e5 black 3. h8 k9 4. resign 0-1", "d4 f6 e5 h8 k9", "bob", "B+R"),
        ("1. d4 f6 2. e5 white 0-1", "d4 f6 e5", "ann", "W+"),
        ("1. d4 f6 2. e5 h8 3. k9 -- 0-1", "d4 f6 e5 h8 k9", "ann", "W+"),
        ("1. d4 f6 2. e5 h8 3. k9 -- 4. white 1-0", "d4 f6 e5 h8 k9", "bob", "W+"),
        ("1. d4 f6 2. e5 white 3. -- h8 4. k9 -- 5. k10 1-0", "d4 f6 e5 h8 k9 pass k10", "ann", "B+"),
        ("1. d4 f6 2. e5 black 3. -- k9 0-1", "d4 f6 e5 pass k9", "bob", "B+"),
        ("1. d4 f6 2. e5 black 3. h8 -- 4. -- 1/2-1/2", "d4 f6 e5 h8 pass pass", "bob", "0"),
        ("1. d4 f6 2. e5 black 3. h8 -- 1-0", "d4 f6 e5 h8", "bob", "W+"),
    ] {
        let record = only_game(format!("[Black \"ann\"]\n[White \"bob\"]\n[GameType \"61,15\"]\n\n{text}"));
        let found = [list::write(&record), record.tags.players[0].clone(), record.result_text()];
        assert_eq!(found, [&format!("{moves}\n"), black, result], "{text}");
        for format in [Format::Sgf, Format::Json, Format::Csv, Format::Pgn] {
            assert_eq!(outline(written(format, std::slice::from_ref(&record)).unwrap()), [moves]);
        }
    }
}

#[test]
fn a_last_entry_with_no_move_is_the_resignation() {
    for text in [
        "(;GM[2]SZ[8]RE[B+R];B[fe];W[df];B[cc];W[])",
        "(;GM[2]RE[B+T];B[fe];W[df];B[cc];W[tt]WL[0];B[])",
        "(;GM[Othello]RE[+64:t]B[f5]W[d6]B[c3]W[//300];)",
        "(;GM[Othello]RE[+64:r]B[f5]W[d6]B[c3]W[PA];)",
        "[Result \"1-0\"]\n1. f5 d6 2. c3 -- 1-0",
        "1. f5 d6 2. c3 resign 1-0",
        "[Event \"x\"]\n1. h8 h9 2. i10\ntimeout 1-0",
        "Winner,Moves\nblack,f5 d6 c3 pass",
        r#"{"result":"B+R","moves":["f5","d6","c3",null]}"#,
        r#"{"moves":["f5","d6","c3","resign"]}"#,
        r#"{"players":[],"position":{"moves":[{"m":"f5"},{"m":"d6"},{"m":"c3"},{"m":"","s":"LOSE:TIMEUP"}]}}"#,
        "(;GM[4]RE[B+R];B[hh];W[hg];B[if];W[])",
        "[Result \"1-0\"]\n1. h8 h9 2. i10 --",
        "{[C5][A][B][先手胜];B(H,8);W(H,9);B(I,10);W(,)}",
        "<game bresult=\"1\"><move>h8 h9 i10 --</move></game>",
        "Piskvorky 15x15, 11:11, 0\n8,8,1\n8,7,1\n9,6,1\n0,0,5000\na\nb\n-1\n1,Renju\n",
    ] {
        let record = only_game(text);
        assert!(["f5 d6 c3\n", "h8 h9 i10\n"].contains(&list::write(&record).as_str()), "{text}");
        assert!(record.result_text().starts_with("B+"), "{text}");
    }
    // A pass stays a pass, and a gap within the game is still a fault.
    assert_eq!(outline("(;GM[4]RE[W+R];B[hh];W[])"), ["h8 pass"]);
    assert!(outline("(;GM[2];B[fe];W[];B[cc])")[0].contains("move 2"));
    assert!(outline("f5 pass")[0].contains("move 2"));
}

#[test]
fn egaroucid_s_boards_give_the_moves() {
    let mut game =
        json!({"date": "2025_03_08_10_30_00", "black_player": "Ann", "memo": "club", "black_discs": -1});
    let passing = "d3 c3 b3 b2 f5 a3 a1 c1 e3";
    for position in only_game(passing).positions().iter().rev().filter(|position| !position.must_pass()) {
        let bits = |color| {
            crate::base::Point::all(8)
                .fold(0u64, |bits, point| bits << 1 | u64::from(position.piece(point) == Some(color)))
        };
        let mover = position.turn();
        game[(64 - position.empty_points()).to_string()] =
            json!({"board_player": bits(mover), "board_opponent": bits(!mover), "player": mover.index()});
    }
    assert_eq!(outline(game.to_string()), [passing]);
    assert_sgf_has(game.to_string(), &["PB[Ann]", "DT[2025-03-08]", "C[club]"]);
    game.as_object_mut().unwrap().remove("7");
    assert!(outline(game.to_string())[0].contains("move 3: no move leads"));
}

#[test]
fn kaggle_s_and_wthor_s_columns_are_facts() {
    let game = as_json("eOthello_game_id,winner,game_moves\n4711,-1.0,f5d6c3\n");
    assert_eq!([&game["id"], &game["result"]], ["4711", "W+"]);
    let game = as_json(
        "tournamentId,tournamentName,blackPlayerName,whitePlayerName,blackScore,blackTheoreticalScore,transcript\n\
         7,Spring Cup,Field Ann,Stone Ben,20,24,f5d6c3d3c4\n",
    );
    assert_eq!(
        ["black", "white", "event", "result"].map(|key| &game[key]),
        ["Field Ann", "Stone Ben", "Spring Cup", "W+24"]
    );
    assert_eq!(game["info"], "tournamentId: 7\nblackTheoreticalScore: 24");
    assert_eq!(outline("Opponent,Moves\nBob B,f5d6\n"), ["f5 d6"]);
}

#[test]
fn numbers_and_dates_mean_the_same_after_a_spreadsheet() {
    let text = "date,round,black,rule,size,moves\n2024-03-05 00:00:00,2.0,NaN,freestyle,20.0,h8 h9\n";
    assert_sgf_has(text, &["SZ[20]RU[freestyle]DT[2024-03-05]RO[2];"]);
    assert_sgf_has(
        r#"[{"date":1709596800000,"size":20.0,"moves":"k11 k12"}]"#,
        &["SZ[20]", "DT[2024-03-05];"],
    );
    assert_sgf_has("black;size;moves\nAnn;20,0;h8 h9 i9\n", &["SZ[20]", "PB[Ann]"]);
    assert_sgf_has("winner,size,moves\n−1,2E+01,h8 h9\n", &["SZ[20]", "RE[W+]"]);
    assert!(outline("size,moves\nbig,h8 h9\n")[0].contains("expected the size"));
    assert_eq!(outline("No,Move\n1.0,f5\n2.0,d6\n1.0,f5\n"), ["f5 d6", "f5"]);
    for (later, first) in
        [("11/23/2024", "2024-03-05"), ("23/11/2024", "2024-05-03"), ("1/2/2024", "3/5/2024")]
    {
        let games = read_with(format!("Date,Moves\n3/5/2024,f5\n{later},f5\n"), &Hints::default()).games;
        assert_eq!(games[0].tags.date, first);
    }
    for text in [
        "start,moves,position\n#NAME?,f5 f6,#NAME?\n",
        "black,moves\nAnn,f5\nBob,#NAME?\n",
        "black,start,moves\nAnn,#NOM?,f5 f6\n",
        "black;start;moves\nAnn;#ЗНАЧ!;f5 f6\n",
    ] {
        assert!(outline(text).last().unwrap().contains("a spreadsheet has put"), "{text}");
    }
}

#[test]
fn a_year_of_two_digits_is_read_where_the_column_shows_that_it_comes_last() {
    for (first, later, expected) in [
        ("3/5/24", "11/23/24", "2024-03-05"),
        ("23/11/98", "3/5/24", "1998-11-23"),
        ("3/5/24", "3/6/24", "3/5/2024"),
        ("5-Mar-24", "5-Mar-24", "5/Mar/2024"),
        ("23/11/24", "24/03/05", "23/11/24"),
        ("2024-03-05", "3/5/24", "2024-03-05"),
    ] {
        let games = read_with(format!("Date,Moves\n{first},f5\n{later},f5\n"), &Hints::default()).games;
        assert_eq!(games[0].tags.date, expected);
    }
}

#[test]
fn our_json_reads_the_same_after_pandas_has_made_a_table_of_it() {
    let table = ",version,game,size,moves,position\n\
                 0,1,freestyle,15,\"['h8', 'h9']\",black: h8; white: h9; turn: black\n";
    assert_sgf_has(table, &["RU[freestyle]", ";B[hh];W[hg])"]);
}

#[test]
fn only_a_termination_is_one_in_any_format() {
    let record = only_game("[Event \"x\"]\n[TimeControl \"300\"]\n[Termination \"time forfeit\"]\n1. f5");
    for format in [Format::Sgf, Format::Json, Format::Csv, Format::Pgn] {
        let game = as_json(written(format, std::slice::from_ref(&record)).unwrap());
        assert_eq!([&game["termination"], &game["info"]], ["time forfeit", "TimeControl: 300"], "{format:?}");
    }
    assert_eq!(as_json("(;GM[2]GC[Club report];B[fe])")["termination"], Value::Null);
    assert_eq!(as_json("(;GM[2]EV[monoku match]GC[time loss];B[fe])")["termination"], "time loss");
}

#[test]
fn the_text_outranks_an_encoding_that_it_is_plainly_not_in() {
    let comment = "C[黑棋这一手下得很好，白棋必须防守，否则就会输掉这盘棋。]";
    assert_sgf_has(encoding_rs::GBK.encode(&format!("(;GM[4]CA[UTF-8];B[hh]{comment})")).0, &[comment]);
    assert_sgf_has(format!("(;GM[4]CA[gb2312];B[hh]{comment})"), &[comment]);
}

#[test]
fn the_moves_tell_whose_turn_it_is_on_a_bare_board() {
    let start = "---------------------------OX------XO---------------------------";
    assert_eq!(outline(format!("{start} F5D6")), ["f5 d6"]);
    assert_eq!(outline(format!("{start} f4")), [format!("{start} O f4")]);
    assert!(outline(format!("{} X f5", &start[..63]))[0].contains("side to move"));
}

#[test]
fn an_opening_s_decisions_leave_its_moves() {
    for text in [
        "h8 h9 j10 swap g7 offer i11 k9 keep k9 a1",
        "soosorv-8 h8 h9 j10 g7 declare 2 offer i11 k9 keep k9 a1",
    ] {
        assert_eq!(outline(text), ["h8 h9 j10 g7 k9 a1"]);
        let record = only_game(text);
        assert!(record.variant().parse(text).unwrap() == record.end());
    }
    let renju = only_game("h8").variant();
    assert!(renju.parse("Sosei swap g7 offer i11 k9").unwrap() == renju.parse("h8 h9 j10 g7").unwrap());
    assert_eq!(renju.parse("h8 h9 j10 g7 offer i11 k9 keep a1").err().unwrap().column, 27);
    assert!(renju.parse("....10......010.......1.....").is_err());
}

#[test]
fn a_list_of_both_games_reads_back_or_says_that_it_may_not() {
    let write = |games: &[&str]| {
        let mut writer = Writer::new(Format::Moves);
        let lines: Vec<_> = games.iter().flat_map(|game| writer.add(&only_game(game)).unwrap()).collect();
        (outline(lines), writer.warnings())
    };
    let games = ["f5 d6 c3 d3 c4", "h8 h9 i9 g7", "f5 f6 e6", "h8 g7 g8", "f5 d6", "h8 h9"];
    assert_eq!(write(&games[..4]), (games[..4].iter().map(|game| game.to_string()).collect(), vec![]));
    assert_eq!(write(&games[4..]).0, games[4..]);
    assert!(write(&["h8 h9 i9 g7", "a1 a2 a9"]).1[0].contains("where each of these games begins"));
    assert_eq!(write(&["(;GM[4])"]).0, ["black:; white:; turn: black"]);
}
