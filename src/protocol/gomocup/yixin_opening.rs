//! Yixin-Board's dialogues for Swap2 and Soosorv.
//!
//! The GUI sends the stones but not the earlier swaps. They change no later decision, so each counts as a stay.

use super::command::{SoosorvStep, Swap2Step};
use super::error::{CommandError, Reply};
use super::opening::{Negotiator, place_all, take};
use crate::base::Point;
use crate::game::GameState;
use crate::renju::{Decision, MAX_OFFERS, OpeningRule, Symmetries};

/// The GUI plays Soosorv-8, but lets a person declare more.
const ENGINES_RULE: OpeningRule = OpeningRule::Soosorv(8);
const PERSONS_RULE: OpeningRule = OpeningRule::Soosorv(MAX_OFFERS);

/// `board` holds the stones that `YXBOARD` has set.
pub fn swap2(negotiator: &mut Negotiator, step: Swap2Step, board: &[Point]) -> Reply {
    match step {
        Swap2Step::Open => {
            let mut game = negotiator.swap2_game(&[])?;
            negotiator.open(&mut game)?;
            Ok(move_lines("SWAP2", &game, 0))
        }
        Swap2Step::AnswerThree if board.len() == 3 => {
            let mut game = negotiator.swap2_game(board)?;
            match negotiator.answer_three_stones(&mut game)? {
                Decision::Add => Ok(move_lines("SWAP2", &game, 3)),
                decision => Ok(yes_or_no("SWAP2 SWAP1", decision == Decision::Swap)),
            }
        }
        Swap2Step::AnswerFive if board.len() == 5 => {
            let mut game = negotiator.swap2_game(board)?;
            let decision = decide(negotiator, &mut game)?;
            // The opener says yes to keep Black.
            Ok(yes_or_no("SWAP2 SWAP2", decision == Decision::Stay))
        }
        Swap2Step::AnswerThree => Err(CommandError::StepNeedsBoard(3)),
        Swap2Step::AnswerFive => Err(CommandError::StepNeedsBoard(5)),
    }
}

pub fn soosorv(negotiator: &mut Negotiator, step: SoosorvStep, points: &[Point]) -> Reply {
    match step {
        SoosorvStep::Open => {
            let mut game = negotiator.new_game(PERSONS_RULE)?;
            negotiator.open(&mut game)?;
            Ok(move_lines("SOOSORV", &game, 0))
        }
        SoosorvStep::FirstSwap => {
            let mut game = after_three_stones(negotiator, PERSONS_RULE, points)?;
            let decision = decide(negotiator, &mut game)?;
            Ok(yes_or_no("SOOSORV SWAP1", decision == Decision::Swap))
        }
        SoosorvStep::FourthMove => play_fourth_and_declare(negotiator, points),
        SoosorvStep::SecondSwap { declared } => {
            let mut game = after_four_stones(negotiator, points)?;
            take(&mut game, Decision::Declare(declared))?;
            let decision = decide(negotiator, &mut game)?;
            Ok(yes_or_no("SOOSORV SWAP2", decision == Decision::Swap))
        }
        SoosorvStep::Offer { declared } => offer(negotiator, points, declared),
        SoosorvStep::Keep => keep(negotiator, points),
    }
}

/// One decision, with all the time for a move.
fn decide(negotiator: &mut Negotiator, game: &mut GameState) -> Result<Decision, CommandError> {
    negotiator.decide(game, negotiator.move_limits(game))
}

fn after_three_stones(
    negotiator: &Negotiator,
    rule: OpeningRule,
    points: &[Point],
) -> Result<GameState, CommandError> {
    if points.len() != 3 {
        return Err(CommandError::StepNeedsStones(3));
    }
    let mut game = negotiator.new_game(rule)?;
    place_all(&mut game, points)?;
    Ok(game)
}

fn after_four_stones(negotiator: &Negotiator, points: &[Point]) -> Result<GameState, CommandError> {
    if points.len() != 4 {
        return Err(CommandError::StepNeedsStones(4));
    }
    let mut game = after_three_stones(negotiator, PERSONS_RULE, &points[..3])?;
    take(&mut game, Decision::Stay)?;
    place_all(&mut game, &points[3..])?;
    Ok(game)
}

fn play_fourth_and_declare(negotiator: &mut Negotiator, points: &[Point]) -> Reply {
    let mut game = after_three_stones(negotiator, ENGINES_RULE, points)?;
    take(&mut game, Decision::Stay)?;
    let half = negotiator.move_limits(&game).divided(2);
    negotiator.decide(&mut game, half)?;
    let Decision::Declare(count) = negotiator.decide(&mut game, half)? else {
        unreachable!("only a declaration is legal after the fourth move")
    };
    let fourth = move_lines("SOOSORV", &game, 3).concat();
    Ok(vec![format!("{fourth} {count}")])
}

fn offer(negotiator: &mut Negotiator, points: &[Point], declared: usize) -> Reply {
    let mut game = after_four_stones(negotiator, points)?;
    take(&mut game, Decision::Declare(declared))?;
    take(&mut game, Decision::Stay)?;
    let Decision::Offer(offers) = decide(negotiator, &mut game)? else {
        unreachable!("only offers are legal after the second swap")
    };
    let mut lines = vec!["MESSAGE SOOSORV MOVE5 REFRESH".to_string()];
    for point in offers {
        lines.push(format!("MESSAGE SOOSORV MOVE5 {}", spaced(point)));
    }
    lines.push("MESSAGE SOOSORV MOVE5 DONE".into());
    Ok(lines)
}

/// `points` are the four stones and then the offers.
fn keep(negotiator: &mut Negotiator, points: &[Point]) -> Reply {
    if points.len() <= 4 {
        return Err(CommandError::StepNeedsOffers);
    }
    let (stones, offers) = points.split_at(4);
    let mut game = after_four_stones(negotiator, stones)?;
    // The GUI lets symmetric offers through, and waits for ever after an error.
    let opening = game.opening().expect("the game has an opening rule");
    let offers = Symmetries::of(opening.position()).distinct(offers.iter().copied());
    take(&mut game, Decision::Declare(offers.len()))?;
    take(&mut game, Decision::Stay)?;
    take(&mut game, Decision::Offer(offers))?;
    let Decision::Keep(point) = decide(negotiator, &mut game)? else {
        unreachable!("only keeping one is legal after the offers")
    };
    Ok(vec![format!("MESSAGE SOOSORV MOVE5C {}", spaced(point))])
}

fn spaced(point: Point) -> String {
    format!("{} {}", point.x, point.y)
}

/// One line for each move that `game` has after its first `known`.
fn move_lines(rule: &str, game: &GameState, known: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for (index, mv) in game.moves().iter().enumerate().skip(known) {
        if let Some(point) = mv.point() {
            lines.push(format!("MESSAGE {rule} MOVE{} {}", index + 1, spaced(point)));
        }
    }
    lines
}

fn yes_or_no(label: &str, yes: bool) -> Vec<String> {
    vec![format!("MESSAGE {label} {}", if yes { "YES" } else { "NO" })]
}
