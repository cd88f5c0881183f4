// The requests and replies of the JSON protocol, which protocol.md describes. Scores are for the side to move.

export type Color = "black" | "white";
export type Seat = "first" | "second";
/** Such as "h8" or "pass". */
export type Move = string;
export type Game = "othello" | "renju" | "freestyle" | "standard" | "caro" | "caro-exact";
export type Certainty = "estimate" | "selective" | "outcome" | "exact";
export type Foul = "overline" | "double-four" | "double-three";

export interface Variant {
  game?: Game;
  size?: number;
  blocked?: Move[] | "random";
}

export interface Where extends Variant {
  seed?: number;
  /** Position text. The default is the start. */
  position?: string;
  /** Played after `position`. They may be an opening's decisions, such as "swap" or "offer g7 j8". */
  moves?: string[];
}

export interface Search extends Where {
  /** In seconds. */
  time?: number;
  depth?: number;
  nodes?: number;
  /** The size of the table, in megabytes. */
  hash?: number;
  /** The module has only its vector kernels, and ignores this. */
  portable?: boolean;
  book?: "built-in" | "none";
}

export interface About {
  version: string;
  games: { name: Game; sizes: number[]; usual_size: number }[];
  opening_rules: { name: string; game: Game; sizes: number[] }[];
  formats: { name: string; extension: string }[];
  levels: number;
}

export interface Ending {
  winner: Color | null;
  /** Othello: the winner's lead. */
  margin: number | null;
  forfeit: "resignation" | "time" | "other" | null;
}

export interface OpeningName {
  id: string | null;
  name: string;
}

/** The decision that an opening rule asks for. */
export interface Due {
  player: Seat;
  color: Color;
  task: "place" | "swap" | "swap-or-add" | "swap-or-offer" | "declare" | "offer" | "keep";
  /** Of the central square in which the stone must go. */
  width?: number;
  /** How many offers are due, or the most that may be declared. */
  count?: number;
  /** The decisions that name no point, such as "swap" or "declare 2". */
  words: string[];
  offers: Move[];
}

export interface Board {
  game: Game;
  size: number;
  blocked: Move[];
  /** From left to right. A point's name is its column and its row. */
  columns: string[];
  /** From top to bottom. */
  rows: string[];
  /** From the top left: X, O, - or #. */
  cells: string;
  /** Of the next stone. */
  turn: Color;
  /** The position as a set-up. */
  text: string;
  /** Under an opening rule, the points that can be played, offered or kept. */
  legal: Move[];
  fouls: { move: Move; reason: Foul }[];
  outcome: Color | "draw" | null;
  ending: Ending | null;
  count: Record<Color, number>;
  opening: OpeningName | null;
  /** The set-up that `line` starts from. It is empty for the usual start. */
  start: string;
  /** With every pass. */
  line: Move[];
  due: Due | null;
  /** The colour that the opener holds now. */
  first_player: Color;
}

export interface BookMove {
  move: Move;
  score: number | null;
  proof: Certainty | null;
  depth: number | null;
  winrate?: number;
}

export interface Line {
  move: Move | null;
  score: number;
  proof: Certainty;
  pv: Move[];
  confidence?: number;
  winrate?: number;
  plies_to_five?: number;
}

export interface Analysis extends Line {
  depth: number;
  nodes: number;
  seconds: number;
  moves?: Line[];
  book?: true;
}

export interface WinLine {
  result: "win" | "none" | "holds" | "unknown";
  move: Move | null;
  pv: Move[];
  plies_to_five?: number;
  shortest?: boolean;
}

export interface ForcedWin extends WinLine {
  nodes: number;
  seconds: number;
  moves?: WinLine[];
  attacker?: Color;
  unique?: boolean;
  /** A line that ends in a second winning move. */
  second?: Move[];
  /** The proof, for `follow`. */
  certificate?: string;
}

export interface ProofStep {
  winner: Color;
  /** On the winner's turn. */
  move: Move | null;
  /** On the loser's turn: the defences that the proof names, longest first. Any other may be tried too. */
  defences: { move: Move; plies_to_five: number }[];
  plies_to_five: number;
}

export interface OpeningReport {
  id: string | null;
  name: string | null;
  offers: { move: Move; score: number }[];
  advice?: { player: Seat; color: Color; decision: string; score: number } | null;
  choices?: { decision: string; score: number; winrate?: number }[];
}

export interface ReviewedMove {
  number: number;
  ply: number;
  color: Color;
  /** The colour with which the player who chose the stone ended the opening. */
  player: Color | null;
  phase: "opening" | "midgame" | "endgame";
  move: Move;
  score: number;
  proof: Certainty;
  best: Move;
  best_score: number;
  best_proof: Certainty;
  pv: Move[];
  loss: number;
  mistake: boolean;
  depth: number;
  choices: { move: Move; score: number; proof: Certainty; pv: Move[] }[];
  position: string;
  leaves_book?: true;
  missed_win: boolean;
  remarks: string[];
  foul?: Foul | null;
  /** Five in a row, on a losing move: the opponent's win after a pass. */
  threat?: { kind: "five" | "vcf" | "vct"; pv: Move[] } | null;
  refutation?: Move[];
  defences?: Move[];
}

/** A swap, an offer or another choice under an opening rule. */
export interface ReviewedDecision {
  /** How many were on the board before it. */
  stones: number;
  player: Color | null;
  decision: string;
  score: number;
  best: string;
  best_score: number;
  loss: number;
  mistake: boolean;
  remarks: string[];
}

