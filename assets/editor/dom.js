// Build elements. Strings become text nodes, so a writer's text is never read as markup.

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter((child) => child || child === 0));
  return node;
}

function button(label, onclick, className = "") {
  return element("button", { type: "button", onclick, className }, label);
}

function note(...children) {
  return element("p", { className: "note" }, ...children);
}

/** A suggestion's change, as struck and inserted text. */
function changeOf({ original, replacement }) {
  const shown = (text) => text.trim() || (text && "␣");
  return element(
    "span",
    { className: "change" },
    original && element("del", {}, shown(original)),
    original && replacement ? " → " : replacement && "+ ",
    replacement && element("ins", {}, shown(replacement)),
  );
}

function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
