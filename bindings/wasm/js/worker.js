// The worker that searches. It gets the compiled module, and then one request at a time.
//
// A page that is opened from disk shares no memory with its worker, and a busy worker hears no message. So
// the search pauses every few milliseconds, where the browser allows that, and lets a stop come in.

import { Instance } from "./instance.js";
import { suspension } from "./suspension.js";

/** @typedef {{module: WebAssembly.Module} | {request: string, isStopped: boolean} | {stop: true}} Order */
/** @typedef {{step: string} | {reply: string} | {failure: string}} Report */

/** @type {Instance} */
let instance;
let isStopped = false;
const { port1: pauseEnd, port2: pauseStart } = new MessageChannel();

/** @param {Report} message */
function report(message) {
  postMessage(message);
}

/**
 * Unlike a timer, a message has no least delay.
 * @returns {Promise<boolean>}
 */
function isStoppedAfterPause() {
  return new Promise((resolve) => {
    pauseEnd.onmessage = () => resolve(isStopped);
    pauseStart.postMessage(null);
  });
}

/** @param {Order} order */
async function obey(order) {
  if ("module" in order) {
    const shouldStop = suspension ? new suspension.Suspending(isStoppedAfterPause) : () => isStopped;
    instance = new Instance(order.module, { progress: (step) => report({ step }), shouldStop });
  } else if ("stop" in order) {
    isStopped = true;
  } else {
    isStopped = order.isStopped;
    const answer = suspension ? suspension.promising(instance.answer) : instance.answer;
    await answer(instance.putRequest(order.request));
    report({ reply: instance.takeReply() });
  }
}

addEventListener("message", (event) => obey(event.data).catch((error) => report({ failure: String(error) })));
