// The card at the selected suggestion. In hint mode it shows the place, then the kind, then all.

const HINT_KIND = 1;
const HINT_ANSWER = 2;

function isHidden(mark, hints) {
  return hints && mark.status === "open" && mark.hint < HINT_ANSWER;
}

/** The card's contents. `actions` has decide(status), hint(), listWord() and close(). */
function cardFor(mark, draft, hints, actions) {
  const hidden = isHidden(mark, hints);
  const title = hidden && mark.hint < HINT_KIND ? "Look again here" : mark.kind;
  const close = Object.assign(button("✕", actions.close, "quiet"), { ariaLabel: "Close" });
  const heading = element("div", { className: "heading" }, element("h2", {}, title), close);
  return [heading, ...(hidden ? hintParts(mark, actions) : answerParts(mark, draft, actions))];
}

function answerParts(mark, draft, actions) {
  const partners = draft.marks.filter((other) => other.group === mark.group && other.id !== mark.id);
  const buttons = mark.status === "open"
    ? [
      button("Accept", () => actions.decide("accepted"), "primary"),
      button("Reject", () => actions.decide("rejected")),
      /\p{L}/u.test(mark.original) && button("Add to my words", actions.listWord, "quiet"),
    ]
    : [button("Undo", () => actions.decide("open"), "primary"), note(`You ${mark.status} this.`)];
  return [
    element("p", {}, changeOf(mark)),
    element("p", {}, mark.explanation),
    ...partners.map((other) => note("Goes together with ", changeOf(other))),
    element("div", { className: "row" }, ...buttons),
    note(`${mark.type} · ${Math.round(mark.confidence * 100)}% sure`),
  ];
}

function hintParts(mark, actions) {
  const input = element("input", { type: "text", value: mark.original.trim(), ariaLabel: "Your attempt", spellcheck: false });
  const verdict = Object.assign(note(), { role: "status" });
  const plain = (text) => text.trim().replace(/\s+/g, " ").replaceAll("’", "'");
  const onsubmit = (event) => {
    event.preventDefault();
    if (plain(input.value) === plain(mark.replacement)) actions.decide("accepted", "Yes, that's it.");
    else verdict.textContent = "That is not what Amrite has in mind. Try again, or take the next hint.";
  };
  return [
    element("p", {}, mark.original ? "Change it, or clear the box if it should go." : "Something is missing. What is it?"),
    element("form", { className: "row", onsubmit }, input, element("button", { className: "primary" }, "Try")),
    verdict,
    element(
      "div",
      { className: "row" },
      button(mark.hint < HINT_KIND ? "What kind of error?" : "Show the answer", actions.hint),
      button("Reject", () => actions.decide("rejected")),
    ),
  ];
}
