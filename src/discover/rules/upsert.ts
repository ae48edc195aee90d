import type { Operation } from "../../load/spec.js";
import { compareText } from "../../shared/order.js";
import { isVerb } from "../../vocabulary/words.js";
import { objectSentBy } from "../bodies/envelopes.js";
import { fieldsOf, hasFields, sharedFields } from "../bodies/fields.js";
import { objectShownBy } from "../bodies/returned.js";
import { purposeOf } from "../purpose.js";
import { endsInParameter, isFixed, isKeyLabel, nounOf, type Route, type Segment } from "../routes.js";
import { keyInBodyOf, saysUpsert } from "../upserts.js";
import { writesAt } from "./items.js";
import { type Context, type PassedOver, type Proposal, type Rule, reject } from "./rule.js";
import { saysCreate, saysUpdate } from "./updates.js";

/** `PUT /things` or `POST /things/save`, with the key in its body, and the read and the delete at `/things/{key}`. */
export const upsert: Rule = {
  name: "upsert",
  propose(route, context) {
    if (endsInParameter(route.segments)) return [];
    const above = route.segments.slice(0, -1);
    // Beside the collection's own POST, a call below it does something else.
    const isSpelled = above.length > 0 && !endsInParameter(above) && !context.routes.at(above)?.methods.has("POST");
    return ["PUT", "POST"].flatMap((method) => {
      const write = context.free(route, method);
      if (!write) return [];
      const own = method === "PUT" && !route.methods.has("POST") ? itemsAt(context, route.segments) : [];
      const isOne = isSpelled && !route.methods.has("GET") && !route.methods.has("DELETE");
      const items = own.length > 0 || !isOne ? own : itemsAt(context, above);
      return items.flatMap((item) => proposalFor(context, write, item));
    });
  },
};

function itemsAt({ routes }: Context, collection: Segment[]): Route[] {
  return routes
    .below(collection)
    .filter(({ segments }) => {
      const rest = segments.slice(collection.length);
      return endsInParameter(rest) && (!rest.some(isFixed) || isKeyLabel(segments, collection.length));
    })
    .sort((a, b) => a.segments.length - b.segments.length || compareText(a.shape, b.shape));
}

function proposalFor(context: Context, write: Operation, item: Route): (Proposal | PassedOver)[] {
  const [read, remove] = [context.free(item, "GET"), context.free(item, "DELETE")];
  const key = read && remove && keyInBodyOf(write, read);
  if (!read || !key) return [];
  const writes = writesAt(context, item, write, read);
  if (!saysUpsert(write)) {
    // With an id of the server's, or beside an update of the item's own, it may only change what exists.
    if (key === "assigned" || writes.update) return [];
    const shown = objectShownBy(read, write)?.schema;
    const sent = objectSentBy(write, shown)?.schema;
    const shared = sharedFields(sent, shown).length;
    // A call that takes the key and little else of the object acts on one that exists.
    if (!hasFields(shown) || shared < 2 || shared * 2 <= fieldsOf(sent).size) return [];
    const last = nounOf(context.routes.of(write).segments);
    if (last !== nounOf(item.segments) && isVerb(last) && !/^(save|put|set|store)$/i.test(last)) return [];
    if (saysUpdate(write) && !saysCreate(write) && !/^sav/.test(purposeOf(write)))
      return [reject(write, `it says only that it updates, so no operation creates what ${read.id} returns`)];
  }
  // Sent again with a key of the client's, it cannot make a second object.
  const updates = !writes.update && key === "chosen" && !saysCreate(write);
  return [
    {
      kind: "owned",
      creates: [write],
      reads: [read],
      needsRead: true,
      ...writes,
      ...(updates && {
        update: write,
        updateEvidence: "it takes the whole object, and finds it by the key in its body",
      }),
      evidence: `${write.id} has in its request body the key of the object that ${read.id} returns, and no other operation creates that object`,
      confidence: saysUpsert(write) ? "likely" : "guess",
    },
  ];
}
