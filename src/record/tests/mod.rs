mod data;
mod downloads;
mod foreign;
mod iterator;
mod junk;

use super::tree::Notes;
use super::*;
use crate::base::{Color, Move, Point, Scanner};
use crate::game::{Blocks, Game, Position, Variant};

struct Read {
    games: Vec<Record>,
    faults: Vec<String>,
}

fn read_with(bytes: impl AsRef<[u8]>, hints: &Hints) -> Read {
    let mut all = Read { games: Vec::new(), faults: Vec::new() };
    for item in read(bytes.as_ref(), hints) {
        match item {
            Ok(record) => all.games.push(record),
            Err(fault) => all.faults.push(fault.to_string()),
        }
    }
    all
}

fn written(format: Format, records: &[Record]) -> Option<Vec<u8>> {
    let mut writer = Writer::new(format);
    let pieces: Vec<Vec<u8>> = records.iter().map(|record| writer.add(record).ok()).collect::<Option<_>>()?;
    Some([pieces.concat(), writer.finish()].concat())
}

/// The games as lines of moves, and then the faults.
fn outline(bytes: impl AsRef<[u8]>) -> Vec<String> {
    let Read { games, faults } = read_with(bytes, &Hints::default());
    games.iter().map(|record| list::write(record).trim_end().to_string()).chain(faults).collect()
}

fn only_game(bytes: impl AsRef<[u8]>) -> Record {
    let mut read = read_with(bytes, &Hints::default());
    assert_eq!((read.games.len(), read.faults), (1, Vec::new()));
    read.games.remove(0)
}

fn random_tree(rng: &mut fastrand::Rng, position: &Position, plies: usize, is_rich: bool) -> Vec<Branch> {
    let mut moves = position.legal_moves();
    rng.shuffle(&mut moves);
    moves.truncate(if plies == 0 { 0 } else { 1 + usize::from(is_rich && rng.u32(..12) == 0) });
    let branch = |(index, mv)| {
        let mut text =
            |choices: [&str; 3]| if is_rich { rng.choice(choices).unwrap().into() } else { String::new() };
        let notes = Notes {
            comment: text(["", "a] \\ (;", "三手\nb\nc"]),
            label: text(["", "", "A"]),
            other: Vec::new(),
        };
        let next = random_tree(rng, &position.after(mv).unwrap(), (plies - 1) >> (2 * index), is_rich);
        Branch { played: PlayedMove::unchosen(mv), notes, next }
    };
    moves.into_iter().enumerate().map(branch).collect()
}

fn random_record(rng: &mut fastrand::Rng, is_rich: bool) -> Record {
    let game = if rng.bool() { Game::Othello } else { rng.choice(Game::ALL).unwrap() };
    let size = rng.choice(if game == Game::Othello { [4, 6, 8, 8, 10] } else { [6, 15, 15, 15, 20] });
    let open = Variant::new(game, size).unwrap();
    let variant =
        open.with_blocks(&Blocks::Random(rng.u64(..))).ok().filter(|_| rng.u32(..4) == 0).unwrap_or(open);
    let set_up = if rng.u32(..4) == 0 { rng.usize(1..8) } else { 0 };
    let start =
        Record { branches: random_tree(rng, &variant.start(), set_up, false), ..Record::at(variant.start()) };
    // Through its text, since a set-up does not remember a pass.
    let start = variant.parse(&start.end().to_string()).unwrap();
    let plies = rng.usize(3..120);
    let players = [(); 2].map(|()| rng.choice(["", "末國 誠", "<a>\\", "1,2 (x)"]).unwrap().to_string());
    let branches = random_tree(rng, &start, plies, is_rich);
    Record { tags: Tags { players, ..Tags::default() }, ..Record::of_branches(start, branches) }
}

#[test]
fn every_written_format_reads_back() {
    let (mut rng, mut counts) = (fastrand::Rng::with_seed(41), [0; 6]);
    for _ in 0..400 {
        for format in [Format::Sgf, Format::Ggf, Format::Obf, Format::Psq, Format::Lib, Format::Moves] {
            let record = random_record(&mut rng, matches!(format, Format::Sgf | Format::Lib));
            let Some(bytes) = written(format, std::slice::from_ref(&record)) else { continue };
            let (variant, text) = (record.variant(), String::from_utf8_lossy(&bytes).into_owned());
            let hints =
                Hints { game: Some(variant.game()), size: Some(variant.size().into()), ..Hints::default() };
            let needs_hints = matches!(format, Format::Lib | Format::Moves);
            let Read { games, faults } =
                read_with(&bytes, &if needs_hints { hints } else { Hints::default() });
            let ([back], []) = (&games[..], &faults[..]) else { panic!("{faults:?} in {text}") };
            match format {
                Format::Obf => assert!(back.start == record.end(), "{text}"),
                Format::Moves => assert_eq!(list::write(back), text),
                _ => assert!(back.start == record.start && back.branches == record.branches, "{text}"),
            }
            if matches!(format, Format::Sgf | Format::Ggf | Format::Psq) {
                assert_eq!(
                    (&back.tags.players, back.ending()),
                    (&record.tags.players, record.ending()),
                    "{text}"
                );
            }
            assert!(back.variant() == variant, "{text}");
            counts[format as usize] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 40), "{counts:?}");
}

