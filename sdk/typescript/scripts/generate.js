// Writes src/generated/ from the server's OpenAPI document, and fetches the licences for the tarball.
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import openapiTS, { astToString } from "openapi-typescript";

const here = (path) => new URL(`../${path}`, import.meta.url);
const document = JSON.parse(readFileSync(here("../../docs/openapi.json"), "utf8"));

function resolve(node) {
  const steps = node?.$ref?.split("/").slice(1);
  return steps ? steps.reduce((parent, step) => parent[step], document) : node;
}

/** The field that holds a page's items, if the reply is a page. */
function itemsField(operationId, reply) {
  const fields = resolve(reply)?.properties;
  if (!fields?.nextCursor) return undefined;
  const lists = Object.keys(fields).filter(
    (name) => fields[name].type === "array" && name !== "skippedChecks",
  );
  if (lists.length !== 1) throw new Error(`cannot tell which list ${operationId} pages`);
  return lists[0];
}

function describeRoute(path, method, { operationId, parameters = [], requestBody, responses }) {
  const success = Object.keys(responses).find((status) => status.startsWith("2"));
  const jsonReply = responses[success].content?.["application/json"]?.schema;
  return {
    method: method.toUpperCase(),
    path,
    takesBody: requestBody !== undefined,
    takesQuery: parameters.some((parameter) => resolve(parameter).in === "query"),
    takesKey: parameters.some((parameter) => resolve(parameter).name === "Idempotency-Key"),
    repliesJson: jsonReply !== undefined,
    itemsField: itemsField(operationId, jsonReply),
  };
}

/** openapi-typescript takes properties beside `anyOf` for one more alternative, not for shared. */
function spellOutSharedProperties(schemas) {
  for (const [name, { anyOf, ...shared }] of Object.entries(schemas)) {
    if (anyOf && shared.properties) schemas[name] = { allOf: [shared, { anyOf }] };
  }
}

spellOutSharedProperties(document.components.schemas);
const routes = {};
for (const [path, methods] of Object.entries(document.paths)) {
  for (const [method, operation] of Object.entries(methods)) {
    routes[operation.operationId] = describeRoute(path, method, operation);
  }
}
const schema = await openapiTS(document, {
  // Otherwise an input field that has a default would be required.
  defaultNonNullable: false,
  rootTypes: true,
  rootTypesNoSchemaPrefix: true,
  silent: true,
});

const notice = "// Generated from docs/openapi.json by scripts/generate.js.\n";
rmSync(here("dist"), { recursive: true, force: true });
mkdirSync(here("src/generated"), { recursive: true });
writeFileSync(here("src/generated/schema.ts"), notice + astToString(schema));
writeFileSync(
  here("src/generated/routes.ts"),
  `${notice}export const routes = ${JSON.stringify(routes, null, 2)} as const;\n`,
);
for (const name of ["LICENSE-MIT", "LICENSE-APACHE"]) {
  copyFileSync(here(`../../${name}`), here(name));
}
