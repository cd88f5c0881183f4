use std::collections::HashMap;

use super::edit::Edit;
use super::entry::{Entry, Rest};
use super::foreign::{edax, egaroucid};
use super::yixin::{Database, DbRecord, Stones};
use super::*;
use crate::base::{Move, Point, Score, Symmetry};
use crate::game::{Blocks, Game, Position, Variant};
use crate::record::{PlayedMove, Record};
use crate::search::Certainty;

fn random_game(rng: &mut fastrand::Rng, variant: Variant, plies: usize) -> Record {
    let (mut position, mut moves) = (variant.start(), Vec::new());
    while moves.len() < plies {
        let mut legal = position.legal_moves();
        legal.retain(|&mv| mv != Move::Pass || position.must_pass());
        let Some(mv) = rng.choice(legal) else { break };
        position = position.after(mv).unwrap();
        moves.push(PlayedMove::unchosen(mv));
    }
    Record::new(variant.start(), moves).unwrap()
}

fn random_variant(rng: &mut fastrand::Rng) -> Variant {
    if rng.bool() {
        return Variant::new(rng.choice(&Game::ALL[1..]).copied().unwrap(), Some(rng.u32(5..=22))).unwrap();
    }
    let open = Variant::new(Game::Othello, rng.choice([4, 6, 8, 10])).unwrap();
    open.with_blocks(&Blocks::Random(rng.u64(..))).ok().filter(|_| rng.bool()).unwrap_or(open)
}

fn turned(position: &Position, symmetry: Symmetry) -> Position {
    match position {
        Position::Othello(board) => Position::Othello(board.transformed(symmetry)),
        Position::FiveInARow(board) => Position::FiveInARow(board.transformed(symmetry)),
    }
}

fn parse(game: Game, text: &str) -> Position {
    Variant::usual(game).parse(text).unwrap()
}

fn edited(book: &Book, change: impl FnOnce(&mut Edit) -> Result<(), BookError>) {
    book.change(change).unwrap();
    assert_eq!(book.faults(|| {}).unwrap(), [""; 0]);
}

fn value(book: &Book, position: &Position) -> Option<BookScore> {
    book.entry(&Key::of(position)).unwrap().and_then(|entry| entry.value)
}

fn estimate(points: i32, depth: u32) -> BookScore {
    BookScore::claimed(Source::Monoku, Score::new(points), depth)
}

#[test]
fn a_key_is_the_same_in_every_orientation_reads_back_and_knows_its_neighbours() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..60 {
        let variant = random_variant(&mut rng);
        let game = random_game(&mut rng, variant, 40);
        for (pair, mv) in game.positions().windows(2).zip(game.moves()) {
            let [before, after] = [&pair[0], &pair[1]].map(Key::of);
            assert_eq!(Key::of(&turned(&pair[1], rng.choice(Symmetry::ALL).unwrap())), after);
            assert_eq!(Key::of(&after.position().unwrap()), after);
            assert!(before < after && Key::of_parents(&pair[1]).contains(&before), "{}", pair[1]);
            let [least, beyond] = before.range_of_children();
            assert!((least..beyond).contains(&after.0));
            if rng.u8(..8) == 0 {
                assert!(Key::of_children(&pair[0]).contains(&(mv, after)));
            }
        }
    }
}

#[test]
fn keys_keep_their_documented_bytes() {
    let start = [0, 8, 0, 9, 0, 0, 0, 0x08, 0x10, 0, 0, 0, 0, 0, 0, 0x10, 0x08, 0, 0, 0];
    assert_eq!(Key::of(&parse(Game::Othello, "")).0, start);
    assert_eq!(Key::of(&parse(Game::RENJU, "h8 h9")).0, [1, 15, 0, 5, 0, 0, 195, 0, 224]);
}

/// Every position of a small game tree, with its negamax value over scores at a fixed ply.
fn negamax(
    position: &Position,
    plies: u32,
    rng: &mut fastrand::Rng,
    known: &mut HashMap<Key, (Position, i32, bool)>,
) -> i32 {
    if let Some(&(_, points, _)) = known.get(&Key::of(position)) {
        return points;
    }
    let mut children: Vec<Position> =
        position.legal_moves().into_iter().map(|mv| position.after(mv).unwrap()).collect();
    children.truncate(if plies == 0 { 0 } else { 25 });
    let best = children.iter().map(|child| -negamax(child, plies - 1, rng, known)).max();
    let points = best.unwrap_or_else(|| rng.i32(-500..500));
    known.insert(Key::of(position), (position.clone(), points, best.is_none()));
    points
}