/** Its scores are from the side of `view`. */
export interface Review {
  game: Game;
  size: number;
  black: string;
  white: string;
  event: string;
  date: string;
  result: string | null;
  opening: OpeningName | null;
  view: Color;
  scale: "discs" | "percent";
  turning_point: number | null;
  total_loss: Record<Color, number>;
  interrupted: boolean;
  moves: ReviewedMove[];
  opening_rule: string | null;
  decisions: ReviewedDecision[];
}

export interface Puzzle {
  game: Game;
  size: number;
  position: string;
  color: Color;
  goal: "win" | "draw" | "best";
  move: Move;
  pv: Move[];
  score: number;
  /** If the task is to win in so many moves. */
  within: number | null;
  /** These are there if it comes from a game. */
  black?: string;
  white?: string;
  event?: string;
  date?: string;
  number?: number;
  played?: Move | null;
}

export interface Judgement {
  move: Move;
  verdict: "right" | "wrong" | "unknown";
  score: number;
  /** After a right answer: the best defence, and any forced passes. */
  replies: Move[];
  /** After those. */
  position: string;
  solved: boolean;
  refutation: Move[];
  solution: Move[];
  /** One sentence, in English. */
  text: string;
}

export interface TreeNode {
  /** Its index. The root has -1. */
  parent: number;
  move?: Move;
  comment?: string;
  label?: string;
  /** What else the file said. Hand it back as it is. */
  extra?: unknown;
}

export interface Tree {
  game: Game;
  size: number;
  blocked?: Move[];
  start?: string;
  black?: string;
  white?: string;
  event?: string;
  date?: string;
  /** As stated, such as "B+R". If it is empty, the board tells. */
  result?: string;
  opening?: { rule: string; decisions: string[] } | null;
  /** `write` ignores it. */
  iso_date?: string | null;
  /** `write` ignores it. */
  ending?: Ending | null;
  extra?: unknown;
  /** The root is first. Each other node comes after its parent, and a first child is the main line. */
  nodes: TreeNode[];
}

export interface BenchResult {
  suite: string;
  nodes: number;
  seconds: number;
  nodes_per_second: number;
  kernels: string;
}

interface SolveFields extends Search {
  all?: boolean;
  wld?: boolean;
  confidence?: number;
  mode?: "vcf" | "vct" | "full";
  shortest?: boolean;
  within?: number;
  turns?: number;
  unique?: boolean;
  move?: Move;
  defend?: boolean;
  threat_depth?: number;
  attacker?: Color;
  certificate?: boolean;
}

interface Count {
  done: number;
  total: number;
}

/** For each value of `do`: the request's other fields, its reply, and what it tells of its progress. */
export interface Commands {
  about: { fields: object; reply: About };
  board: { fields: Where & { opening_rule?: string; cells?: string; turn?: Color }; reply: Board };
  moves: { fields: Where; reply: { moves: Move[]; turn: Color; outcome: Board["outcome"] } };
  forbid: { fields: Where; reply: Pick<Board, "fouls"> };
  book: { fields: Where; reply: { score: number | null; move: Move | null; moves: BookMove[] } };
  play: {
    fields: Search & { level?: number; opening_rule?: string };
    reply: { move: string | null; book: boolean };
  };
  analyze: {
    fields: Search & { infinite?: boolean; exact?: number; multipv?: number; only?: Move[] };
    reply: Analysis;
    progress: Analysis;
  };
  solve: { fields: SolveFields; reply: Analysis | ForcedWin; progress: Analysis };
  follow: { fields: { certificate: string; moves?: Move[] }; reply: ProofStep };
  opening: {
    fields: Search & { opening_rule?: string; offers?: number; multipv?: number; only?: string[] };
    reply: OpeningReport;
  };
  review: {
    fields: Search & {
      opening_rule?: string;
      view?: Color;
      exact?: number;
      skip?: number;
      pick?: number;
      until?: number;
    };
    reply: Review;
    progress: Count;
  };
  puzzles: {
    fields: Search & { empties?: number; missed?: boolean; within?: number; pick?: number; until?: number };
    reply: { puzzles: Puzzle[] };
  };
  puzzle: { fields: Search; reply: { puzzle: Puzzle | null } };
  judge: { fields: Search & { move: Move }; reply: Judgement };
  read: {
    fields: Variant & { text?: string; bytes?: Uint8Array; preferred?: { game: Game; size: number } };
    reply: { games: (Tree | { error: string })[]; warnings: string[]; notes: string[] };
  };
  write: {
    fields: { format?: string; games: Tree[] };
    reply: { bytes: Uint8Array<ArrayBuffer>; warnings: string[] };
  };
  bench: { fields: { hash?: number }; reply: BenchResult & { suites: BenchResult[] } };
}

export type Request = { [Name in keyof Commands]: { do: Name } & Commands[Name]["fields"] }[keyof Commands];

/** A `solve` that names its mode is one of five in a row. */
export type Reply<R extends Request> = R extends { do: "solve"; mode: string }
  ? ForcedWin
  : Commands[R["do"]]["reply"];

export type Progress<R extends Request> = R extends unknown
  ? Commands[R["do"]] extends { progress: infer Step }
    ? Step
    : never
  : never;

export interface AskOptions<R extends Request> {
  onProgress?(step: Progress<R>): void;
  /** It is called about every 10 ms. Once it returns true, the search gives its answer so far. */
  shouldStop?(): boolean;
}

export interface SearchOptions<R extends Request> {
  /** It is not called after an abort. */
  onProgress?(step: Progress<R>): void;
  /**
   * An abort ends the search, which gives its answer so far. A browser that cannot suspend WebAssembly gives the
   * last analysis that `onProgress` got or, if there was none, rejects with the signal's reason.
   */
  signal?: AbortSignal;
}
