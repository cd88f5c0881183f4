//! One conversation: taking a line apart, and writing its replies.

use std::io;
use std::ops::ControlFlow;

use serde_json::{Map, Value, json};

use super::fields::{Fields, Refusal};
use super::questions::Question;
use crate::base::excerpt;
use crate::engine::{Analysis, Assets, Engine};
use crate::protocol::options::Options;
use crate::protocol::session::{Output, Request, Session};
use crate::search::StopSignal;

const COMMANDS: &str = "analyze, solve, forbid, opening, review, moves or stop";

pub struct Json {
    options: Options,
    /// As the command line gave it. A request may choose another book for itself.
    assets: Assets,
    engine: Engine,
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

impl Json {
    pub fn new(options: Options, assets: Assets) -> Json {
        Json { options, engine: Engine::new(options.settings, assets.clone()), assets }
    }

    /// None for a `stop`, which the input thread has carried out. `send` takes the replies before the last.
    fn answer(
        &mut self,
        mut fields: Fields,
        request: &Request,
        send: &mut (dyn FnMut(Value) + Send),
    ) -> Result<Option<Value>, Refusal> {
        let command: String = fields.take("do")?.ok_or_else(|| format!("do must be {COMMANDS}"))?;
        if command == "stop" {
            return fields.finish().map(|()| None);
        }
        let text: String = fields.take("position")?.unwrap_or_default();
        let seed = fields.take("seed")?.or(self.options.seed_is_given.then_some(self.options.skill.seed));
        let board = fields.board(self.options.variant, seed)?;
        let streams = matches!(command.as_str(), "analyze" | "solve") && fields.flag("stream")?;
        let labelled = |mut answer: Value, is_final: bool| {
            if streams {
                answer["final"] = is_final.into();
            }
            answer["position"] = text.as_str().into();
            answer
        };
        let progress = &mut |analysis: &Analysis| {
            if streams {
                send(labelled(json!(analysis), false));
            }
        };

        let Json { options, assets, engine } = self;
        let question = Question { fields, text: &text, board, seed, options, assets, engine, request };
        let answer = match command.as_str() {
            "analyze" => question.analyze(progress)?,
            "solve" => question.solve(progress)?,
            "forbid" => question.forbid()?,
            "opening" => question.opening()?,
            "moves" => question.moves()?,
            "review" => return question.review().map(Some),
            other => return Err(format!("do must be {COMMANDS}, not {}", excerpt(other)).into()),
        };
        Ok(Some(labelled(answer, true)))
    }
}

impl Session for Json {
    fn handle(&mut self, request: &Request, output: &mut Output) -> io::Result<ControlFlow<()>> {
        let mut object = match &request.line {
            Ok(line) if line.trim().is_empty() => return Ok(ControlFlow::Continue(())),
            Ok(line) => {
                serde_json::from_str::<Map<_, _>>(line).map_err(|cause| format!("not a JSON object: {cause}"))
            }
            Err(too_long) => Err(too_long.to_string()),
        };
        let id = object.as_mut().ok().and_then(|object| object.shift_remove("id"));
        // A write that fails stops the search, and fails again below.
        let mut send = |answer| drop(output.line(reply(id.as_ref(), answer)));
        let answer =
            object.map_err(Refusal::from).and_then(|object| self.answer(Fields(object), request, &mut send));
        let last = match answer {
            Ok(None) => return Ok(ControlFlow::Continue(())),
            Ok(Some(answer)) => answer,
            Err(Refusal { message, column: None }) => json!({"error": message}),
            Err(Refusal { message, column: Some(column) }) => json!({"error": message, "column": column}),
        };
        output.line(reply(id.as_ref(), last)).map(ControlFlow::Continue)
    }

    fn ponder(&mut self, _: &StopSignal) {}
}
