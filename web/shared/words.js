// What both pages say, in English. The board's translations have the same keys.

export const sharedWords = {
  /** The language of dates and numbers. */
  locale: "en-GB",
  black: "Black",
  white: "White",
  pass: "pass",
  /** @type {Record<string, string>} */
  games: {
    othello: "Othello",
    renju: "Renju",
    freestyle: "Gomoku, freestyle",
    standard: "Gomoku, standard",
    caro: "Caro",
    "caro-exact": "Caro, exactly five",
  },
  /** @type {Record<string, string>} */
  fouls: { overline: "overline", "double-four": "double four", "double-three": "double three" },

  draw: "Draw",
  /** @type {(side: string) => string} */
  wins: (side) => `${side} wins`,
  /** @type {(side: string, discs: number) => string} */
  winsBy: (side, discs) => `${side} wins by ${discs}`,
  /** @type {Record<"resignation" | "time" | "other", (side: string) => string>} */
  winsByForfeit: {
    resignation: (side) => `${side} wins by resignation`,
    time: (side) => `${side} wins on time`,
    other: (side) => `${side} wins by forfeit`,
  },

  move: "Move",
  score: "Score",
  best: "Best",
  loss: "Loss",
  /** @type {Record<string, string>} By the engine's own words. */
  remarks: {
    "turning point": "turning point",
    "missed win": "missed win",
    foul: "foul",
    mistake: "mistake",
    "leaves the book": "leaves the book",
  },
  /** @type {Record<string, string>} The first words of an opening's decisions. */
  decisions: { swap: "swap", stay: "stay", add: "add two", declare: "declare", offer: "offer", keep: "keep" },
  threatKinds: { five: "a five", vcf: "a VCF", vct: "a VCT" },
  /** @type {(kind: string, move: string) => string} */
  threatWas: (kind, move) => `The threat was ${kind}, from ${move}.`,
  /** @type {(moves: string) => string} */
  defencesWere: (moves) => `Defences that hold: ${moves}.`,
  /** @type {(number: number, side: string, move: string, remarks: string) => string} */
  played: (number, side, move, remarks) =>
    `Move ${number}: ${side} played ${move}${remarks && ` (${remarks})`}.`,
  /** @type {(move: string, loss: string) => string} */
  isBetter: (move, loss) => `${move} is ${loss} better.`,
  /** @type {(number: number | null) => string} */
  turningPointAt: (number) => `Turning point: ${number === null ? "none" : `move ${number}`}.`,
  /** @type {(black: string, white: string) => string} */
  totalLoss: (black, white) => `Total loss: Black ${black}, White ${white}.`,
  interrupted: "Interrupted: the earlier moves were not reviewed.",
  /** @type {(side: string) => string} */
  scoresAreDiscs: (side) => `Scores are ${side}'s lead in discs.`,
  /** @type {(side: string) => string} */
  scoresAreChances: (side) => `Scores are ${side}'s chance of winning.`,
  provenLegend: "Bold ones are proven: = exactly, ! in their outcome. The rest are estimates.",
  markLegend: "On the board the best move is blue, and the played one orange.",
};

/** @typedef {typeof sharedWords} SharedWords */
