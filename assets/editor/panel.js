// The lists beside the text: open suggestions, decided ones, and what was left unchecked.

const MOST_LISTED = 100;

function drawPanel(part, draft, selected, hints, select) {
  const item = (mark) => {
    const hidden = isHidden(mark, hints);
    const label = mark.status !== "open" ? mark.status : hidden && mark.hint < HINT_KIND ? "" : mark.kind;
    const row = button(hidden ? mark.original.trim() || "(missing)" : changeOf(mark), () => select(mark));
    row.append(element("span", { className: "note" }, label));
    row.ariaCurrent = String(mark.id === selected?.id);
    return element("li", {}, row);
  };
  const list = (marks) => [
    ...marks.slice(0, MOST_LISTED).map(item),
    ...(marks.length > MOST_LISTED ? [element("li", {}, note(`and ${marks.length - MOST_LISTED} more in the text`))] : []),
  ];
  const { open } = draft;
  const decided = draft.marks.filter((mark) => mark.status !== "open");
  part("count").textContent = open.length ? counted(open.length, "suggestion") : draft.checked === null ? "Suggestions" : "No open suggestions";
  part("accept-all").hidden = !open.length || hints;
  part("open-list").replaceChildren(...list(open));
  part("decided").hidden = !decided.length;
  part("decided-count").textContent = `Your decisions (${decided.length})`;
  part("decided-list").replaceChildren(...list(decided));
  const skipped = draft.unchecked.filter((span) => !span.waiting).slice(0, MOST_LISTED);
  part("unchecked-list").replaceChildren(...skipped.map(({ start, end, reason }) => {
    const opening = [...draft.text.slice(start, Math.min(end, start + 60))].slice(0, 28).join("");
    return element("li", {}, `Not checked: “${opening}${opening.length < end - start ? "…" : ""}” ${reason}`);
  }));
}
