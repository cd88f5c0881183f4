// The user's preferences, which last from one visit to the next.

const KEY = "monoku-settings";

const DEFAULTS = {
  /** Empty for the browser's own. */
  language: "",
  /** A value of CSS's color-scheme. */
  scheme: "light dark",
  numbers: false,
  lines: 5,
  level: 5,
  seconds: 2,
  /** Who begins a game against the engine. */
  userBegins: true,
  reviewSeconds: 0.25,
  difficulty: /** @type {"easy" | "medium" | "hard"} */ ("easy"),
};

/** @typedef {typeof DEFAULTS} Settings */

/** @returns {Settings} */
export function loadSettings() {
  try {
    return { ...DEFAULTS, ...JSON.parse(localStorage.getItem(KEY) ?? "{}") };
  } catch {
    return { ...DEFAULTS };
  }
}

/** @param {Settings} settings */
export function saveSettings(settings) {
  try {
    localStorage.setItem(KEY, JSON.stringify(settings));
  } catch {
    // The browser allows no storage, so the settings last for this visit.
  }
}
