/** Names that are equal in this form look alike on a screen. */
const comparable = (name: string) =>
  name
    .normalize('NFKC')
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    .replace(/\s+/g, ' ')
    .trim()
    .toLowerCase();

/**
 * Tells equal names apart: the first stays "Ada", and later ones become "Ada 2" and "Ada 3". A number is skipped
 * if that would give someone else's name. Empty places stay empty.
 */
export function distinctNames<Name extends string | null | undefined>(names: Name[]): (Name | string)[] {
  const taken = new Set(names.map((name) => comparable(name ?? '')));
  const seen = new Set();
  return names.map((name) => {
    if (name == null) return name;
    const base = comparable(name);
    if (!seen.has(base)) {
      seen.add(base);
      return name;
    }
    let number = 2;
    while (taken.has(`${base} ${number}`)) number++;
    taken.add(`${base} ${number}`);
    return `${name} ${number}`;
  });
}

/** A name as it is shown. A client that says it is a bot has a mark in front, where no narrow screen cuts it off. */
export const marked = ({ name, program }: { name: string; program?: boolean }) =>
  program ? `[BOT] ${name}` : name;