#[test]
fn scores_back_up_as_in_negamax_in_any_order_and_by_either_way() {
    let mut rng = fastrand::Rng::with_seed(2);
    let five = Variant::new(Game::ALL[2], Some(5)).unwrap();
    for (start, plies) in [(Variant::usual(Game::Othello).start(), 4), (five.start(), 2), (five.start(), 4)] {
        let mut known = HashMap::new();
        negamax(&start, plies, &mut rng, &mut known);
        let mut all: Vec<_> = known.into_values().collect();
        all.sort_by_key(|(position, ..)| Key::of(position));
        rng.shuffle(&mut all);
        let book = Book::in_memory().unwrap();
        for some in all.chunks(if all.len() < 1000 { 20 } else { usize::MAX }) {
            edited(&book, |edit| {
                some.iter().try_for_each(|(position, points, is_leaf)| {
                    let rest = Some(Rest { ceiling: Rest::NONE_LEFT, depth: 1, is_proven: true });
                    edit.merge(
                        position,
                        if *is_leaf {
                            Entry::scored(estimate(*points, 1))
                        } else {
                            Entry { rest, ..Entry::default() }
                        },
                    )
                })
            });
        }
        for (position, points, _) in &all {
            assert_eq!(value(&book, position).unwrap().score.points(), *points, "{position}");
        }
    }
}

#[test]
fn our_own_search_outranks_a_claim_and_a_proof_outranks_both() {
    let (book, position) = (Book::in_memory().unwrap(), parse(Game::RENJU, "h8 h9"));
    let proof = BookScore { proof: Certainty::Outcome, ..estimate(Score::loss_in(30).points(), 1) };
    let claim = BookScore::claimed(Source::Yixin, Score::win_in(9), 40);
    let steps = [
        (claim, claim),
        (estimate(5, 9), estimate(5, 9)),
        (estimate(7, 8), estimate(5, 9)),
        (claim, estimate(5, 9)),
        (proof, proof),
        (claim, proof),
    ];
    for (added, expected) in steps {
        edited(&book, |edit| edit.merge(&position, Entry::scored(added)));
        assert_eq!(value(&book, &position), Some(expected));
    }
}

#[test]
fn one_known_move_says_nothing_of_a_position_unless_it_wins() {
    let (book, start) = (Book::in_memory().unwrap(), parse(Game::RENJU, "h8"));
    let [poor, winning] = ["h8 a1", "h8 h9"].map(|text| parse(Game::RENJU, text));
    edited(&book, |edit| {
        edit.add_path(&start, &[])?;
        edit.merge(&poor, Entry::scored(estimate(900, 20)))
    });
    assert_eq!(value(&book, &start), None);
    assert!(book.probe(&start).unwrap().best().is_none());

    edited(&book, |edit| {
        edit.merge(&winning, Entry::scored(BookScore::claimed(Source::Yixin, Score::loss_in(8), 5)))
    });
    assert_eq!(value(&book, &start), Some(BookScore::claimed(Source::Yixin, Score::win_in(9), 6)));

    // Our own search of the position finds no such win, so the claim no longer counts.
    edited(&book, |edit| edit.merge(&start, Entry::scored(estimate(-40, 4))));
    assert_eq!(value(&book, &start), Some(estimate(-40, 4)));
    assert!(book.probe(&start).unwrap().best().is_none());
}

#[test]
fn counts_are_those_of_the_games_that_reach_a_position_and_adding_them_again_adds_nothing() {
    let mut rng = fastrand::Rng::with_seed(3);
    let small = Variant::new(Game::Othello, Some(4)).unwrap();
    let games: Vec<Record> =
        (0..150).map(|index| random_game(&mut rng, small, if index % 9 == 0 { 3 } else { 99 })).collect();
    let book = Book::in_memory().unwrap();
    for _ in 0..2 {
        edited(&book, |edit| {
            edit.begin_file()?;
            games.iter().try_for_each(|game| edit.add_record(game, false))
        });
    }
    assert_eq!(book.size().unwrap(), (0, 150));
    for position in games[1].positions().iter().take(5) {
        let reaches = |game: &&Record| {
            game.positions().iter().any(|other| other.canonical().0 == position.canonical().0)
        };
        let winners: Vec<_> =
            games.iter().filter(reaches).map(|game| game.ending().map(|ending| ending.winner)).collect();
        let count = |winner| winners.iter().filter(|&&found| found == Some(winner)).count() as u64;
        let [black_wins, white_wins] = crate::base::Color::BOTH.map(Some).map(count);
        let expected = Counts { games: winners.len() as u64, black_wins, draws: count(None), white_wins };
        let summary = book.summary(position, &Default::default()).unwrap();
        assert_eq!(summary.facts.counts, expected);
        for listed in summary.moves {
            let step = [position.canonical().0, position.after(listed.mv).unwrap().canonical().0];
            let makes_step = |game: &&Record| {
                let positions: Vec<_> = game.positions().iter().map(|other| other.canonical().0).collect();
                positions.windows(2).any(|pair| pair == step)
            };
            assert_eq!(listed.played, games.iter().filter(makes_step).count() as u64);
        }
    }
}

