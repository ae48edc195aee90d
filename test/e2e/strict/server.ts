// A server as strict as Google's: it takes full names alone, needs a mask, refuses two sides of a choice, and runs one
// write at a time on each network. It has the same objects under /v1 and /v1beta1.
import { setTimeout } from "node:timers/promises";
import { boolean, documentOf, integer, list, object, string } from "../../discover/api.js";
import { Refusal, startFakeApi } from "../../support/index.js";

const map = { type: "object", additionalProperties: string };
const nameIn = (collection: string) => ({
  ...string,
  readOnly: true,
  description: `Its name. Format is \`projects/{project}/${collection}s/{${collection}}\`.`,
});
const policy = object({ etag: string, bindings: list(object({ role: string, members: list(string) })) });

function fieldsOf(isBeta: boolean) {
  return {
    network: {},
    peering: { via: string },
    backup: {
      cron: string,
      manual: boolean,
      interval: object({ hours: integer }),
      window: object({ day: string, zone: string }),
      source: string,
      labels: map,
      annotations: map,
      ...(isBeta && { continuous: boolean }),
    },
  };
}

export function specUnder(version: "v1" | "v1beta1") {
  const operations = {};
  for (const [kind, fields] of Object.entries(fieldsOf(version !== "v1"))) {
    const [all, shape] = [`/${version}/projects/{project}/${kind}s`, object({ name: nameIn(kind), ...fields })];
    operations[`POST ${all}`] = { query: { [`${kind}Id!`]: string }, takes: shape, gives: shape };
    operations[`GET ${all}/{${kind}}`] = { gives: shape };
    operations[`DELETE ${all}/{${kind}}`] = { status: 204 };
    if (kind === "backup")
      operations[`PATCH ${all}/{${kind}}`] = { query: { updateMask: string }, takes: shape, gives: shape };
  }
  const backup = `/${version}/projects/{project}/backups/{backup}`;
  return documentOf({
    ...operations,
    [`GET ${backup}:getIamPolicy`]: { gives: policy },
    [`POST ${backup}:setIamPolicy`]: { takes: object({ policy }), gives: policy },
  });
}

export const sidesOf = ({ cron, manual, interval, window, continuous }) =>
  Object.entries({ cron, manual, interval, day: window?.day, continuous }).flatMap(([name, value]) =>
    value === undefined || value === null ? [] : name,
  );

const folded = (member: string) =>
  member.startsWith("principal") ? member : member.replace(/:.*/, (address) => address.toLowerCase());

export async function startStrictServer() {
  const [stored, policies, busy] = [new Map(), new Map(), new Set()];
  const nameOf = ({ project, kinds, id }) => `projects/${project}/${kinds}/${id}`;
  const find = (params) => {
    if (!stored.has(nameOf(params))) throw new Refusal(404, "not found");
    return stored.get(nameOf(params));
  };
  const keep = ({ version, kinds }, next) => {
    const known = ["name", ...Object.keys(fieldsOf(version !== "v1")[kinds.slice(0, -1)])];
    if (Object.keys(next).some((name) => !known.includes(name))) throw new Refusal(400, "unknown field");
    if (kinds === "backups" && sidesOf(next).length !== 1) throw new Refusal(400, "oneof schedule needs one field");
    if (next.source !== undefined && !stored.has(next.source)) throw new Refusal(400, "no full name of a network");
    stored.set(next.name, next);
    return { body: next };
  };
  const onNetwork = async (via: string | undefined, write) => {
    const network = via?.split("/").at(-1);
    if (network === undefined) return write();
    if (busy.has(network)) throw new Refusal(400, "the network is not ready");
    busy.add(network);
    await setTimeout(100);
    busy.delete(network);
    return write();
  };
  const policyOf = (params) => policies.get(nameOf(params)) ?? { etag: "0", bindings: [] };

  const ITEM = "/{version}/projects/{project}/{kinds}/{id}";
  const fake = await startFakeApi({
    routes: {
      "POST /{version}/projects/{project}/{kinds}": ({ params, query, body }) => {
        const name = nameOf({ ...params, id: query[`${params.kinds.slice(0, -1)}Id`] });
        return onNetwork(body.via, () => keep(params, { ...body, name }));
      },
      [`GET ${ITEM}`]: ({ params }) => ({ body: find(params) }),
      [`PATCH ${ITEM}`]: ({ params, query, body }) => {
        if (!query.updateMask || sidesOf(body).length > 1) throw new Refusal(400, "no mask, or two fields of a oneof");
        const next = { ...find(params) };
        for (const field of query.updateMask.split(",")) {
          if (body[field] === undefined || body[field] === null) delete next[field];
          else next[field] = body[field];
        }
        return keep(params, next);
      },
      [`DELETE ${ITEM}`]: ({ params }) => onNetwork(find(params).via, () => stored.delete(nameOf(params)) && {}),
      [`GET ${ITEM}:getIamPolicy`]: ({ params }) => ({ body: policyOf(params) }),
      [`POST ${ITEM}:setIamPolicy`]: ({ params, body: { policy: sent } }) => {
        if (sent.etag !== policyOf(params).etag) throw new Refusal(409, "there were concurrent policy changes");
        const bindings = sent.bindings.map((one) => ({ ...one, members: [...new Set(one.members.map(folded))] }));
        policies.set(nameOf(params), { etag: `${sent.etag}+`, bindings });
        return { body: policyOf(params) };
      },
    },
  });
  return { ...fake, stored, policies };
}
