"use strict";

// The fragment says what to show: #study=NAME, or the list, which #after=NAME starts further on.
const element = id => document.getElementById(id);
const frameLoaded = new Promise(resolve => addEventListener("load", resolve));
let visit = new AbortController();

class Unauthorised extends Error {}

async function get(path, signal, headers = {}) {
  const token = sessionStorage.getItem("token");
  const response = await fetch("v1/" + path, {signal, headers: token ? {...headers, Authorization: "Bearer " + token} : headers});
  if (response.status === 401) throw new Unauthorised(token ? "That is not the token." : "");
  if (response.status >= 400) throw new Error((await response.json()).error);
  return response;
}

function show(view) {
  for (const id of ["entry", "list", "report"]) element(id).hidden = id !== view;
}

function say(text, isFault = false) {
  Object.assign(element("status"), {textContent: text, className: isFault ? "fault" : ""});
}

function make(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function row(study) {
  const number = text => make("td", {className: "number"}, study.error ? "" : text);
  return make("tr", {},
    make("td", {}, make("a", {href: "#" + new URLSearchParams({study: study.name})}, study.name)),
    number(study.trials), number(study.complete), number(study.budget ? `${study.spent} of ${study.budget}` : ""),
    make("td", {className: study.error ? "fault" : ""}, study.error ?? study.standing ?? ""));
}

// Each kind of view is a function that brings it up to date.
function listView(after, signal) {
  let shown;
  return async () => {
    const text = await (await get("studies?" + new URLSearchParams({after}), signal)).text();
    if (text === shown) return;
    const {studies, next} = JSON.parse(shown = text);
    element("rows").replaceChildren(...studies.map(row));
    element("none").hidden = studies.length > 0;
    Object.assign(element("next"), {hidden: !next, href: "#" + new URLSearchParams({after: next})});
    show("list");
  };
}

function reportView(study, signal) {
  let shown;
  return async () => {
    const response = await get(`studies/${encodeURIComponent(study)}/report?output=true`, signal, shown ? {"If-None-Match": shown} : {});
    if (response.status === 304) return;
    const [page] = await Promise.all([response.text(), frameLoaded]);
    signal.throwIfAborted();
    // The sandbox has no origin by which to address it.
    element("report").contentWindow.postMessage({page, isFirst: !shown}, "*");
    shown = response.headers.get("ETag");
    show("report");
  };
}

async function follow() {
  visit.abort();
  const {signal} = visit = new AbortController();
  const place = new URLSearchParams(location.hash.slice(1));
  const study = place.get("study");
  const update = study ? reportView(study, signal) : listView(place.get("after") ?? "", signal);
  document.title = `${study ?? "Studies"} · bolab`;
  show(null);
  say("Loading…");
  for (let isFirst = true; !signal.aborted; isFirst = false) {
    const began = performance.now();
    try {
      if (isFirst || !document.hidden) {
        await update();
        say("Live");
      }
    } catch (error) {
      if (signal.aborted) return;
      if (error instanceof Unauthorised) return askForToken(error.message);
      say(error instanceof TypeError ? "The service does not answer." : error.message, true);
    }
    // Watching takes at most a fifth of the time of one of the service's cores.
    await new Promise(resolve => setTimeout(resolve, Math.max(1000, 4 * (performance.now() - began))));
  }
}

function askForToken(why) {
  sessionStorage.removeItem("token");
  say(why, true);
  show("entry");
  element("token").focus();
}

element("entry").addEventListener("submit", event => {
  event.preventDefault();
  // A header can hold nothing else.
  sessionStorage.setItem("token", element("token").value.replace(/[^!-~]/g, ""));
  element("token").value = "";
  follow();
});
addEventListener("hashchange", follow);
follow();
