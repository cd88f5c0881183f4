import type { AskOptions, Reply, Request } from "./protocol.js";

export type * from "./protocol.js";

/** The engine's refusal of a request. */
export class MonokuError extends Error {
  /** Of a fault in the position's text, from 1. */
  column: number | undefined;
}

export interface Monoku {
  /** Answers a request on the caller's thread, or throws a `MonokuError`. */
  ask<R extends Request>(request: R, options?: AskOptions<R>): Reply<R>;
}

/** Loads an engine. It keeps its tables from one request to the next. */
export function start(): Promise<Monoku>;
