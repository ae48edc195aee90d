import { compareText } from "../shared/order.js";
import { contentsFor, readContents, swaggerMediaTypes } from "./content.js";
import { child, type Document, members, type Node, nodeAt, type Resolved, readOnce, resolve } from "./document.js";
import { asText, asTexts, extensionsOf, isMapping, isTrue } from "./json.js";
import { bodyFromParameters, declaredParameters, readParameters } from "./parameters.js";
import { readSchema } from "./schema.js";
import { readRequirements } from "./security.js";
import { readServers } from "./servers.js";
import type { Body, Content, Operation, Response } from "./spec.js";

const methods = new Set(["get", "put", "post", "delete", "options", "head", "patch", "trace", "query"]);

export function readOperations(document: Document): Operation[] {
  const operations = new Map<string, Operation>();
  const paths = ["paths", "x-ms-paths"].map((key) => resolve(document, nodeAt(document, key)));
  for (const { broken, pointer } of paths) if (broken) document.warnings.push({ message: broken, pointer });
  for (const node of paths.flatMap(members)) {
    const { key } = node;
    if (key.startsWith("x-")) continue;
    const item = resolve(document, node);
    if (item.broken) document.warnings.push({ message: item.broken, pointer: item.pointer });
    const standard = members(item).filter((each) => methods.has(each.key.toLowerCase()));
    for (const each of standard.concat(members(child(item, "additionalOperations")))) {
      const operation = readOperation(document, each.key.toUpperCase(), key, item, each);
      if (!operations.has(operation.id)) operations.set(operation.id, operation);
    }
  }
  return [...operations.values()].sort(
    (a, b) => compareText(a.path, b.path) || compareText(a.method, b.method) || compareText(a.id, b.id),
  );
}

function readOperation(document: Document, method: string, key: string, item: Resolved, node: Node): Operation {
  const operation = resolve(document, node);
  const { value, pointer } = operation;
  const declared = declaredParameters(document, item, operation);
  const requestBody = resolve(document, child(operation, "requestBody"));
  const responses = resolve(document, child(operation, "responses"));
  const statuses = members(responses)
    .filter((each) => /^([1-5][\dx]{2}|default)$/i.test(each.key))
    .map((each) => ({ status: each.key, response: resolve(document, each) }));
  // Nothing is lost with an error response, so a fault in one costs nothing.
  const lost = statuses.find(({ status, response }) => response.broken && status.startsWith("2"));
  const broken = isMapping(node.value)
    ? (operation.broken ??
      declared.find((one) => one.broken)?.broken ??
      requestBody.broken ??
      responses.broken ??
      lost?.response.broken)
    : `the operation is empty (at ${pointer})`;
  if (broken) document.warnings.push({ message: broken, pointer });

  const path = key.replace(/(\{[?&]|[#?]).*/s, "");
  const servers = [value, item.value].map((holder) => readServers(document, holder)).find((list) => list.length > 0);
  return {
    id: `${method} ${key}`,
    method,
    path: path.startsWith("/") ? path : `/${path}`,
    pointer,
    operationId: asText(value.operationId),
    summary: asText(value.summary ?? item.value.summary),
    description: asText(value.description ?? item.value.description),
    tags: asTexts(value.tags),
    deprecated: isTrue(value.deprecated),
    parameters: readParameters(document, declared, key, pointer),
    body: readBody(document, requestBody) ?? bodyFromParameters(document, declared, operation),
    responses: statuses
      .map(({ status, response }) => readResponse(document, operation, status, response))
      .sort((a, b) => compareText(a.status, b.status)),
    ...readRequirements(value.security, document.root.security),
    servers,
    extensions: extensionsOf(value, item.value),
    broken,
  };
}

function readBody(document: Document, body: Resolved): Body | undefined {
  const contents = readContents(document, body);
  return contents.length > 0 ? { required: isTrue(body.value.required), contents } : undefined;
}

function readResponse(document: Document, operation: Resolved, status: string, response: Resolved): Response {
  const { description, content, headers, extensions } = sharedPart(document, response);
  return {
    status: status.toLowerCase() === "default" ? "default" : status.toUpperCase(),
    description,
    content: isMapping(response.value.schema) ? swaggerContent(document, operation, response) : content,
    headers,
    extensions,
  };
}

/** What a response is in every operation that refers to it. */
const sharedPart = readOnce((document, response: Resolved) => {
  const headers = response.value.headers ? Object.keys(resolve(document, child(response, "headers")).value) : [];
  return {
    description: asText(response.value.description),
    content: readContents(document, response)[0],
    headers: headers.length > 0 ? [...new Set(headers.map((name) => name.toLowerCase()))].sort(compareText) : headers,
    extensions: extensionsOf(response.value),
  };
});

function swaggerContent(document: Document, operation: Resolved, response: Resolved): Content | undefined {
  const schema = readSchema(document, [child(response, "schema")]);
  return contentsFor(swaggerMediaTypes(document, operation.value, "produces"), schema)[0];
}
