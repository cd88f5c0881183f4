// JavaScript Promise Integration (JSPI), with which WebAssembly can wait for a promise. Not every browser has it.

/**
 * @typedef {object} Suspension
 * @property {new (imported: () => Promise<boolean>) => object} Suspending
 * @property {(exported: (length: number) => void) => (length: number) => Promise<void>} promising
 */

export const suspension =
  "Suspending" in WebAssembly ? /** @type {Suspension} */ (/** @type {unknown} */ (WebAssembly)) : undefined;
