"use strict";
const byId = (id) => document.getElementById(id);
const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

// Users' text enters a page only as text nodes.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

// Highlights the words that a reason blames. In the post they may be joined up in a hashtag.
function textOf(text, reasons = []) {
  const blamed = reasons.join(" ").match(/doesn't look like “([^”]{1,200})”/)?.[1].match(/[\p{L}\p{M}]+/gu);
  const parts = blamed ? text.split(new RegExp(`(${blamed.join("[^\\p{L}]{0,3}")})`, "iu")) : [text];
  const node = element("p", "text", ...parts.map((part, place) => (place % 2 ? element("mark", "", part) : part)));
  node.dir = "auto";
  return node;
}

// Cut, not rounded, so that 0.499 doesn't read as 0.50.
function scoreOf(score, verdict) {
  const figure = score === null ? "–" : (Math.floor(score * 100 + 1e-9) / 100).toFixed(2);
  return element("div", `score ${verdict ?? "unflagged"}`, element("b", "", figure), verdict ?? "not scored");
}

function linkTo(url) {
  const link = element(/^https?:\/\//i.test(url) ? "a" : "span", "soft", url ?? "");
  return link.tagName === "A" ? Object.assign(link, { href: url, rel: "noreferrer", target: "_blank" }) : link;
}
