/** The id in what someone typed or pasted, which may be a whole link, or a message with one in it. Null if none. */
export function modeIdIn(typed: string) {
  const find = (text: string) => /(?:^|[=/\s])([0-9a-f]{20})(?![0-9a-z])/i.exec(text)?.[1];
  return (find(typed) ?? find(typed.replace(/[\s-]/g, '')))?.toLowerCase() ?? null;
}
