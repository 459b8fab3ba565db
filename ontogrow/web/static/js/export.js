// The dialog that takes the accepted changes to an ontology editor.

import { get, request } from "./api.js";
import { download, fill, h } from "./dom.js";
import { dialog, field, select, toast } from "./parts.js";
import { show } from "./router.js";

const CONTENTS = {
  ontology: "The ontology with the accepted changes",
  changes: "The accepted changes alone",
  graph: "The merged graph with its facts",
};

/** The header ends in filename="plain.owl", or in filename*=utf-8''percent%20encoded.owl. */
function fileName(reply) {
  const [, name] = reply.headers.get("content-disposition").match(/(?:''|")([^"]+)"?$/);
  return decodeURIComponent(name);
}

export async function showExport() {
  const [formats, { ontologies }] = await Promise.all([get("formats"), get("overview")]);
  const titles = Object.entries(formats).map(([name, { title }]) => [name, title]);
  const format = select(titles, localStorage.format, { onchange: offerContents });
  const content = h("select");
  const ontology = select([["", "All"], ...ontologies.map(({ id }) => [id, id])]);
  const [first, last] = ["4100000", "4100999"].map((digits) =>
    h("input", { placeholder: `${ontologies[0]?.id ?? "CL"}:${digits}` }),
  );

  function offerContents() {
    const option = (value) => h("option", { value }, CONTENTS[value] ?? value);
    fill(content, formats[format.value].contents.map(option));
  }

  async function submit() {
    if (first.value || last.value) {
      await request("id-range", { first: first.value, last: last.value });
      show(); // the page behind may show provisional ids
    }
    localStorage.format = format.value;
    const reply = await request("export", {
      format: format.value,
      content: content.value,
      ontology: ontology.value ? [ontology.value] : [],
    });
    const name = fileName(reply);
    download(name, await reply.blob());
    toast(`Exported ${name}`);
    const warnings = JSON.parse(reply.headers.get("ontogrow-warnings"));
    if (warnings.length) {
      dialog(
        "Exported, with warnings",
        warnings.map((text) => h("p.banner.warning", text)),
      );
    }
  }

  offerContents();
  const range = h(
    "details",
    h("summary", "Set your range of ids"),
    h("p.muted", "New terms have provisional ids until you set a range. It is remembered."),
    h("div.pair", field("First id", first), field("Last id", last)),
  );
  const fields = [field("Format", format), field("Content", content)];
  dialog("Export", [fields, ontologies.length > 1 && field("Ontology", ontology), range], {
    submit,
    action: "Download",
  });
}
