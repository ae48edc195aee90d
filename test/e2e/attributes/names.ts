import { boolean, type Case, integer, list, object, string } from "../cases/case.js";

const embedded = (id) => ({ id, name: `number ${id}` });

export const NAMES: Case[] = [
  {
    name: "device",
    title: "written as an id and read as an object",
    create: object({ site: integer, owner_id: string, tag_ids: list(integer) }),
    read: object({
      id: string,
      site: object({ id: integer, name: string }),
      owner: object({ id: string, name: string }),
      tags: list(object({ id: integer, name: string })),
    }),
    row: {
      present: ({ id, site, owner_id, tag_ids }) => ({
        id,
        site: embedded(site),
        owner: embedded(owner_id),
        tags: tag_ids.map(embedded),
      }),
    },
    changes: [
      { hcl: 'site = 1\nowner_id = "o"\ntag_ids = [2, 3]', stored: { site: 1, owner_id: "o", tag_ids: [2, 3] } },
      { hcl: 'site = 4\nowner_id = "p"\ntag_ids = [3]', stored: { site: 4, owner_id: "p", tag_ids: [3] } },
      {
        hcl: 'site = 4\nowner_id = "p"\ntag_ids = [3]',
        drift: (stored) => Object.assign(stored, { owner_id: "q" }),
        stored: { site: 4, owner_id: "p", tag_ids: [3] },
      },
    ],
    schema: { owner: undefined, tags: undefined },
  },
  {
    name: "customer",
    title: "one value under another spelling in each call",
    create: object({ FullName: string, admin: boolean }),
    update: object({ fullName: string, admin: boolean }),
    read: object({ id: string, full_name: string, is_admin: boolean }),
    row: { present: ({ id, FullName, fullName, admin }) => ({ id, full_name: FullName ?? fullName, is_admin: admin }) },
    changes: [
      { hcl: 'full_name = "a"\nadmin = true', stored: { FullName: "a", admin: true } },
      { hcl: 'full_name = "b"\nadmin = false', stored: { fullName: "b", admin: false } },
    ],
    schema: { is_admin: undefined },
  },
  {
    name: "pool",
    title: "reserved words, collisions and odd names are renamed",
    fields: {
      count: integer,
      provider: string,
      timeouts: integer,
      foo_bar: string,
      fooBar: string,
      "2fa": boolean,
      "a/b~c.d": string,
      inner: object({ count: integer }),
    },
    changes: [1, 2].map((n) => ({
      hcl: `pool_count = ${n}
            pool_provider = "p"
            pool_timeouts = 5
            foo_bar = "snake"
            foo_bar_camel_case = "camel ${n}"
            _2fa = true
            a_b_c_d = "odd ${n}"
            inner = { count = ${n} }`,
      stored: {
        count: n,
        provider: "p",
        timeouts: 5,
        foo_bar: "snake",
        fooBar: `camel ${n}`,
        "2fa": true,
        "a/b~c.d": `odd ${n}`,
        inner: { count: n },
      },
    })),
  },
];
