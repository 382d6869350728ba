import js from "@eslint/js";
import globals from "globals";

const PAGE = "server/sttt_server/{web/static,services/exports/site}/**";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" } },
  // The page runs on older phones.
  { files: [PAGE], languageOptions: { ecmaVersion: 2022 } },
  { files: [PAGE, "tests/server/web/**"], languageOptions: { globals: globals.browser } },
  { files: ["**/starters/*.js"], languageOptions: { sourceType: "commonjs" } },
  { ignores: [PAGE], languageOptions: { globals: globals.node } },
];
