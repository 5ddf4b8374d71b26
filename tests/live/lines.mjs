// Parses the lines in which macos-agent prints elements.

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const ELEMENT = new RegExp(
  String.raw`(@e\d+) \[([^\]]+)\](?: (${QUOTED}))?(?: = (${QUOTED}|\S+))?((?: \[[a-z-]+\])*)`,
);

const unquote = (text) => (text.startsWith('"') ? JSON.parse(text) : text);

/**
 * Returns the first element that a line names, if any. `label` and `value` are strings, empty when absent, and
 * `flags` lists states such as `focused`.
 */
export function parseElement(line) {
  const match = ELEMENT.exec(line);
  if (!match) return undefined;
  const [, ref, role, label = "", value = "", flags] = match;
  return {
    ref,
    role,
    label: unquote(label),
    value: unquote(value),
    flags: flags.match(/[a-z-]+/g) ?? [],
    depth: line.search(/\S/) / 2,
    line,
  };
}

/** Returns the elements of a snapshot, without its heading, notes and lines about hidden content. */
export function parseSnapshot(text) {
  return text
    .split("\n")
    .filter((line) => /^ *@e\d+ /.test(line))
    .map(parseElement);
}
