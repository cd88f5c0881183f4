interface Window {
  /** In the page of chromium.js. */
  monoku: import("../js/browser.js").Monoku;
}
