// The relay sample's service, written by hand. Every call is a POST of JSON, and every refusal is a 400 with a code.
import { text } from "node:stream/consumers";
import type { Fields } from "../../support/index.js";
import { listen } from "../../support/loopback.js";

const PAGE = 2;
const PAGING = ["maxResults", "nextToken"];

class Fault extends Error {}

/** With an `envelope`, every call takes its arguments in that field. */
export async function startRelay(envelope?: string) {
  const rows = { queues: [] as Fields[], subscribers: [] as Fields[] };
  const writes: string[] = [];
  /** Codes with which the next calls of a name fail. */
  const faults: Record<string, string[]> = {};
  let serial = 0;

  function one(all: Fields[], keys: Fields, noun: string): Fields {
    const found = all.find((row) => Object.entries(keys).every(([key, value]) => row[key] === value));
    if (!found) throw new Fault(`${noun}NotFoundException`);
    return found;
  }
  const queue = ({ queueId }: Fields) => one(rows.queues, { queueId }, "Queue");
  const subscriber = ({ queueId, name }: Fields) => one(rows.subscribers, { queueId, name }, "Subscriber");
  const remove = (all: Fields[], row: Fields) => void all.splice(all.indexOf(row), 1);
  function page(name: string, all: Fields[], { nextToken = "at-0", maxResults = PAGE }: Fields) {
    if (typeof maxResults !== "number" || !/^at-\d+$/.test(nextToken)) throw new Fault("ValidationException");
    const start = Number(nextToken.slice(3));
    const end = start + Math.min(maxResults, PAGE);
    return { [name]: all.slice(start, end), nextToken: end < all.length ? `at-${end}` : undefined };
  }

  /** The arguments that each call requires, those that it allows, and what it does. */
  const calls: Record<string, [string[], string[], (given: Fields) => Fields | undefined]> = {
    CreateQueue: [
      ["name"],
      ["retentionDays"],
      (given) => {
        const queueId = `q-${++serial}`;
        rows.queues.push({ queueId, ...given });
        return { queueId };
      },
    ],
    DescribeQueue: [["queueId"], [], (given) => ({ queue: queue(given) })],
    UpdateQueue: [["queueId"], ["name", "retentionDays"], (given) => void Object.assign(queue(given), given)],
    DeleteQueue: [["queueId"], [], (given) => remove(rows.queues, queue(given))],
    ListQueues: [[], PAGING, (given) => page("queues", rows.queues, given)],
    CreateSubscriber: [
      ["queueId", "name", "url"],
      [],
      (given) => {
        const { queueId } = queue(given);
        if (rows.subscribers.some((row) => row.queueId === queueId && row.name === given.name))
          throw new Fault("SubscriberExistsException");
        rows.subscribers.push(given);
        return {};
      },
    ],
    // It ignores its filter.
    ListSubscribers: [
      ["queueId"],
      ["name", ...PAGING],
      (given) => {
        const { queueId } = queue(given);
        const own = rows.subscribers.filter((row) => row.queueId === queueId);
        return page(
          "subscribers",
          own.map(({ name, url }) => ({ name, url })),
          given,
        );
      },
    ],
    UpdateSubscriber: [["queueId", "name"], ["url"], (given) => void Object.assign(subscriber(given), given)],
    DeleteSubscriber: [["queueId", "name"], [], (given) => remove(rows.subscribers, subscriber(given))],
  };

  const server = await listen(async (request, response) => {
    const name = request.url?.slice(1) ?? "";
    const answer = (status: number, body: Fields = {}) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    if (!/^(Describe|List)/.test(name)) writes.push(name);
    if (request.method !== "POST" || !calls[name]) return answer(404);
    if (request.headers["content-type"] !== "application/json") return answer(415);
    const [required, allowed, act] = calls[name];
    const fault = faults[name]?.shift();
    if (fault === "Unavailable") return answer(502);
    try {
      if (fault) throw new Fault(fault);
      const body = JSON.parse(await text(request));
      if (envelope && Object.keys(body).join() !== envelope) throw new Fault("ValidationException");
      const given = envelope ? body[envelope] : body;
      const isKnown = Object.keys(given).every((key) => [...required, ...allowed].includes(key));
      if (!isKnown || !required.every((key) => given[key])) throw new Fault("ValidationException");
      answer(200, act(given));
    } catch (error) {
      answer(400, { __type: `relay.v1#${error instanceof Fault ? error.message : "SerializationException"}` });
    }
  });
  return { ...server, rows, writes, faults };
}
