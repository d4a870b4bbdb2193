// Progress over drafts. Each check of a changed text is a draft: {size, lang, errors}.

const MOST_DRAFTS = 30;
const MOST_NAMED = 12;

function withDraft(history, draft, { size, lang }, isNew) {
  const errors = draft.open.map(({ signature, original, replacement }) => ({ signature, original, replacement }));
  const earlier = isNew ? history : history.slice(0, -1);
  const number = (earlier.at(-1)?.number ?? 0) + 1;
  return [...earlier.slice(1 - MOST_DRAFTS), { number, size, lang, errors }];
}

/** Pair errors by their change and place first, and then by their change alone. */
function compareDrafts(before, after) {
  let [gone, fresh] = [before, after];
  const stayed = [];
  for (const keyOf of [(error) => error.signature, (error) => `${error.original}→${error.replacement}`]) {
    const pool = new Map();
    for (const error of gone) pool.set(keyOf(error), [...(pool.get(keyOf(error)) ?? []), error]);
    fresh = fresh.filter((error) => !(pool.get(keyOf(error))?.pop() && stayed.push(error)));
    gone = [...pool.values()].flat();
  }
  return { Gone: gone, "Still there": stayed, New: fresh };
}

/** A suggestion that the learner rejected is not counted as an error, in any draft. */
function progressParts(history, refused, hints) {
  const rejected = new Set(refused);
  const drafts = history.map((draft) => {
    const errors = draft.errors.filter((error) => !rejected.has(error.signature));
    return { ...draft, errors, rate: (100 * errors.length) / Math.max(draft.size, 1) };
  });
  if (!drafts.length) return [note("Check your essay, improve it, and check it again to see your progress.")];
  const highest = Math.max(...drafts.map((draft) => draft.rate), 1);
  const unit = drafts.at(-1).lang === "zh" ? "characters" : "words";
  const row = (tag, ...cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, ...[cell].flat())));
  const rows = drafts.map(({ number, errors, rate }) => {
    const bar = element("span", { className: "bar", style: `width: ${(5 * rate) / highest}rem` });
    return row("td", number, errors.length, [bar, rate.toFixed(1)]);
  });
  const table = element("table", {}, row("th", "Draft", "Errors", `Per 100 ${unit}`), ...rows);
  if (drafts.length < 2) return [table];
  const groups = Object.entries(compareDrafts(drafts.at(-2).errors, drafts.at(-1).errors));
  return [table, ...groups.map(([name, errors]) => {
    const named = hints && name !== "Gone" ? [] : errors.slice(0, MOST_NAMED);
    const changes = named.flatMap((error, index) => [index ? ", " : " · ", changeOf(error)]);
    return note(element("strong", {}, `${name}: ${errors.length}`), ...changes, errors.length > named.length && named.length ? ", …" : "");
  })];
}
