// One call may have a field at the top, and another inside an object: `region` and `config.region`, `image_id` and `image.id`.
import { spellingOf, wordsOf } from "../spelling.js";
import { derive, kindOf, type Members, membersOf, membersWhere, type Side } from "./shape.js";

/** An object with such a name is a part of its owner, and no other object that has fields of the same names. */
const PART =
  /^(config|configuration|settings|meta|metadata|properties|attributes|options|spec|data|details|info|params|parameters|preferences)$/;
/** These say which object a response embeds, and so are for `pickFor`. */
const NAMES_OBJECT = /^(id|uuid|guid|slug|name|type)$/;

/** Whether `member` of the object `holder` stands for the field `name` of another call. */
type Stands = (name: string, side: Side, holder: string, member: string) => boolean;

const isJoined = (name: string, holder: string, member: string) =>
  wordsOf(name) === `${wordsOf(holder)}_${wordsOf(member)}`;

/** The sides with each such field taken out of its object, under the name that the other call has for it. */
export function aligned(sides: Record<"create" | "update" | "read", Members>): typeof sides {
  const update = lifted(sides.update, sides.create, inRequest(sides.update, sides.create, sides.read));
  const create = lifted(sides.create, update, inRequest(sides.create, update, sides.read));
  const written = new Map([...update, ...create]);
  const read = lifted(sides.read, written, (name, { place }, holder, member) => {
    if (membersOf(written.get(holder)?.schema).get(member)?.schema.readOnly === false) return false;
    if (place.length > 1 && place[0] === holder) return place[1] === member;
    if (spellingOf(name) === spellingOf(member)) return PART.test(wordsOf(holder)) && wordsOf(name) !== "id";
    // Were it wrong about a field that no update takes, this weaker sign would replace the object.
    return update.has(name) && isJoined(name, holder, member) && !NAMES_OBJECT.test(wordsOf(member));
  });
  return { create, update, read };
}

function inRequest(own: Members, other: Members, read: Members): Stands {
  /** An object that no read shows, and that has most of the other request, only wraps it. */
  const isEnvelope = (holder: string) => {
    const shared = [...membersOf(own.get(holder)?.schema).keys()].filter((name) => other.has(name) && !own.has(name));
    return !read.has(holder) && shared.length >= Math.max(2, other.size / 2);
  };
  return (name, _, holder, member) => {
    const object = (own.get(holder) as Side).schema;
    if (other.has(holder) || object.readOnly || membersOf(object).get(member)?.schema.readOnly) return false;
    if (spellingOf(name) !== spellingOf(member)) return isJoined(name, holder, member);
    return wordsOf(name) !== "id" && (PART.test(wordsOf(holder)) || isEnvelope(holder));
  };
}

function lifted(members: Members, wanted: Members, stands: Stands): Members {
  const missing = [...wanted].filter(([name, { schema }]) => !members.has(name) && !schema.readOnly);
  if (missing.length === 0) return members;
  const holders = membersWhere(members, ({ schema }) => kindOf(schema) === "object" && schema.variants.length === 0);
  if (holders.size === 0) return members;
  const spellings = new Set([...members.keys()].map(spellingOf));
  const inner = [...holders].flatMap(([holder, { schema }]) =>
    [...membersOf(schema)].map(([member, side]) => ({ holder, member, side })),
  );

  const result = new Map(members);
  for (const [name, own] of missing) {
    if (spellings.has(spellingOf(name))) continue;
    const [found, rival] = inner.filter(
      ({ holder, member, side }) => kindOf(side.schema) === kindOf(own.schema) && stands(name, own, holder, member),
    );
    const rest = found && result.get(found.holder);
    if (!found || rival || !rest?.schema.properties.has(found.member)) continue;
    const { place, required } = holders.get(found.holder) as Side;
    const properties = new Map([...rest.schema.properties].filter(([member]) => member !== found.member));
    // An object that must be sent needs something that must be set: a member that it requires, or else the first to leave it.
    const isNeeded = required && (found.side.required || (rest.required && rest.schema.required.size === 0));
    result.set(name, { ...found.side, place: [...place, found.member], required: isNeeded });
    const requiresMore = required && [...properties.keys()].some((member) => rest.schema.required.has(member));
    if (properties.size === 0) result.delete(found.holder);
    else result.set(found.holder, { ...rest, required: requiresMore, schema: derive(rest.schema, { properties }) });
  }
  return result;
}
