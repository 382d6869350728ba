// The messages that a team's page reads. `hand-ins.md` and `test-games.md` in `spec/playing/`
// describe them.

/** @typedef {"x" | "o"} Side */

/** @typedef {{tournament: string, token: string}} Team The fields that begin a team's requests. */

/** @typedef {{code?: string, message: string}} Refusal */

/**
 * @typedef {object} Info
 * @property {string} name
 * @property {string} status
 * @property {string} entry
 * @property {string} rules
 * @property {Record<"base_ms" | "increment_ms" | "move_ms" | "first_move_ms", number>} clock
 * @property {number} revision
 * @property {{continuous: boolean}} traits
 * @property {boolean} [hosted]
 * @property {number} [openings]
 * @property {number} [deadline]
 * @property {number} [ends_at]
 */

/** @typedef {{info: Info, standings: {name: string}[]}} Tournament */

/**
 * @typedef {object} Version
 * @property {number} number
 * @property {number} made_at
 * @property {string} file_name
 * @property {number} size
 * @property {string} sha256
 * @property {string} state
 * @property {boolean} kept
 * @property {string} by
 * @property {string | null} words
 */

/**
 * @typedef {object} Versions
 * @property {string} team
 * @property {string} [status]
 * @property {string} [refusal]
 * @property {number | null} current
 * @property {number} [next]
 * @property {boolean} frozen
 * @property {number} [closes_at]
 * @property {boolean} [extended]
 * @property {string} [notice]
 * @property {number} workers
 * @property {Version[]} versions
 */

/**
 * @typedef {object} GameRecord
 * @property {string} game
 * @property {string} rules
 * @property {number[]} moves
 * @property {number[]} spent_ms
 * @property {number | null} opening_plies
 * @property {boolean} crashed
 */

/**
 * @typedef {object} Report
 * @property {string} game
 * @property {number} version
 * @property {Side} side
 * @property {string} opponent
 * @property {string} result
 * @property {string} reason
 * @property {number} charged_ms
 * @property {number} slowest_ms
 * @property {number} cpu_ms
 * @property {number} memory_kb
 * @property {string | null} fault
 * @property {string | null} forfeit
 * @property {string | null} stderr
 * @property {string[] | null} output
 * @property {GameRecord} record
 */

/**
 * @typedef {object} TestGame
 * @property {string} game
 * @property {number} asked_at
 * @property {string} by
 * @property {string} file_name
 * @property {number | null} version
 * @property {string} against
 * @property {string} state
 * @property {string | null} problem
 * @property {Report | null} report
 */

/**
 * @typedef {object} Draft
 * @property {string} draft
 * @property {number} revision
 * @property {string} file_name
 * @property {number} saved_at
 * @property {string} by
 * @property {boolean} own
 */

/**
 * @typedef {object} Yardstick
 * @property {string} house
 * @property {number} wins
 * @property {number} draws
 * @property {number} losses
 * @property {number | null} beaten_by
 */

/** @typedef {{limits: Record<string, number>, languages: string[], tools: string[]}} Sandbox */

/** @typedef {string | [string, ...Tree[]]} Tree Text, or a tag and its children. */

/** @typedef {{language: string, title: string, file: string, source: string, guide: Tree}} Starter */

export {};
