// What both pages show. A review is the JSON of `monoku review`, which docs/study.md describes.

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
  pv: Move[];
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
  leaves_book?: boolean;
  missed_win?: boolean;
  foul?: string | null;
}

export interface Review extends Shape {
  view: Color;
  turning_point: number | null;
  total_loss: Record<Color, number>;
  interrupted: boolean;
  moves: ReviewedMove[];
}
