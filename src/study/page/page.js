
// The index of games, and stepping through one.

const games = JSON.parse(byId("data").textContent);
const CHOICE_COLORS = { best: "#8fd0ff", played: "#ffb3a7", other: "#e4e4dc" };

let game;
// The board is as it was before this one of the game's moves; one past the last is the final position.
let current;
// The nodes of a line that is being followed from there, each with a move and the nodes that may come next.
let path = [];

const nameOf = (game, color) => game[color] || color[0].toUpperCase() + color.slice(1);
const titleOf = game => `${nameOf(game, "black")} against ${nameOf(game, "white")}`;
const openingOf = game => (game.opening ? [game.opening.id, game.opening.name].filter(Boolean).join(" ") : "");
const lossesOf = game => ["black", "white"].map(color => game.total_loss[color].toFixed(1));

function scoreText(score, proof) {
  const discs = (score >= 0 ? "+" : "") + score.toFixed(proof === "exact" ? 0 : 1);
  return (isOthello(game) ? discs : `${score.toFixed(0)}%`) + ({ exact: "=", outcome: "!" }[proof] ?? "");
}

function remarksOn(move) {
  const all = [move.number === game.turning_point && "turning point", move.missed_win && "missed win", move.foul];
  const verdict = all.filter(Boolean).join(", ") || (move.mistake ? "mistake" : "");
  return [verdict, move.leaves_book && "leaves the book"].filter(Boolean).join(", ");
}

function treeOf(move, choice) {
  if (move.tree?.move === choice.move) return move.tree;
  return choice.pv.reduceRight((next, move) => [{ move, next }], [])[0];
}

function offerButtons(buttons) {
  const hadFocus = byId("choices").contains(document.activeElement);
  byId("choices").replaceChildren();
  for (const [text, onclick] of buttons) add(byId("choices"), "button", {}, text).onclick = onclick;
  if (hadFocus) byId("choices").firstChild?.focus();
}

function follow(node) {
  if (node) path.push(node);
  draw();
}

function drawGameMove(move) {
  const choices = move.choices.map(choice => {
    const kind = choice.move === move.best ? "best" : choice.move === move.move ? "played" : "other";
    const label = scoreText(choice.score, choice.proof);
    return { move: choice.move, label, fill: CHOICE_COLORS[kind], follow: () => follow(treeOf(move, choice)) };
  });
  drawBoard(game, { moves: game.line.slice(0, move.ply - 1), fouls: game.fouls[move.ply - 1], choices });
  const better = move.best === move.move ? "" : ` ${move.best} is ${move.loss.toFixed(1)} better.`;
  const remarks = remarksOn(move) && ` (${remarksOn(move)})`;
  byId("remark").textContent = `Move ${move.number}: ${move.color} played ${move.move}${remarks}.${better}`;
  offerButtons(choices.map(choice => {
    const role = choice.move === move.move ? ", played" : move.tree?.is_proof && choice.move === move.tree.move ? ", proof" : "";
    return [`${choice.move} ${choice.label}${role}`, choice.follow];
  }));
}

function drawLine(move) {
  const numbered = path.map(node => node.move), last = path.at(-1), isProof = path[0].is_proof;
  drawBoard(game, { moves: [...game.line.slice(0, move.ply - 1), ...numbered], fouls: last.fouls, numbered });
  const name = node => (isProof && node.move === "pass" ? "any other" : node.move);
  const endsOnDefence = path.length % 2 === 0;
  const ending = !isProof ? " The line ends here." : endsOnDefence ? " Another line wins this position." : " That wins.";
  const heading = `${isProof ? "Proof" : "Line"} for move ${move.number}`;
  byId("remark").textContent = `${heading}: ${path.map(name).join(", ")}.${last.next.length > 0 ? "" : ending}`;
  offerButtons([...last.next.map(node => [name(node), () => follow(node)]), ["Back to the game", () => goTo(current)]]);
}

function draw() {
  const move = game.moves[current];
  byId("comment").textContent = move && path.length === 0 ? game.comments[move.ply - 1] : "";
  if (!move) {
    drawBoard(game, { moves: game.line, fouls: game.fouls.at(-1) });
    byId("remark").textContent = "The final position.";
    offerButtons([]);
  } else if (path.length > 0) {
    drawLine(move);
  } else {
    drawGameMove(move);
  }
}

function goTo(index) {
  current = Math.max(0, Math.min(game.moves.length, index));
  path = [];
  draw();
  drawGraph(game, current);
  const rows = [...byId("moves").rows], list = byId("list");
  rows.forEach((row, index) => row.classList.toggle("current", index === current));
  if (rows[current]) list.scrollTop = rows[current].offsetTop - list.clientHeight / 2;
}

