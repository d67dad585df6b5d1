const plain = (text: string) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** How well a name answers what was typed: 0 for not at all. Every word has to be in the name or its context. */
export function rank(query: string, name: string, context = "") {
  const [wanted, text, rest] = [plain(query.trim()), plain(name), plain(context)];
  if (text.startsWith(wanted)) return 6;
  const words = text.split(/[^\p{L}\p{N}]+/u);
  const initials = words.map((word) => word[0] ?? "").join("");
  const scores = wanted.split(/\s+/).map((term) => {
    if (words.some((word) => word.startsWith(term))) return 4;
    if (text.includes(term)) return 3;
    return initials.startsWith(term) ? 2 : Number(rest.includes(term));
  });
  return Math.min(...scores);
}
