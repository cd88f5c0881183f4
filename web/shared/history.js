// Keeping the page's address up to date.

/** Browsers ignore or refuse more than a few changes a second, and a held key makes thirty. */
const ADDRESS_PAUSE_MS = 300;

/** @type {{ address: string, state: unknown, from: string } | undefined} */
let waitingAddress;
let isAddressResting = false;

/**
 * Changes the address without adding to the browser's history.
 * @param {string} address
 * @param {unknown} [state]
 */
export function replaceAddress(address, state = null) {
  if (isAddressResting) {
    waitingAddress = { address, state, from: location.href };
    return;
  }
  history.replaceState(state, "", address);
  isAddressResting = true;
  setTimeout(() => {
    const waiting = waitingAddress;
    waitingAddress = undefined;
    isAddressResting = false;
    // The reader may have gone elsewhere meanwhile.
    if (waiting?.from === location.href) replaceAddress(waiting.address, waiting.state);
  }, ADDRESS_PAUSE_MS);
}