const actions = {
  first: () => goTo(0),
  back: () => (path.pop() ? draw() : goTo(current - 1)),
  next: () => (path.length > 0 ? follow(path.at(-1).next[0]) : goTo(current + 1)),
  last: () => goTo(game.moves.length),
  "next-mistake": () => {
    const flagged = [...game.moves.keys()].filter(index => isFlagged(game.moves[index]));
    goTo(flagged.find(index => index > current) ?? flagged[0] ?? current);
  },
  best: () => {
    const move = game.moves[current];
    if (move && path.length === 0) follow(treeOf(move, move.choices.find(choice => choice.move === move.best)));
  },
  leave: () => (path.length > 0 || games.length === 1 ? goTo(current) : (location.hash = "")),
};
const KEYS = { Home: "first", ArrowLeft: "back", ArrowRight: "next", End: "last", m: "next-mistake", b: "best", Escape: "leave" };

function listMoves() {
  byId("moves").replaceChildren();
  game.moves.forEach((move, index) => {
    const row = add(byId("moves"), "tr"), differs = move.best !== move.move;
    const cell = (text, proof) => add(row, "td", isProven(proof) ? { class: "proven" } : {}, text);
    cell(move.number);
    cell(`${move.color} ${move.move}`);
    cell(scoreText(move.score, move.proof), move.proof);
    cell(differs ? move.best : "");
    cell(differs ? scoreText(move.best_score, move.best_proof) : "", move.best_proof);
    cell(differs ? move.loss.toFixed(1) : "");
    cell(remarksOn(move));
    row.onclick = () => goTo(index);
  });
}

function showGame() {
  byId("players").textContent = document.title = titleOf(game);
  byId("facts").textContent = [game.game, game.event, game.date, openingOf(game), game.result].filter(Boolean).join(" · ");
  byId("game-comment").textContent = game.comment;
  listMoves();
  const [black, white] = lossesOf(game);
  byId("verdict").textContent =
    `Turning point: ${game.turning_point ? `move ${game.turning_point}` : "none"}. Total loss: black ${black}, white ${white}.` +
    (game.interrupted ? " Interrupted: the earlier moves were not reviewed." : "");
  byId("legend").textContent =
    `Scores are ${game.view}'s ${isOthello(game) ? "lead in discs" : "chance of winning"}. ` +
    "Bold ones and filled dots are proven: = exactly, ! in their outcome. The rest are estimates. " +
    `On the board the best move is blue and the played one red${game.game === "renju" ? ", and a cross is a foul for Black" : ""}.`;
  goTo(game.moves.findIndex(move => move.number === game.turning_point));
}

function listGames() {
  byId("index-title").textContent = `${games.length} games`;
  games.forEach((game, index) => {
    const row = add(byId("games"), "tr"), href = `#game-${index + 1}`;
    add(row, "td", {}, index + 1);
    const players = add(row, "td");
    add(players, "a", { href }, titleOf(game));
    add(players, "div", { class: "faint" }, [game.event, game.date].filter(Boolean).join(" · "));
    for (const text of [game.result ?? "", openingOf(game), lossesOf(game).join(" / "), game.turning_point ?? ""]) {
      add(row, "td", {}, text);
    }
    row.onclick = () => (location.hash = href);
  });
}

// The address names the game, so that the browser's own Back and bookmarks work.
function showWhatIsAddressed() {
  game = games.length === 1 ? games[0] : games[Number(location.hash.replace("#game-", "")) - 1];
  byId("index").hidden = Boolean(game);
  byId("game").hidden = !game;
  if (game) showGame();
  else document.title = "monoku review";
  byId(game ? "players" : "index-title").focus();
}

for (const button of document.querySelectorAll("nav button")) button.onclick = actions[button.id];
byId("graph").onclick = event => goTo(moveAtClick(game, event));
byId("filter").oninput = event => {
  const wanted = event.target.value.toLowerCase();
  for (const row of byId("games").rows) row.hidden = !row.textContent.toLowerCase().includes(wanted);
};
document.onkeydown = event => {
  const action = actions[KEYS[event.key] ?? KEYS[event.key.toLowerCase()]];
  if (game && action && !event.altKey && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    action();
  }
};
window.onhashchange = showWhatIsAddressed;
byId("to-index").hidden = games.length === 1;
listGames();
showWhatIsAddressed();