#[test]
fn collections_longer_than_a_chunk_read_whole_and_keep_times_and_scores() {
    let mut rng = fastrand::Rng::with_seed(42);
    let start = Variant::usual(Game::Othello).start();
    let mut game = || {
        let moves =
            Record { branches: random_tree(&mut rng, &start, 200, false), ..Record::at(start.clone()) }
                .moves();
        let timed = moves.into_iter().map(|mv| PlayedMove { mv, micros: Some(1_234_000), score: Some(-1.5) });
        Record {
            tags: Tags { players: ["é".repeat(300), "b".into()], ..Tags::default() },
            ..Record::new(start.clone(), timed).unwrap()
        }
    };
    let records: Vec<Record> = (0..400).map(|_| game()).collect();
    for format in [Format::Sgf, Format::Ggf, Format::Moves] {
        let bytes = written(format, &records).unwrap();
        let Read { games, faults } = read_with(&bytes, &Hints::default());
        assert!(faults.is_empty() && written(format, &games).unwrap() == bytes, "{format:?}: {faults:?}");
        assert_eq!(format != Format::Moves, games[399].branches == records[399].branches);
    }
}

#[test]
fn a_game_as_people_type_it_reads_like_a_clean_one() {
    let clean = "f5 f4 f3 g4 h3 f6 g5 g6 e6 h6 h5 e7 e3 d2";
    let numbered = "1. F5 f4 2. F3 g4 3. H3 f6 4. G5 g6 5. E6 h6 6. H5 e7 7. E3 d2";
    let wide: String = numbered
        .chars()
        .map(|c| char::from_u32(c as u32 + 0xfee0).filter(|_| c != ' ').unwrap_or('\u{3000}'))
        .collect();
    for text in [
        numbered.to_string(),
        wide,
        clean.replace(' ', ""),
        clean.replace(' ', "\r\n\r\n"),
        clean.replace(' ', ", ").replace("h3, ", "h3,\r"),
        format!(
            "\u{feff}Club final (2024)\r\n=====\r\nBlack: Bob\r\n\r\n{}\r\n\r\nResult: 34-30\r\n",
            numbered.replace(" 5.", "\r\n5.")
        ),
        format!("Moves: {clean} 6-12\nBlack 6, White 12"),
        format!("[Event \"x\"]\n[Result \"*\"]\n\n{} *", numbered.replace(" 4.", " {a1?\n} 4.")),
        format!("[8 -------- -------- -------- ---O*--- ---*O--- -------- -------- -------- *] {clean}"),
        format!(
            "--------\n--------\n--------\n---OX---\n---XO---\n--------\n--------\n--------\nBlack to move\n{clean}"
        ),
    ] {
        let units = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
        let little: Vec<u8> = units().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.clone().into_bytes(), units().flat_map(u16::to_be_bytes).collect(), little] {
            assert_eq!(outline(bytes), [clean], "{text}");
        }
    }
    let unmarked: Vec<u8> = clean.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(outline(&unmarked)[0].contains("UTF-16 that needs its encoding named"));
    let hints = Hints { encoding: Some(encoding_rs::UTF_16LE), ..Hints::default() };
    assert_eq!(list::write(&read_with(&unmarked, &hints).games[0]).trim_end(), clean);
}

#[test]
fn lines_are_games_or_parts_of_one_as_their_moves_tell() {
    for (text, games) in [
        ("f5d6c3\nf5f6e6\nc4c3d3", &["f5 d6 c3", "f5 f6 e6", "c4 c3 d3"][..]),
        ("f5d6\nf5f6", &["f5 d6", "f5 f6"]),
        ("1. f5d6c3d3\n2. e6f4e3f6", &["f5 d6 c3 d3", "e6 f4 e3 f6"]),
        ("d3 c3 b3 b2 f5\na3 a1 c1 -- e3", &["d3 c3 b3 b2 f5 a3 a1 c1 e3"]),
        ("h8 h9 i10\nh8 i9 j6", &["h8 h9 i10", "h8 i9 j6"]),
        ("h8 h9 i10 g8\ng7 k11", &["h8 h9 i10 g8 g7 k11"]),
        ("f5 f4\n33-31\nh8 h9", &["f5 f4", "h8 h9"]),
        ("a2 a1 c4 d2", &["a2 a1 c4 d2"]),
        (
            "black: h8; white: h9 a1; turn: black; moves: i8",
            &["black: h8; white: a1 h9; turn: black; moves: i8"],
        ),
    ] {
        assert_eq!(outline(text), games, "{text}");
    }
    let unclear = "k3 k4 l5\nc12 d12 e13";
    assert!(outline(unclear)[0].contains("line 2 could go on"));
    let count = |lines| read_with(unclear, &Hints { lines: Some(lines), ..Hints::default() }).games.len();
    assert_eq!([Lines::Games, Lines::Joined].map(count), [2, 1]);
}

