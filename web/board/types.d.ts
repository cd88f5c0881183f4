// The types that the board's files share.

import type { Board, Tree } from "../../bindings/wasm/js/protocol.js";
import type { Picture } from "../shared/board.js";
import type { Child } from "../shared/dom.js";
import type { Move, Review } from "../shared/types.js";

export type { Monoku } from "../../bindings/wasm/js/browser.js";
export type { Analysis, Game, Line, Tree, Where } from "../../bindings/wasm/js/protocol.js";
export type { Words } from "./words/en.js";

/** A position as the engine describes it. */
export type View = Board;

export interface NodeData {
  /** The stone or the pass. The root has none, and nor have most decisions. */
  move?: Move;
  /** Under an opening rule, such as "swap" or "keep g7". */
  decision?: string;
  comment?: string;
  label?: string;
  /** What the file said of the node and the page does not show. */
  extra?: unknown;
}

export interface TreeNode {
  data: NodeData;
  parent?: TreeNode;
  /** The main line first. */
  children: TreeNode[];
  /** The child that was last visited. */
  visited?: TreeNode;
}

/** A node in a list, in which a parent comes before its children. */
export type FlatNode = NodeData & { parent: number };

export type Facts = Omit<Tree, "nodes" | "opening">;

/** One game or library, with all that the user has done to it. */
export interface Sheet {
  id: string;
  /** How often it has been stored. */
  revision: number;
  facts: Facts;
  root: TreeNode;
  /** The opening rule. */
  rule?: string;
  /** Of the file that it came from. */
  fileName?: string;
  /** It was begun as a game against the engine. */
  isPlayed?: boolean;
  review?: { steps: string[]; report: Review };
}

export type Step = "first" | "back" | "next" | "last";

export type ModeName = "analyse" | "solve" | "play" | "review" | "puzzles" | "setup";

/** One of the tabs. What it leaves out is done on the tree in the usual way. */
export interface Mode {
  /** Begins work on the tree's current position. The signal ends it. */
  start(signal: AbortSignal): Promise<void> | void;
  leave?(): void;
  /** Starts its main task, as its own button does. */
  begin?(): void;
  panel(): Child[];
  /** A position of its own, which takes the place of the tree's. */
  ownView?(): View | undefined;
  /** What it adds to the board. */
  picture?(): Partial<Picture>;
  /** A review to show as a graph, and the index of the current move. */
  graph?(): { report: Review; current: number; onPick: (index: number) => void } | undefined;
  /** The user has chosen a move or a decision. */
  choose?(step: string): void;
  /** Steps through its own position's moves. */
  step?(step: Step): void;
  keys?: Record<string, () => void>;
}

export interface Dialog {
  title(): string;
  content(): Child[];
}
