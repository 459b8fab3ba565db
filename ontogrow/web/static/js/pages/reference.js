// The reference of the JSON API, drawn from its OpenAPI description.

import { get } from "../api.js";
import { h } from "../dom.js";
import { section, table, tag } from "../parts.js";

const nameOf = (reference) => reference.split("/").at(-1);

/** Text in which `backticks` mark code. */
const prose = (text = "") =>
  text.split("`").map((part, place) => (place % 2 ? h("code", part) : part));

function typeOf(schema) {
  if (schema.$ref) return h("a", { href: `#${nameOf(schema.$ref)}` }, nameOf(schema.$ref));
  if (schema.anyOf) return schema.anyOf.map((part, place) => [place && " | ", typeOf(part)]);
  if (schema.items) return [typeOf(schema.items), "[]"];
  return (schema.enum ?? [schema.const ?? schema.type ?? "any"]).join(" | ");
}

function fieldTable(fields) {
  const row = ({ name, required, schema }) => [
    [h("code", name), required && h("span.muted", " required")],
    [
      typeOf(schema),
      schema.default != null && h("span.muted", ` = ${JSON.stringify(schema.default)}`),
    ],
    prose(schema.description),
  ];
  return fields.length > 0 && table(["Name", "Type", "Notes"], fields.map(row));
}

const fieldsOf = (shape) =>
  Object.entries(shape.properties ?? {}).map(([name, schema]) => ({ name, schema }));

export async function referencePage() {
  const { paths, components } = await get("openapi.json");
  const operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ path, method, ...operation })),
  );
  const bodies = new Set(["HTTPValidationError", "ValidationError"]);

  function endpoint({ path, method, description, parameters = [], requestBody, responses }) {
    const bodyName = requestBody && nameOf(requestBody.content["application/json"].schema.$ref);
    const body = components.schemas[bodyName] ?? {};
    bodies.add(bodyName);
    const inBody = fieldsOf(body).map((f) => ({ ...f, required: body.required?.includes(f.name) }));
    const reply = responses[200]?.content?.["application/json"]?.schema;
    return h(
      "article.endpoint",
      h(
        "h3",
        tag(method.toUpperCase(), method === "get" ? "category" : "accepted"),
        h("code", path),
        reply && h("span.muted", "→ ", typeOf(reply)),
      ),
      h("p", prose(description)),
      fieldTable([...parameters, ...inBody]),
    );
  }

  const shape = ([name, schema]) =>
    h(
      "article.endpoint",
      { id: name },
      h("h3", name),
      h("p", prose(schema.description)),
      fieldTable(fieldsOf(schema)),
    );
  const groups = Object.entries(Object.groupBy(operations, (operation) => operation.tags[0]));
  const content = h(
    "div.page.narrow",
    h("h1", "JSON API"),
    h(
      "p.muted",
      prose('Everything on these pages comes from here. A fault is `{"detail": "…"}`. For tools: '),
      h("a", { href: "/api/openapi.json", target: "_blank" }, "OpenAPI description"),
      ".",
    ),
    groups.map(([title, members]) => section(title, members.map(endpoint))),
    section(
      "Replies",
      Object.entries(components.schemas)
        .filter(([name]) => !bodies.has(name))
        .map(shape),
    ),
  );
  return { title: "JSON API", content };
}
