
// The graph of a game's scores.

const GRAPH = { left: 8, width: 484, middle: 75, reach: 66, whole: 500 };
const isProven = proof => proof === "exact" || proof === "outcome";
const isFlagged = move => move.mistake || move.missed_win || move.foul;

// `current` is the index of a move.
function drawGraph(game, current) {
  const graph = byId("graph"), even = isOthello(game) ? 0 : 50;
  const reach = isOthello(game) ? Math.max(8, ...game.moves.map(move => Math.abs(move.score))) : 50;
  const x = index => GRAPH.left + (GRAPH.width * index) / Math.max(1, game.moves.length - 1);
  const y = score => GRAPH.middle - (GRAPH.reach * (score - even)) / reach;
  graph.replaceChildren();
  add(graph, "path", { d: `M0 ${GRAPH.middle}H${GRAPH.whole}`, stroke: "var(--line)" });
  add(graph, "path", { d: `M${x(Math.min(current, game.moves.length - 1))} 0V150`, stroke: "var(--mark)" });
  const ends = isOthello(game) ? [`+${reach.toFixed(0)}`, `-${reach.toFixed(0)}`] : ["100%", "0%"];
  ends.forEach((text, end) => add(graph, "text", { x: 20, y: 9 + 132 * end, fill: "var(--faint)", "font-size": 11 }, text));
  const points = game.moves.map((move, index) => [x(index), y(move.score)]).join(" ");
  add(graph, "polyline", { points, fill: "none", stroke: "var(--ink)" });
  game.moves.forEach((move, index) => {
    const stroke = isFlagged(move) ? "var(--bad)" : "var(--ink)", fill = isProven(move.proof) ? stroke : "var(--paper)";
    add(graph, "circle", { cx: x(index), cy: y(move.score), r: isFlagged(move) ? 4 : 2.2, fill, stroke });
  });
}

// The index of the move that is nearest to a click.
function moveAtClick(game, event) {
  const box = byId("graph").getBoundingClientRect();
  const share = (((event.clientX - box.left) * GRAPH.whole) / box.width - GRAPH.left) / GRAPH.width;
  return Math.round(Math.min(1, Math.max(0, share)) * (game.moves.length - 1));
}
