import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/**"] },
  js.configs.recommended,
  { rules: { "max-len": ["error", 120], eqeqeq: "error", "prefer-const": ["error", { destructuring: "all" }] } },
  { files: ["hosts/web/page/**"], languageOptions: { globals: globals.browser } },
  // A test has code for Node.js, and code that it runs in a page.
  { files: ["hosts/web/tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ["hosts/web/src/imports.js"],
    languageOptions: { globals: { addToLibrary: false, HEAPU8: false, Module: false, UTF8ToString: false } },
  },
  { files: ["tests/**"], languageOptions: { globals: globals.node } },
  { files: ["editors/vscode/**"], languageOptions: { sourceType: "commonjs" } },
];
