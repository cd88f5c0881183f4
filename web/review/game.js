// Drawing one game at one place.

import { drawBoard } from "../shared/board.js";
import { byId, h, render, revealCurrentRow } from "../shared/dom.js";
import { joinFacts, openingText } from "../shared/facts.js";
import { drawGraph } from "../shared/graph.js";
import { isOthello } from "../shared/points.js";
import { choiceMarks, legendOf, sentenceOn, verdictOn } from "../shared/review.js";
import { scoreText } from "../shared/scores.js";
import { reviewTable } from "../shared/table.js";
import { sharedWords } from "../shared/words.js";
import { dateOf, resultOf, titleOf } from "./heading.js";
import { followLine } from "./place.js";
import { cellsAfter } from "./replay.js";

/** @import { Picture } from "../shared/board.js" */
/** @import { Move } from "../shared/types.js" */
/** @import { Place } from "./place.js" */
/** @import { PageGame, PageMove } from "./types.js" */

/**
 * @typedef {object} Scene
 * @property {Picture} picture
 * @property {string} remark
 * @property {string} [comment]
 * @property {{ text: string, line: Move[] }[]} buttons Each leads to a line from the same move.
 */

/**
 * @param {PageGame} game
 * @returns {Scene}
 */
function finalScene(game) {
  const cells = cellsAfter(game, game.line);
  const discs = (/** @type {string} */ symbol) => [...cells].filter((cell) => cell === symbol).length;
  const count = isOthello(game) ? `, with ${discs("X")} black discs and ${discs("O")} white` : "";
  const result = resultOf(game);
  return {
    picture: { shape: game, cells, last: game.line.at(-1), fouls: game.fouls.at(-1) },
    remark: `The final position${count}. ${result && `${result}.`}`,
    buttons: [],
  };
}

/**
 * @param {PageGame} game
 * @param {PageMove} move
 * @returns {Scene}
 */
function moveScene(game, move) {
  const before = game.line.slice(0, move.ply - 1);
  const buttons = move.choices.map((choice) => {
    const role =
      choice.move === move.move ? ", played" : choice.move === move.steps?.[0].move ? ", proof" : "";
    return {
      text: `${choice.move} ${scoreText(game, choice.score, choice.proof)}${role}`,
      line: [choice.move],
    };
  });
  if (move.threat) buttons.push({ text: "The threat", line: ["pass", move.threat.pv[0]] });
  return {
    picture: {
      shape: game,
      cells: cellsAfter(game, before),
      last: before.at(-1),
      fouls: game.fouls[before.length],
      marks: choiceMarks(game, move),
    },
    remark: sentenceOn(game, move, sharedWords),
    comment: game.comments[before.length],
    buttons,
  };
}

/**
 * @param {Place} place
 * @param {PageMove} move
 * @returns {Scene}
 */
function lineScene(place, move) {
  const { game, line } = place;
  const { taken, next, isProof } = followLine(place);
  const name = (/** @type {Move} */ move) => (isProof && move === "pass" ? "any other" : move);
  const ending = next.length > 0 ? "" : isProof ? " That wins." : " The line ends here.";
  const buttons = next.map((step) => ({ text: name(step.move), line: [...line, step.move] }));
  return {
    picture: {
      shape: game,
      cells: cellsAfter(game, [...game.line.slice(0, move.ply - 1), ...line]),
      last: line.at(-1),
      numbered: line,
      fouls: taken.at(-1)?.fouls,
      branches: isProof ? next.map((step) => ({ move: step.move, label: "" })) : [],
    },
    remark: `${isProof ? "Proof" : "Line"} for move ${move.number}: ${line.map(name).join(", ")}.${ending}`,
    buttons: [...buttons, { text: "Back to the game", line: [] }],
  };
}

/** @param {PageGame} game */
export function drawHeading(game) {
  const { games } = sharedWords;
  const foulLegend = game.game === "renju" ? " A cross is a foul for Black." : "";
  document.title = titleOf(game);
  render(byId("players"), [titleOf(game)]);
  render(byId("facts"), [
    joinFacts(games[game.game], game.event, dateOf(game), openingText(game.opening), resultOf(game)),
  ]);
  render(byId("game-comment"), [game.comment]);
  render(byId("verdict"), [verdictOn(game, sharedWords)]);
  render(byId("legend"), [legendOf(game, sharedWords) + foulLegend]);
}

/**
 * @param {Place} place
 * @param {{ onLine: (line: Move[]) => void, onMove: (index: number) => void }} handlers
 */
export function drawPlace(place, { onLine, onMove }) {
  const { game, index, line } = place;
  const move = game.moves.at(index);
  const scene = !move ? finalScene(game) : line.length > 0 ? lineScene(place, move) : moveScene(game, move);
  const buttons = scene.buttons.map(({ text, line }) => h("button", { onclick: () => onLine(line) }, text));
  const hadFocus = byId("choices").contains(document.activeElement);

  drawBoard(byId("board"), scene.picture);
  render(byId("remark"), [scene.remark]);
  render(byId("comment"), [scene.comment]);
  render(byId("choices"), buttons);
  if (hadFocus) byId("choices").querySelector("button")?.focus();
  drawGraph(byId("graph"), game, index);
  render(byId("list"), [reviewTable(game, index, onMove, sharedWords)]);
  revealCurrentRow(byId("list"));
}
