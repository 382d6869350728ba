// The house bots' levels. A test holds them to `sttt_protocol/levels.py`.

/** Weakest first. */
export const LEVELS = "random 1 2 easy 3 4 5 6 medium 7 8 9 strong 10 master".split(" ");

/** @param {string} level */
const isNumber = (level) => /^\d+$/.test(level);

/** @param {string} name a player's */
export const levelOf = (name) => LEVELS.find((level) => name === `house-${level}`);

/** @param {string} name a player's */
export const isNumberedBot = (name) => isNumber(levelOf(name) ?? "");

/**
 * What to play after beating this player: the next numbered level, and after those the strongest.
 * @param {string} name
 */
export function levelAfter(name) {
  const level = levelOf(name);
  const above = level ? LEVELS.slice(LEVELS.indexOf(level) + 1) : [];
  return above.find(isNumber) ?? above.at(-1);
}

/** @param {string} level */
export const levelText = (level) => (isNumber(level) ? `level ${level}` : level);
