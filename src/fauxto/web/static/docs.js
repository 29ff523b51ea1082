const api = await (await fetch("openapi.json")).json();
const resolved = (schema) => (schema?.$ref ? api.components.schemas[schema.$ref.split("/").at(-1)] : schema);

function typeOf(schema) {
  if (schema.anyOf) return schema.anyOf.map(typeOf).filter((type) => type !== "null").join(" or ");
  if (schema.type === "array") return `list of ${typeOf(schema.items)}`;
  return schema.contentMediaType || schema.format === "binary" ? "file" : schema.enum?.join(", ") ?? schema.type;
}

function fields(schema, where) {
  return Object.entries(schema?.properties ?? {}).map(([name, field]) =>
    [name, where, typeOf(field), schema.required?.includes(name) ? "yes" : "", field.description ?? ""]);
}

const row = (tag, cells) => element("tr", "", ...cells.map((cell) => element(tag, "", cell)));
byId("calls").append(element("p", "soft", api.info.description));
for (const [path, methods] of Object.entries(api.paths)) {
  for (const [method, call] of Object.entries(methods)) {
    const [kind, body] = Object.entries(call.requestBody?.content ?? {})[0] ?? [];
    const answer = call.responses[200]?.content?.["application/json"]?.schema;
    const rows = [
      ...(call.parameters ?? []).map((each) => [each.name, each.in, typeOf(each.schema), each.required ? "yes" : "", ""]),
      ...fields(resolved(body?.schema), kind?.includes("json") ? "JSON" : "form"),
      ...fields(resolved(answer?.items ?? answer), "answer"),
    ];
    const table = element("table", "", row("th", ["Name", "In", "Type", "Required", "Meaning"]), ...rows.map((cells) => row("td", cells)));
    byId("calls").append(element("h2", "", `${method.toUpperCase()} ${path}`), element("p", "", call.description ?? ""),
      rows.length ? element("div", "table", table) : "");
  }
}
