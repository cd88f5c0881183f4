// What both pages show. A review is the JSON of `monoku review`, which docs/study.md describes.

import type { ReviewedDecision } from "../../bindings/wasm/js/protocol.js";

export type { ReviewedDecision };

export type Color = "black" | "white";

/** A point such as "h8", or "pass". */
export type Move = string;

export interface Shape {
  game: string;
  size: number;
}

export interface Ending {
  winner: Color | null;
  /** Othello: the winner's lead in discs. */
  margin?: number | null;
  forfeit?: "resignation" | "time" | "other" | null;
}

export interface Choice {
  move: Move;
  score: number;
  proof: string;
  /** The review page has the lines apart. */
  pv?: Move[];
}

export interface ReviewedMove {
  number: number;
  ply: number;
  color: Color;
  move: Move;
  score: number;
  proof: string;
  best: Move;
  best_score: number;
  best_proof: string;
  loss: number;
  mistake: boolean;
  choices: Choice[];
  remarks: string[];
  missed_win?: boolean;
  foul?: string | null;
  /** Five in a row, on a losing move: the opponent's win after a pass, and the moves that hold. */
  threat?: { kind: "five" | "vcf" | "vct"; pv: Move[] } | null;
  defences?: Move[];
}

export interface Review extends Shape {
  view: Color;
  turning_point: number | null;
  total_loss: Record<Color, number>;
  interrupted: boolean;
  moves: ReviewedMove[];
  decisions?: ReviewedDecision[];
}
