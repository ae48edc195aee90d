// Whether a list keeps its order.
import { isDeepStrictEqual } from "node:util";
import type { Attribute } from "../../model/provider-model.js";
import type { Subject } from "../experiment.js";
import { findFaulty } from "../halving.js";
import { fieldChange, note, type ProbedResource } from "../probed-resource.js";
import { textOf, withFields } from "../values.js";
import { madeUp } from "./guesses.js";
import type { Observation } from "./reading.js";
import { changeable, configuredBy, faultOf, namesOf, shown, update } from "./updating.js";

/** Sends each list in both orders. Two tries prove too little to make the order count, so that is left to the user. */
export async function tryOrders(probed: ProbedResource, { made, updates }: Subject): Promise<void> {
  const configured = configuredBy(probed, updates);
  const pairOf = (one: Attribute) => {
    const pool = [configured.get(one.name), probed.recipe.get(one.name), madeUp(one, 0)].flatMap((list) =>
      Array.isArray(list) ? list : [],
    );
    return [...new Map(pool.map((element) => [textOf(element), element])).values()].slice(0, 2);
  };
  const lists = changeable(probed).filter(
    (one) =>
      one.type === "List" &&
      !one.listUpdate &&
      one.elem?.type !== "Object" &&
      updates.accepted.has(one.name) &&
      pairOf(one).length === 2,
  );
  await findFaulty(made.read ? lists : [], async (some) => {
    const tries: Observation[] = [];
    for (const order of [pairOf, (one: Attribute) => pairOf(one).toReversed()]) {
      const seen = await update(probed, made, withFields(configured, some, order), namesOf(some));
      if (seen.reply.error) return faultOf(seen, some);
      tries.push(seen);
    }
    for (const attribute of some) {
      const { name, is } = attribute;
      const sorted = (list: unknown) => [list].flat().map(textOf).sort();
      if (!tries.every(({ sent, read }) => isDeepStrictEqual(sorted(sent[name]), sorted(read?.values?.[name]))))
        continue;
      const keeps = tries.every(({ read }) => read?.verdicts?.[name] === "kept");
      const change = !keeps && is.has("Ordered") ? fieldChange(attribute, { collection: "unordered" }) : undefined;
      const evidence = tries.flatMap((seen) => shown(probed, seen, [name]));
      note(probed, "order", attribute, `${name} ${keeps ? "keeps" : "does not keep"} its order`, evidence, change);
    }
    return undefined;
  });
}
