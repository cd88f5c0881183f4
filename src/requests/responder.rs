//! Taking a request apart, and putting its replies together.

use serde_json::{Map, Value, json};

use super::board::about;
use super::defaults::Defaults;
use super::fields::{Fields, Refusal};
use super::proofs::Certificates;
use super::question::{Progress, Question};
use super::records;
use crate::base::excerpt;
use crate::engine::{Assets, Engine};
use crate::search::StopSignal;

const COMMANDS: &str = "analyze, solve, opening, review, play, puzzles, puzzle, judge, board, book, forbid, \
                        moves, follow, read, write, bench, about or stop";

#[derive(Default)]
pub struct Signals {
    pub stop: StopSignal,
    /// No more requests will come, so nothing else could stop an infinite search.
    pub input_ended: StopSignal,
}

pub struct Responder {
    defaults: Defaults,
    /// A request may choose another book for itself.
    assets: Assets,
    engine: Engine,
    certificates: Certificates,
}

/// `answer`, after the request's `id` if it has one.
fn reply(id: Option<&Value>, answer: Value) -> Value {
    let mut reply = Map::from_iter(id.map(|id| ("id".to_string(), id.clone())));
    if let Value::Object(fields) = answer {
        for (name, value) in fields {
            // A Renju opening's number is called `id` too, and gives way to the request's.
            let name = if name == "id" && id.is_some() { "opening_id".into() } else { name };
            reply.insert(name, value);
        }
    }
    reply.into()
}

impl Responder {
    pub fn new(defaults: Defaults, assets: Assets) -> Responder {
        let engine = Engine::new(defaults.settings, assets.clone());
        Responder { defaults, assets, engine, certificates: Certificates::default() }
    }

    /// The last reply to a line. `send` takes the replies before it. A blank line has none, and nor has a
    /// `stop`, which the caller must carry out through the `signals` of the earlier requests.
    pub fn respond(&mut self, line: &str, signals: &Signals, send: Progress) -> Option<Value> {
        if line.trim().is_empty() {
            return None;
        }
        let mut object: Map<String, Value> = match serde_json::from_str(line) {
            Ok(object) => object,
            Err(cause) => return Some(json!({"error": format!("not a JSON object: {cause}")})),
        };
        let id = object.shift_remove("id");
        let last = match self.answer(Fields(object), signals, &mut |step| send(reply(id.as_ref(), step))) {
            Ok(answer) => answer?,
            Err(Refusal { message, column: None }) => json!({"error": message}),
            Err(Refusal { message, column: Some(column) }) => json!({"error": message, "column": column}),
        };
        Some(reply(id.as_ref(), last))
    }

    fn answer(
        &mut self,
        mut fields: Fields,
        signals: &Signals,
        send: Progress,
    ) -> Result<Option<Value>, Refusal> {
        let command: String = fields.take("do")?.ok_or_else(|| format!("do must be {COMMANDS}"))?;
        let answer = match command.as_str() {
            "stop" => return fields.finish().map(|()| None),
            "about" => fields.finish().map(|()| about()),
            "follow" => self.certificates.follow(fields, &signals.stop),
            "read" => records::read(fields, self.defaults.variant),
            "write" => records::write(fields),
            _ => self.answer_question(&command, fields, signals, send),
        };
        answer.map(Some)
    }

    fn answer_question(
        &mut self,
        command: &str,
        mut fields: Fields,
        signals: &Signals,
        send: Progress,
    ) -> Result<Value, Refusal> {
        let text: String = fields.take("position")?.unwrap_or_default();
        let steps = fields.steps("moves")?;
        let seed = fields.take("seed")?.or(self.defaults.seed);
        let board = fields.board(self.defaults.variant, seed)?;
        let streams = matches!(command, "analyze" | "solve" | "review") && fields.flag("stream")?;
        // A judgement has a position of its own.
        let repeats_position = !matches!(command, "review" | "puzzles" | "judge" | "bench");
        let labelled = |mut answer: Value, is_final: bool| {
            if streams {
                answer["final"] = is_final.into();
            }
            if repeats_position {
                answer["position"] = text.as_str().into();
            }
            answer
        };
        let progress = &mut |step: Value| {
            if streams {
                send(labelled(step, false));
            }
        };

        let Responder { defaults, assets, engine, .. } = self;
        let stop = &signals.stop;
        let question = Question { fields, text: &text, steps, board, seed, defaults, assets, engine, stop };
        let answer = match command {
            "analyze" => question.analyze(&signals.input_ended, progress),
            "solve" => question.solve(progress),
            "play" => question.play(),
            "opening" => question.opening(),
            "review" => question.review(progress),
            "puzzles" => question.puzzles(),
            "puzzle" => question.puzzle(),
            "judge" => question.judge(),
            "bench" => question.bench(),
            "moves" => question.moves(),
            "forbid" => question.forbid(),
            "board" => question.board(),
            "book" => question.book(),
            other => Err(format!("do must be {COMMANDS}, not {}", excerpt(other)).into()),
        };
        Ok(labelled(answer?, true))
    }
}
