// Sensible terms for the usual events. `asks` names the settings that are worth a first look.

const PEOPLE = { base_ms: 300_000, increment_ms: 3000 };
export const BOTS = { base_ms: 10_000, increment_ms: 100, first_move_ms: 2000 };
const HOSTED = { hosted: true, entry: "roster", rated: false };
const MINUTE = 60_000;

export const PRESETS = [
  {
    label: "Club evening",
    about: "People play four Swiss rounds of one game. About an hour.",
    asks: ["rounds", "clock"],
    terms: {
      format: "swiss",
      clock: PEOPLE,
      rounds: 4,
      games_per_pairing: 1,
      round_break_ms: MINUTE,
      no_show_ms: 3 * MINUTE,
    },
  },
  {
    label: "Arena",
    about: "People come and go, and play as many quick games as they can.",
    asks: ["duration_ms", "clock"],
    terms: {
      format: "arena",
      clock: { base_ms: 180_000, increment_ms: 2000 },
      duration_ms: 45 * MINUTE,
      games_per_pairing: 1,
    },
  },
  {
    label: "Final",
    about: "A knockout for the best of earlier tournaments, with a match for third place.",
    asks: ["seed_from", "size", "clock"],
    terms: { format: "knockout", clock: PEOPLE, size: 4, third_place: true, no_show_ms: 3 * MINUTE },
  },
  {
    label: "Class contest",
    about: "Teams hand in bots, which all meet on your machine.",
    asks: ["deadline", "yardsticks"],
    terms: {
      format: "round-robin",
      clock: BOTS,
      ...HOSTED,
    },
  },
  {
    label: "Bot league",
    about: "Handed-in bots play on for weeks, and each new version finds its rating.",
    asks: ["ends_at", "yardsticks"],
    terms: { format: "league", clock: BOTS, ...HOSTED },
  },
];
