//! The Smart Game Format, version 4.

use super::{Forfeit, Record};
use crate::base::Move;
use crate::game::{Game, Variant};

fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace(']', "\\]").replace(char::is_control, " ")
}

/// SGF counts from the top left. Row 1 is on top in Othello, and at the bottom in five in a row.
fn coordinates(mv: Move, variant: Variant) -> String {
    let Move::Place(point) = mv else { return String::new() };
    let row = if variant.game() == Game::Othello { point.y } else { variant.size() - 1 - point.y };
    [point.x, row].into_iter().map(|index| char::from(b'a' + index)).collect()
}

/// One game tree on one line. Each chosen move's comment is the mover's score and time.
pub fn write(record: &Record) -> String {
    let how = match record.forfeit {
        None => record.margin.map_or(String::new(), |margin| margin.to_string()),
        Some(Forfeit::Resignation) => "R".into(),
        Some(Forfeit::Time) => "T".into(),
        Some(Forfeit::Other) => "F".into(),
    };
    let result = record.winner.map_or("0".into(), |winner| format!("{}+{how}", winner.initial()));
    let [black, white] = record.players.map(escape);
    let game = record.variant.game();
    let mut text = format!(
        "(;FF[4]GM[{}]CA[UTF-8]AP[monoku:{}]SZ[{}]RU[{}]GN[{}]PB[{black}]PW[{white}]RE[{result}]GC[{}]",
        if game == Game::Othello { 2 } else { 4 },
        env!("CARGO_PKG_VERSION"),
        record.variant.size(),
        game.name(),
        record.number,
        escape(&record.reason),
    );
    for (color, played) in record.moves_by_color() {
        text += &format!(";{}[{}]", color.initial(), coordinates(played.mv, record.variant));
        if let Some(time) = played.time() {
            let score = played.score.map_or(String::new(), |score| format!("{score:+} "));
            text += &format!("C[{score}{:.3}s]", time.as_secs_f64());
        }
    }
    text + ")\n"
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Point;
    use crate::record::PlayedMove;

    #[test]
    fn text_stays_text_and_rows_follow_the_game() {
        let moves = [
            PlayedMove::unchosen(Move::Place(Point::new(5, 4))),
            PlayedMove { mv: Move::Pass, micros: Some(1_234_000), score: Some(2.5) },
        ];
        let othello = write(&Record::for_test(Game::Othello, &moves));
        let tail =
            r#"SZ[8]RU[othello]GN[1]PB[a\]B[a1]PW[b\\]RE[W+T]GC[said "\];)"];B[fe];W[]C[+2.5 1.234s])"#;
        assert!(othello.starts_with("(;FF[4]GM[2]") && othello.trim_end().ends_with(tail), "{othello}");
        let renju = write(&Record::for_test(Game::RENJU, &moves));
        assert!(renju.contains("GM[4]") && renju.contains(";B[fk]"), "{renju}");
    }
}
