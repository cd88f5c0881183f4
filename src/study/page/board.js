// Playing moves on a board, and drawing it. The moves are known to be legal.

const byId = id => document.getElementById(id);
const isOthello = game => game.game === "othello";
const other = color => (color === "black" ? "white" : "black");
const SYMBOLS = { black: "X", white: "O" };

// Text from a record only ever becomes textContent.
function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

// The column and row from the top left, counted from 0.
function placeOf(game, move) {
  const row = Number(move.slice(1));
  return [move.charCodeAt(0) - 97, isOthello(game) ? row - 1 : game.size - row];
}

function flipDiscs(game, cells, [x, y], turn) {
  const cellAt = (x, y) => (x >= 0 && x < game.size ? cells[y * game.size + x] : undefined);
  for (const dx of [-1, 0, 1]) {
    for (const dy of [-1, 0, 1]) {
      let steps = 1;
      while (cellAt(x + steps * dx, y + steps * dy) === SYMBOLS[other(turn)]) steps++;
      if (cellAt(x + steps * dx, y + steps * dy) !== SYMBOLS[turn]) continue;
      for (let step = 1; step < steps; step++) cells[(y + step * dy) * game.size + x + step * dx] = SYMBOLS[turn];
    }
  }
}

function cellsAfter(game, moves) {
  const cells = [...game.start.cells];
  let turn = game.start.turn;
  for (const move of moves) {
    if (move !== "pass") {
      const [x, y] = placeOf(game, move);
      cells[y * game.size + x] = SYMBOLS[turn];
      if (isOthello(game)) flipDiscs(game, cells, [x, y], turn);
    }
    turn = other(turn);
  }
  return cells;
}

function drawGrid(board, game) {
  const size = game.size, inset = isOthello(game) ? 0.5 : 0;
  board.setAttribute("viewBox", `-0.2 -0.2 ${size + 0.8} ${size + 0.8}`);
  add(board, "rect", { x: 0.5, y: 0.5, width: size, height: size, fill: isOthello(game) ? "#2c8057" : "#e2bb78" });
  for (let line = 1 - inset; line <= size + inset; line++) {
    const d = `M${line} ${1 - inset}V${size + inset}M${1 - inset} ${line}H${size + inset}`;
    add(board, "path", { d, stroke: "#0008", "stroke-width": size / 400 });
  }
  const label = { fill: "var(--faint)", "font-size": Math.min(0.5, size / 32) };
  for (let line = 1; line <= size; line++) {
    add(board, "text", { ...label, x: line, y: 0.18 }, String.fromCharCode(96 + line));
    add(board, "text", { ...label, x: 0.15, y: line }, isOthello(game) ? line : size + 1 - line);
  }
}

// `numbered` are the last of `moves`. Each of `choices` has a move, a label, a colour and what a click does.
function drawBoard(game, { moves, fouls = [], numbered = [], choices = [] }) {
  const board = byId("board"), cells = cellsAfter(game, moves);
  const centreOf = move => placeOf(game, move).map(line => line + 1);
  const isPoint = move => move !== undefined && move !== "pass";
  board.replaceChildren();
  drawGrid(board, game);
  cells.forEach((cell, index) => {
    const cx = 1 + (index % game.size), cy = 1 + Math.floor(index / game.size);
    if (cell === "#") add(board, "rect", { x: cx - 0.5, y: cy - 0.5, width: 1, height: 1, fill: "#555" });
    if (cell === "X" || cell === "O") {
      const fill = cell === "X" ? "#161616" : "#f7f7f2";
      add(board, "circle", { class: `piece ${cell}`, cx, cy, r: 0.43, fill, stroke: "#0009", "stroke-width": 0.02 });
    }
  });
  for (const [x, y] of fouls.map(centreOf)) {
    add(board, "path", { class: "foul", d: `M${x - 0.2} ${y - 0.2}l.4 .4m0-.4l-.4 .4`, stroke: "#c62214", "stroke-width": 0.09 });
  }
  if (isPoint(moves.at(-1))) {
    const [cx, cy] = centreOf(moves.at(-1));
    add(board, "circle", { cx, cy, r: 0.43, fill: "none", stroke: "#e5412f", "stroke-width": 0.07 });
  }
  numbered.forEach((move, index) => {
    if (!isPoint(move)) return;
    const [x, y] = centreOf(move), fill = cells[(y - 1) * game.size + x - 1] === "X" ? "#fff" : "#111";
    add(board, "text", { x, y, fill, "font-size": 0.45 }, index + 1);
  });
  for (const { move, label, fill, follow } of choices.filter(choice => isPoint(choice.move))) {
    const [x, y] = centreOf(move);
    add(board, "circle", { class: "choice", cx: x, cy: y, r: 0.46, fill }).onclick = follow;
    add(board, "text", { x, y, fill: "#111", "font-size": isOthello(game) ? 0.28 : 0.38, "font-weight": 600 }, label);
  }
}