#[test]
fn a_bad_game_is_named_with_its_move_and_the_others_are_read() {
    for (text, fault) in [
        ("f5d6c3\nf5f6e6f4a1\nf5f4", "game 2 at line 2, move 5: a1 flips no disc"),
        (
            "f5d6c3\nf5 f6 e6 4f\nf5f4",
            "game 2 at line 2, line 2, column 10: expected a move such as f5, found \"4f\"",
        ),
        (
            "(;GM[2];B[fe];W[df];B[cc])\n(;GM[2];B[fe];W[fe])(;GM[2];B[fe];W[fd])",
            "game 2 at line 2, move 2: f5 is already occupied",
        ),
        (
            "(;GM[2];B[fe];W[df];B[cc])\n(;GM[2];B)(;GM[2];B[fe];W[fd])",
            "game 2, line 2, column 10: expected [ and a value, found \")\"",
        ),
        (
            "(;GM[Othello]B[f5]W[d6]B[c3];)\n(;GM[Othello]W[f4];)\n(;GM[Othello]B[f5]W[f4];)",
            "game 2 at line 2, move 1: f4 is out of turn",
        ),
        (
            "(;GM[2];B[fe];W[df](;B[cc])(;B[aa]))(;GM[2];B[fe];W[fd])",
            "game 1 at line 1, in a variation, move 3: a1 flips no disc",
        ),
    ] {
        assert_eq!(outline(text), ["f5 d6 c3", "f5 f4", fault]);
    }
    assert!(outline("a shopping list")[0].starts_with("no game was found"));
    assert!(
        outline(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR and much more besides")[0].starts_with("not a game record")
    );
}

#[test]
fn sgf_is_read_whatever_its_writer_got_wrong() {
    for (text, games) in [
        ("(;GM[1]SZ[15];B[hh];W[hg];)", &["h8 h9"][..]),
        ("A title (with brackets)\n(;gm[5];b[HH];w[tt];B[hg])", &["h8 pass h9"]),
        ("(;GM[4]SZ[20];B[tt])", &["t1"]),
        ("(;SZ[8]KM[6.5];B[fd];W[dc])", &["f5 d6"]),
        ("(;GM[2]SZ[8]AB[e4][d5]AW[d4][e5]PL[B]B[c4];W[c5];)", &["c4 c5"]),
        ("(;GM[4]AB[aa:ab]AW[hh];W[hg])", &["black: a14 a15; white: h8; turn: white; moves: h9"]),
        (
            "(;GM[4](;AB[aa];W[bb])(;AW[cc]PL[W]))",
            &["black: a15; white:; turn: white; moves: b14", "black:; white: c13; turn: white"],
        ),
    ] {
        assert_eq!(outline(text), games, "{text}");
    }
    let record = only_game("(;GM[4]RU[1]RE[B+Draw];B[hh]LB[aa:x](;W[hg];C[late])(;W[ig]))");
    assert_eq!(
        (record.variant().game().name(), record.tags.ending),
        ("standard", Some(Ending::won_by(None)))
    );
    assert!(sgf::write(&record).ends_with(";B[hh]LB[aa:x]\n(;W[hg]C[late])\n(;W[ig]))\n"));
    assert_eq!(record.variations().map(|line| list::write(&line)).collect::<String>(), "h8 h9\nh8 i9\n");
}

#[test]
fn text_that_quotes_another_format_does_not_change_the_format() {
    for text in [
        r"(;GM[2]EV[(;GM[Othello\]BO[8\];)];B[fe])",
        "(;GM[Othello]PB[;)]PW[a;B[]TY[8]B[F5];)",
        "[Event \"(;GM[2])\"]\n1. F5",
    ] {
        assert_eq!(outline(text), ["f5"], "{text}");
    }
}

#[test]
fn names_in_older_encodings_are_recognised() {
    for (encoding, names) in [
        (encoding_rs::SHIFT_JIS, ["たかなし ゆうすけ", "ソ能 たかし"]),
        (encoding_rs::GBK, ["曹冬", "浙江 朱建锋"]),
        (encoding_rs::WINDOWS_1251, ["Иванов", "Петров"]),
        (encoding_rs::WINDOWS_1252, ["René", "Søren"]),
        (encoding_rs::EUC_KR, ["김수찬", "황도훈"]),
    ] {
        let [black, white] = names;
        for text in [
            format!("(;GM[4]CA[{}]PB[{black}]PW[{white}];B[hh])", encoding.name()),
            format!("(;GM[4]PB[{black}]PW[{white}];B[hh])"),
            format!("Piskvorky 15x15\n8,8\n{black}\n{white}\n"),
        ] {
            assert_eq!(only_game(encoding.encode(&text).0).tags.players, names);
        }
    }
}

#[test]
fn psq_ends_its_moves_before_a_line_that_looks_like_one() {
    let record =
        only_game("Piskvorky 15x15, 11:11, 0\r\n8,8,120\r\n1,15\r\na.zip\r\nb.zip\r\n-1\r\n2,Renju\r\n");
    assert_eq!((list::write(&record).as_str(), record.variant().game()), ("h8 a1\n", Game::RENJU));
    assert_eq!(
        (record.tags.players[1].as_str(), record.ending().unwrap().winner),
        ("b.zip", Some(Color::White))
    );
    assert!(outline("Piskvorky 15x15\n8,8\n9;9\n7,7\n")[0].contains("line 3: expected x,y"));
}

#[test]
fn renjunet_s_tables_give_the_names() {
    let text = r#"<?xml version="1.0"?><database><rules><rule id="7" name="Gomoku - Swap 2"/></rules>
        <players><player id="1" name="A &amp; B" surname="C"/></players>
        <tournaments><tournament id="3" name="Open" start="2001-02-03"/></tournaments><games>
        <game id="9" tournament="3" rule="1" black="1" white="2" bresult="0.5" alt="g7"><move>h8 h9 j10</move></game>
        <game rule="7"><move/></game>
        <game><move>h8 h8</move></game></games></database>"#;
    let Read { games, faults } = read_with(text, &Hints::default());
    let tags = "GN[9]EV[Open]DT[2001-02-03]PB[A & B C]RE[0]C[Other fifth moves: g7];B[hh];W[hg];B[jf])\n";
    assert!(sgf::write(&games[0]).ends_with(tags), "{}", sgf::write(&games[0]));
    assert_eq!((games[1].variant().game().name(), games[1].moves()), ("standard", Vec::new()));
    assert_eq!(faults, ["game 3 at line 6, move 2: h8 is already occupied"]);
}

fn wthor_file(games: &[&str]) -> Vec<u8> {
    let mut bytes = vec![20, 24, 1, 1, games.len() as u8, 0, 0, 0, 0, 0, 0xe8, 7, 0, 0, 24, 0];
    for game in games {
        let points = Scanner::new(game).all_moves().unwrap().into_iter().filter_map(Move::point);
        let codes = points.map(|Point { x, y }| 10 * y + x + 11).chain(std::iter::repeat(0));
        bytes.extend([0, 0, 1, 0, 2, 0, 40, 32].into_iter().chain(codes.take(60)));
    }
    bytes
}

#[test]
fn wthor_has_no_passes_and_may_be_joined_or_cut() {
    let (passing, file) = ("d3 c3 b3 b2 f5 a3 a1 c1 e3", wthor_file(&["f5 f5", "f5 d6"]));
    let record = only_game(wthor_file(&[passing]));
    assert_eq!((record.moves().len(), record.tags.ending), (10, Some(Ending::by_black_lead(16))));
    let joined = [&wthor_file(&[passing])[..], &file, &file[..30]].concat();
    assert_eq!(
        outline(joined),
        [passing, "f5 d6", "game 2, move 2: f5 is already occupied", "the file ends in game 1 of 2"]
    );
}

#[test]
fn the_oldest_libraries_have_no_header() {
    let record = only_game([0x78, 0x00, 0x68, 0xc8, b'a', 0x08, b'b', 0, 0x69, 0x40]);
    assert!(sgf::write(&record).ends_with(";B[hh]\n(;W[hg]C[a\nb])\n(;W[ig]))\n"));
}

#[test]
fn damaged_files_of_every_format_give_only_legal_games() {
    let mut rng = fastrand::Rng::with_seed(43);
    for round in 0..6000 {
        let format =
            [Format::Sgf, Format::Ggf, Format::Obf, Format::Psq, Format::Lib, Format::Moves][round % 6];
        let mut bytes =
            written(format, &[random_record(&mut rng, true)]).unwrap_or_else(|| wthor_file(&["f5 d6 c3"]));
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(..bytes.len());
            bytes[at] = if rng.bool() { rng.u8(..) } else { bytes[rng.usize(..bytes.len())] };
        }
        for record in read_with(&bytes, &Hints::default()).games {
            assert_eq!(record.positions().len(), record.moves().len() + 1);
        }
    }
}
