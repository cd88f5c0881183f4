// A large library, for the tests and the benchmark.

const LETTERS = "abcdefghijklmno";
const FORKS = 3;

/**
 * A Renju tree in SGF with so many moves, which forks in three at each. Every tenth has a comment.
 * @param {number} moves
 */
export function librarySgf(moves) {
  /**
   * The moves are numbered as in a heap. Each ply has a row of its own, and no line has a foul or a five.
   * @param {number} parent
   * @param {number} ply
   * @returns {string}
   */
  const variations = (parent, ply) => {
    let text = "";
    for (let fork = 0; fork < FORKS; fork++) {
      const number = FORKS * parent + fork + 1;
      if (number > moves) break;
      const point = LETTERS[(5 * fork + ((ply * ply) % 7)) % LETTERS.length] + LETTERS[ply];
      const comment = number % 10 === 0 ? `C[Note ${number}]` : "";
      text += `(;${"BW"[ply % 2]}[${point}]${comment}${variations(number, ply + 1)})`;
    }
    return text;
  };
  return Buffer.from(`(;GM[4]SZ[15]RU[renju]${variations(0, 0)})`);
}
