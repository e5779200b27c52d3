/** The editor on one sentence, inside another page. */

import { mounted } from "../shared/dom.js";
import { Editor } from "./editor.js";
import { prepared } from "./items.js";

export default function render({ parentElement, data, setTriggerValue }) {
  const editor = mounted(parentElement, () => new Editor(data.api));
  editor.element.classList.add("embedded");
  editor.onCommitted = () => setTriggerValue("committed", Date.now());
  // A rerun may bring back a version that the annotator has long moved on from.
  const isNews = !editor.seenVersions.has(data.item.version) && !editor.outbox.size;
  if (isNews || editor.item?.sentence.text !== data.item.sentence.text) editor.show(prepared(data.item));
}
