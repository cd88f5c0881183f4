// The board's words in English. Each translation has the same keys, which tsc checks.

import { sharedWords } from "../../shared/words.js";

/** @typedef {(text: string) => string} OfText */
/** @typedef {(number: number) => string} OfNumber */

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const en = {
  ...sharedWords,
  languageName: "English",
  translationNote:
    "The Japanese, Chinese and Korean texts were translated by a language model, and no native speaker has checked them. The engine's own messages are in English.",

  // The frame
  new: "New",
  open: "Open",
  save: "Save",
  settings: "Language and display",
  help: "Help",
  close: "Close",
  cancel: "Cancel",
  undo: "Undo",
  stop: "Stop",
  tabs: { analyse: "Analyse", solve: "Solve", play: "Play", review: "Review", puzzles: "Puzzles" },
  steps: { first: "First move", back: "Back", next: "Next", last: "Last move" },
  passButton: "Pass",
  typeAMove: "Type a move",
  boardHelp: "The board. Move the cursor with the arrow keys, and play with Enter.",
  graph: "The score after each move",
  /** @type {OfText} */
  toMove: (side) => `${side} to move`,
  /** @type {OfText} */
  mustPass: (side) => `${side} must pass`,
  /** @type {OfNumber} */
  seconds: (seconds) => `${seconds} s`,
  /** @type {OfText} */
  cannotStart: (cause) =>
    `The engine could not start. It needs a recent browser with WebAssembly. (${cause})`,

  // Opening rules
  /** @type {Record<string, string>} The direct and the indirect ones in order, if not by their Latin names. */
  renjuOpenings: {},
  seats: { first: "First player", second: "Second player" },
  /** @type {(seat: string, side: string) => string} */
  seatAs: (seat, side) => `${seat}, as ${side}`,
  /** @type {Record<"place" | "swap" | "swap-or-add" | "swap-or-offer" | "declare" | "offer" | "keep", OfNumber>} */
  tasks: {
    place: (width) => (width ? `Place a stone in the central ${width}×${width}.` : "Place a stone anywhere."),
    swap: () => "Swap colours, or stay.",
    "swap-or-add": () => "Swap colours, stay, or add two stones.",
    "swap-or-offer": (count) => `Swap colours, stay, or pick ${count} fifth moves to offer.`,
    declare: (most) => `Declare how many fifth moves will be offered, from 1 to ${most}.`,
    offer: (count) => `Pick ${counted(count, "fifth move")} to offer.`,
    keep: () => "Pick the fifth move that stays.",
  },
  /** @type {(picked: number, count: number) => string} */
  picked: (picked, count) => `${picked} of ${count} picked.`,

  // Analyse
  pause: "Pause",
  resume: "Resume",
  bestLine: "Best line",
  lineCount: "Moves",
  book: "Book",
  scoresAreDeciders: "Scores are the chance of winning for the player who decides.",
  winMark: "W",
  lossMark: "L",
  /** @type {(depth: number, nodes: string) => string} */
  progress: (depth, nodes) => `Depth ${depth} · ${nodes} nodes`,
  /** @type {OfNumber} */
  confidence: (percent) => `${percent}% sure`,

  // The tree
  noMoves: "Click the board to play, or drop a record on the page.",
  variations: "Variations",
  comment: "Comment",
  label: "Label",
  makeMainLine: "Make main line",
  deleteFromHere: "Delete from here",
  /** @type {OfText} */
  deleted: (move) => `Deleted ${move} and all that followed it.`,
  gameFacts: "Players and event",
  event: "Event",
  date: "Date",
  result: "Result",

  // Solve
  solving: "Solving…",
  /** @type {OfText} */
  perfectPlay: (result) => `With perfect play: ${result}.`,
  attack: "Attack by",
  attacks: { vct: "Threats (VCT)", vcf: "Fours (VCF)" },
  /** @type {OfText} */
  lookingForWin: (side) => `Looking for a forced win for ${side}…`,
  /** @type {(side: string, move: string, plies: number) => string} */
  forcedWin: (side, move, plies) => `${side} wins with ${move}: a five within ${counted(plies, "move")}.`,
  /** @type {Record<"vct" | "vcf", OfText>} */
  noWin: { vct: (side) => `${side} has no win by threats.`, vcf: (side) => `${side} has no win by fours.` },
  stoppedUnproven: "Stopped before the result was proven.",
  searchAgain: "Search again",
  tryDefences: "Try to defend",
  /** @type {(side: string, plies: number) => string} */
  yourDefence: (side, plies) => `Your defence. ${side} makes a five within ${counted(plies, "move")}.`,
  anyDefence:
    "Play anywhere: the proof has an answer to every move. The marked ones need an answer of their own.",
  keepLine: "Keep this line",
  backToGame: "Back to the game",

  // Play
  newGame: "New game",
  you: "You",
  youPlay: "You play",
  level: "Level",
  /** @type {OfNumber} */
  levelName: (level) => `level ${level}`,
  /** @type {OfNumber} */
  levelNote: (top) => `Level 1 is for beginners, and level ${top} is full strength.`,
  timePerMove: "Time a move",
  yourTurn: "Your turn.",
  enginesTurn: "It is the engine's turn here.",
  thinking: "Thinking…",
  takeBack: "Take back",
  hint: "Hint",
  /** @type {OfText} */
  hintIs: (move) => `The engine would play ${move}.`,
  engineMove: "Let it move",

  // Review
  reviewGame: "Review the game",
  reviewAgain: "Review again",
  reviewIntro:
    "A review scores every move of the current line, and shows the mistakes and the turning point.",
  nextMistake: "Next mistake",
  inVariation: "This is a variation.",

  // Puzzles
  puzzlesIntro: "Find the one right move: an endgame in Othello, or a forced win in five in a row.",
  newPuzzle: "New puzzle",
  difficulty: "New puzzles",
  difficulties: { easy: "Easy", medium: "Medium", hard: "Hard" },
  fromThisGame: "From this game",
  thisPosition: "This position",
  lookingForPuzzles: "Looking for a puzzle…",
  noPuzzles: "No puzzle was found there.",
  /** @type {Record<"win" | "draw" | "best", OfText>} */
  goals: {
    win: (side) => `${side} to play and win.`,
    draw: (side) => `${side} to play and draw.`,
    best: (side) => `${side} to play. Find the best move.`,
  },
  rightGoOn: "Right. Go on.",
  solved: "Solved!",
  /** @type {(move: string, refutation: string) => string} */
  wrong: (move, refutation) =>
    refutation ? `${move} fails to ${refutation}.` : `${move} is not the answer.`,
  /** @type {OfText} */
  unproven: (move) => `The engine could not prove that ${move} works.`,
  /** @type {OfText} */
  solutionIs: (line) => `Solution: ${line}`,
  tryAgain: "Try again",
  nextPuzzle: "Next puzzle",
  showSolution: "Solution",
  /** @type {(solved: number, asked: number) => string} */
  tally: (solved, asked) => `${solved} of ${asked} solved at the first try.`,

  // A new game, and setting up
  game: "Game",
  size: "Board",
  openingRule: "Opening rule",
  blockedSquares: "Blocked squares",
  none: "None",
  random: "Random",
  playEngine: "Play the engine",
  setUp: "Set up a position",
  editPosition: "Edit the position on the board",
  oldGameIsKept: "The game that you had stays under Open.",
  erase: "Erase",
  block: "Block",
  sideToMove: "To move",
  clear: "Clear",
  done: "Done",

  // Opening and saving
  pasteHere: "Paste moves, a position, a record or a link",
  openText: "Open the text",
  chooseFile: "Choose a file",
  formats:
    "SGF, RenLib, GGF, WTHOR, PGN, psq, RenjuNet and more. You can also drop a file anywhere on the page.",
  yourGames: "Your games",
  /** @type {OfNumber} */
  moveCount: (count) => counted(count, "move"),
  /** @type {OfNumber} */
  gameCount: (count) => counted(count, "game"),
  delete: "Delete",
  /** @type {OfText} */
  confirmDelete: (title) => `Delete “${title}” from this browser?`,
  filterGames: "Number, player, event or year",
  /** @type {OfNumber} */
  moreGames: (count) => `${counted(count, "more game")}. Type in the filter to find one.`,
  /** @type {OfNumber} */
  unreadable: (count) => `Part of the file could not be read: ${counted(count, "fault")}.`,
  /** @type {(name: string | undefined, cause: string) => string} */
  cannotOpen: (name, cause) => `Cannot open ${name ?? "the text"}: ${cause}`,
  /** @type {OfText} */
  onlyFirstFile: (name) => `Only ${name} was opened. Drop one file at a time.`,
  /** @type {OfText} */
  badLink: (cause) => `The link's position cannot be read: ${cause}`,
  saveAndShare: "Save and share",
  /** @type {OfText} */
  saveAs: (format) => `Save as ${format}`,
  /** @type {OfText} */
  savedAs: (name) => `Saved as ${name}.`,
  dropsDecisions: "The file has the opening decisions of the main line only.",
  link: "Link to this position",
  position: "Position text",
  copy: "Copy",
  copied: "Copied.",
  cannotCopy: "This browser does not let the page copy. Select the text and copy it yourself.",
  keptInBrowser:
    "Your games are also kept in this browser, until you clear its data. Nothing is sent anywhere.",
  /** @type {OfText} */
  cannotStore: (cause) => `The browser cannot keep this game, so save it as a file. (${cause})`,
  storedAsCopy: "This game was changed in another tab too. Both versions are kept under Open.",

  // Settings and help
  language: "Language",
  automatic: "Automatic",
  colours: "Colours",
  light: "Light",
  dark: "Dark",
  moveNumbers: "Move numbers",
  hidden: "Hidden",
  shown: "Shown",
  helpText: [
    "The engine runs inside this page, and needs no network.",
    "A score is the lead in discs in Othello, and the chance of winning in percent in five in a row. The best move is blue. W7 is a five within 7 moves of both sides, and L6 is the opponent's within 6. The signs = and ! mark what is proven.",
    "A red cross is a foul for Black. Purple marks are variations, or offered fifth moves.",
  ],
  keys: {
    step: "Step through the moves",
    variation: "Go to another variation of this move",
    tabs: "Choose a tab",
    type: "Type a move",
    cursor: "On the board, the arrows move a cursor and Enter plays",
    pause: "Pause or resume the analysis",
    best: "Play the best move",
    line: "Show the best line",
    mistake: "Go to the review's next mistake",
    files: "New, Open, Save",
  },
};

/** @typedef {typeof en} Words */
