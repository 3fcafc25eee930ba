/**
 * Always in quotes, so that no list of keywords need be kept here.
 * @param {string} name
 */
export function quoteName(name) {
  return `"${name.replaceAll('"', '""')}"`;
}

/**
 * The file's stem in lower case, with `_` for other characters: the rule of scripts/serve.sh.
 * @param {string} fileName
 */
export function tableForFile(fileName) {
  const dot = fileName.lastIndexOf(".");
  const stem = dot > 0 ? fileName.slice(0, dot) : fileName;
  return stem.replace(/[^A-Za-z0-9]/gu, "_").toLowerCase();
}
