/** The viewer in an exported page. */

import { el } from "../shared/dom.js";
import { prepared } from "./timeline.js";
import { Viewer } from "./viewer.js";

const { run, visUrl, css } = JSON.parse(document.getElementById("data").textContent);
const viewer = new Viewer({ visUrl });
document.head.append(el("style", {}, css));
document.body.append(el("main.hoplens.stack", {}, el("h2", { dir: "auto" }, run.trace.question.text), viewer.element));
viewer.show([prepared(run)]);
addEventListener("keydown", (event) => viewer.player.onKey(event));