#[test]
fn a_book_for_edax_reads_back_with_the_same_scores_as_claims() {
    let (book, again) = (Book::built_in(Game::Othello).unwrap(), Book::in_memory().unwrap());
    let (bytes, left_out) = edax::write(&book).unwrap();
    edited(&again, |edit| edax::read(&bytes[..], edit));
    let records = u32::from_le_bytes(bytes[38..42].try_into().unwrap());
    assert_eq!(u64::from(records) + left_out, book.size().unwrap().0);
    for text in ["", "f5", "f5d6c3", "f5f6e6f4"] {
        let [ours, theirs] = [&book, &again].map(|book| value(book, &parse(Game::Othello, text)).unwrap());
        assert!((ours.score - theirs.score).abs() <= 50 && theirs.source == Source::Edax, "{text}");
    }
    assert!(edax::read(&bytes[..bytes.len() - 1], &mut again.edit().unwrap()).is_err());
}

#[test]
fn egaroucids_leaf_becomes_a_move() {
    let Position::Othello(board) = parse(Game::Othello, "f5") else { unreachable!() };
    let (board, d6) = (board.board::<u64>(), 43);
    let record =
        [&board.player.to_le_bytes()[..], &board.opponent.to_le_bytes(), &[2, 21, 0, 0, 0, 0, 2, d6, 21]]
            .concat();
    let book = Book::in_memory().unwrap();
    edited(&book, |edit| egaroucid::read(&[&b"DICUORAGE\x03\x01\0\0\0"[..], &record].concat()[..], edit));
    assert_eq!(
        value(&book, &parse(Game::Othello, "e6f4")),
        Some(BookScore::claimed(Source::Egaroucid, Score::new(-200), 20))
    );
}

fn stones(text: &str) -> Stones {
    let Position::FiveInARow(position) = parse(Game::RENJU, text) else { unreachable!() };
    Stones::of(&position).unwrap()
}

#[test]
fn yixins_database_keeps_its_layout_and_passes_through_a_book() {
    let mut database = Database::default();
    database.get_or_add(&stones("h8")).comment = "two\n\"lines\" 黒".into();
    database.set_board_text(&stones("h8"), Point::new(7, 8), "ab");
    *database.get_or_add(&stones("h8 h9")) = DbRecord::of_book_score(estimate(-29_991, 12));
    assert_eq!(stones("h8 h9").key(), [2, 15, 15, 7, 7, 6, 7]);
    assert_eq!(database.get(&stones("h8")).unwrap().text(), "@BTXT@76ab\x08two\n\"lines\" 黒");
    assert_eq!(database.get(&stones("h8 i8")).unwrap().shown(), "w10");

    let bytes = database.to_bytes().unwrap();
    let mut packed = lz4_flex::frame::FrameEncoder::new(Vec::new());
    std::io::Write::write_all(&mut packed, &bytes).unwrap();
    assert!(Database::read(&packed.finish().unwrap()[..]).unwrap() == database);
    assert!((1..bytes.len()).all(|length| Database::read(&bytes[..length]).is_err()));

    let book = Book::in_memory().unwrap();
    edited(&book, |edit| database.add_to(edit).map(drop));
    let entry = book.entry(&Key::of(&parse(Game::RENJU, "h8 g8"))).unwrap().unwrap();
    assert_eq!(
        (entry.label.as_str(), entry.value),
        ("ab", Some(BookScore::claimed(Source::Yixin, Score::loss_in(9), 12)))
    );
    let (again, _) = Database::of_book(&book).unwrap();
    assert_eq!(again.get(&stones("h8 h9")), database.get(&stones("h8 h9")));
    assert_eq!(again.get(&stones("h8")).unwrap().text(), database.get(&stones("h8")).unwrap().text());
}

#[test]
fn pruning_the_database_spares_what_another_move_order_reaches() {
    let mut database = Database::default();
    let lines = ["h8", "h8 h9", "h8 h9 j10", "h8 h9 j10 a1", "h8 h9 c3", "c3 h9"];
    for text in lines {
        database.get_or_add(&stones(text));
    }
    database.prune(&stones("h8"), |_| true, false);
    assert_eq!(
        lines.map(|text| database.get(&stones(text)).is_some()),
        [true, false, false, false, true, true]
    );
}
