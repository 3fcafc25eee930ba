import javascript from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  {
    files: ["harness/**/*.ts"],
    extends: [javascript.configs.recommended, typescript.configs.strictTypeChecked],
    languageOptions: {
      parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname },
    },
    rules: {
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    },
  },
  // For lint:shippers, which runs from the root of the checkout.
  { files: ["{docs,tests}/**/*.mjs"], extends: [javascript.configs.recommended] },
  // For lint:console, which does too.
  {
    files: ["server/console/page/**/*.js"],
    extends: [javascript.configs.recommended, typescript.configs.strictTypeChecked],
    languageOptions: {
      parserOptions: { project: "tsconfig.console.json", tsconfigRootDir: import.meta.dirname },
    },
    rules: {
      // tsc knows the browser's names.
      "no-undef": "off",
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    },
  },
);
