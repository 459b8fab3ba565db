// Who is deciding in this browser.

import { get } from "./api.js";
import { fill, h } from "./dom.js";
import { dialog, field } from "./parts.js";

export const reviewer = () => localStorage.reviewer || undefined;
export const orcid = () => localStorage.orcid || undefined;

export function reviewerButton() {
  const button = h("button.quiet.reviewer", { title: "The reviewer", onclick: edit }, "Reviewer");
  let byDefault = "";
  const draw = () => fill(button, reviewer() ?? byDefault);
  get("overview").then((overview) => {
    byDefault = overview.reviewer;
    draw();
  });

  function edit() {
    const name = h("input", { value: reviewer() ?? byDefault, required: true, maxlength: 100 });
    const id = h("input", {
      value: orcid(),
      placeholder: "0000-0000-0000-0000",
      pattern: String.raw`(https://orcid\.org/)?(\d{4}-){3}\d{3}[\dX]`,
    });
    const note = h("p.muted", "Each decision records the name. Exports credit the ORCID.");
    dialog("Reviewer", [field("Name", name), field("ORCID (optional)", id), note], {
      submit() {
        Object.assign(localStorage, { reviewer: name.value.trim(), orcid: id.value });
        draw();
      },
    });
  }

  return button;
}
