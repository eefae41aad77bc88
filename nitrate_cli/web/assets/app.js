// Every page works without this. It keeps a form through a lost connection, and a page fresh.
"use strict";
const STALE_AFTER = 5 * 60 * 1000;
const loaded = new Date();
let isTouched = false;

function showProblems(box) {
  document.getElementById("problems").replaceWith(box);
  box.focus();
}

function unreachable() {
  const box = document.getElementById("unreachable").content.firstElementChild.cloneNode(true);
  box.id = "problems";
  return box;
}

// A second try sends the same fields, so the server stores them once.
document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.matches("[method=post]:not(.plain)")) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  const body = new URLSearchParams(new FormData(form));
  if (event.submitter?.name) body.set(event.submitter.name, event.submitter.value);
  form.ariaBusy = "true";
  try {
    const signal = AbortSignal.timeout?.(20000);
    const reply = await fetch(form.action, { method: "POST", body, signal });
    if (reply.redirected) return location.assign(reply.url);
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    showProblems(page.querySelector("#problems:not([hidden])") ?? unreachable());
  } catch {
    showProblems(unreachable());
  }
  form.ariaBusy = null;
});

document.addEventListener("input", ({ target }) => {
  if (target.id !== "find") return void (isTouched = true);
  const wanted = target.value.trim().toLowerCase();
  for (const row of document.querySelectorAll(".roster li")) {
    row.hidden = !row.querySelector("b").textContent.toLowerCase().includes(wanted);
  }
  for (const group of document.querySelectorAll(".group")) {
    group.hidden = !group.querySelector("li:not([hidden])");
  }
});
document.getElementById("finder")?.removeAttribute("hidden");

// An app on the home screen comes back as it was left, perhaps days ago.
async function refresh() {
  const now = new Date();
  const isStale = now - loaded > STALE_AFTER || now.getDate() !== loaded.getDate();
  if (!isStale || isTouched || document.hidden) return;
  try {
    await fetch("./manifest.json");
    location.replace(location.pathname + location.search);
  } catch {
    document.getElementById("stale").hidden = false;
  }
}
document.addEventListener("visibilitychange", refresh);
setInterval(() => new Date().getDate() !== loaded.getDate() && refresh(), 60 * 1000);
addEventListener("pageshow", (event) => event.persisted && location.reload());

// A receipt is for the moment, not for a bookmark or a reload.
const address = new URL(location);
address.searchParams.delete("done");
history.replaceState(null, "", address);
