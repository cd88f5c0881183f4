// The data that src/study/page puts into the page.

import type { Color, Ending, Move, Review, ReviewedMove } from "../shared/types.js";

/** A move of a line or a proof. */
export interface Step {
  move: Move;
  /** Black's foul points after it. */
  fouls?: Move[];
  /** The steps that may follow, as places in the same list. Lines that meet share their later steps. */
  next: number[];
}

export interface PageMove extends ReviewedMove {
  /** The scored moves' lines, and a threat's, which starts with a pass. `fouls` runs beside `pv`. */
  lines: { pv: Move[]; fouls: Move[][] }[];
  /** The proof of a missed win. Its first step is the winning move. */
  steps?: Step[];
}

export interface PageGame extends Review {
  /** Which of the files it came from, and which of that file's games it is, both from 1. */
  file: number;
  number: number;
  black: string;
  white: string;
  event: string;
  date: string;
  /** The file's own words, where they say more than `ending`. */
  written_result: string;
  ending: Ending | null;
  count: number[] | null;
  opening: { id?: string | null; name: string } | null;
  start: { cells: string; turn: Color };
  line: Move[];
  comment: string;
  comments: string[];
  /** Black's foul points at the start, and after each move of `line`. */
  fouls: Move[][];
  moves: PageMove[];
}

export interface Collection {
  games: PageGame[];
  files: string[];
  faults: string[];
  /** How many games an interrupt left out. */
  unreviewed: number;
}
