"use strict";
const byId = id => document.getElementById(id);
const sentences = JSON.parse(byId("sentences").text), betas = JSON.parse(byId("betas").text);
const step = byId("step"), beta = byId("beta"), play = byId("play");
const phases = [...byId("phases").children], layers = [...document.querySelectorAll("#stage > div")];
const FIT = 0, CHOOSE = 1, last = sentences.length * phases.length - 1;
let phase = CHOOSE, timer = 0;

const moment = () => (step.value - 1) * phases.length + phase;

function show() {
  for (const layer of layers) {
    const {from, until, beta: only} = layer.dataset;
    layer.hidden = moment() < from || moment() >= until || only >= 0 && only !== beta.value;
  }
  phases.forEach((button, i) => {
    button.setAttribute("aria-pressed", i === phase);
    // A later phase keeps its outcome to itself, so that an audience can guess.
    button.querySelector(".sentence").textContent = i <= phase ? sentences[step.value - 1][i] : "";
  });
  byId("step-shown").value = step.value;
  byId("beta-shown").value = beta.ariaValueText = betas[beta.value];
  play.textContent = timer ? "Pause" : "Play";
}

function go(to) {
  to = Math.min(Math.max(to, 0), last);
  step.value = Math.floor(to / phases.length) + 1;
  phase = to % phases.length;
}

function pause() {
  clearInterval(timer);
  timer = 0;
}

function move(by) {
  pause();
  go(moment() + by);
}

function togglePlay() {
  if (timer) return pause();
  if (moment() === last) go(0);
  timer = setInterval(() => {
    go(moment() + 1);
    if (moment() === last) pause();
    show();
  }, 1300);
}

function moveBeta(by) {
  beta.stepUp(by);
  if (phase === FIT) phase = CHOOSE; // as no score is drawn before that
}

const on = (target, type, action) => target.addEventListener(type, event => {
  action(event);
  show();
});
on(step, "input", pause);
on(beta, "input", () => moveBeta(0));
on(play, "click", togglePlay);
on(byId("back"), "click", () => move(-1));
on(byId("next"), "click", () => move(1));
phases.forEach((button, i) => on(button, "click", () => move(i - phase)));

const keys = {
  ArrowLeft: () => move(-1), PageUp: () => move(-1), ArrowRight: () => move(1), PageDown: () => move(1),
  ArrowUp: () => moveBeta(1), ArrowDown: () => moveBeta(-1), " ": togglePlay,
};
on(document, "keydown", event => {
  // A slider or a button that has the focus keeps its own keys.
  const own = event.target.matches(event.key === " " ? "button" : "input") && !event.key.startsWith("Page");
  if (own || !keys[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  keys[event.key]();
});

document.querySelector("header").after(document.querySelector("main"));
show();
