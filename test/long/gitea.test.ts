import { onTestFinished, test } from "vitest";
import { startGitea } from "../servers/gitea.js";
import { proveWholeServer } from "./whole-server.js";

const LISTS = [
  ...["/admin/users", "/admin/orgs", "/admin/emails", "/admin/hooks?type=all", "/repos/search", "/user/hooks"],
  ...["/user/keys", "/user/gpg_keys", "/user/blocks", "/user/actions/variables", "/user/applications/oauth2"],
  ...["/repos/testadmin/kept/labels", "/repos/testadmin/kept/branches", "/orgs/theirs/teams", "/orgs/theirs/members"],
];

/** Gitea gives a team's units in another order on every read. */
const sorted = (body: unknown) =>
  JSON.parse(JSON.stringify(body), (name, value) => (name === "units" ? value.toSorted() : value));

test("a whole Gitea", { timeout: 3_600_000 }, async () => {
  const { spec, url, api, token, username, password, stop } = await startGitea();
  onTestFinished(stop);
  await api("POST", "/orgs", { username: "theirs" });
  await api("POST", "/user/repos", { name: "kept", auto_init: true });
  await api("POST", "/repos/testadmin/kept/labels", { name: "bug", color: "ff0000" });
  await proveWholeServer({
    name: "gitea",
    spec,
    url,
    env: { GITEA_TOKEN: token },
    named: ["user_block", "user_email"],
    // A token may not make tokens.
    apart: { names: ["user_token"], env: { GITEA_USERNAME: username, GITEA_PASSWORD: password } },
    unsupported: {
      repo_push_mirror: /Mirror feature is disabled/,
      // No call makes a badge.
      user_badge: /badge with slug \S+ doesn't exist/,
    },
    contents: () => Promise.all(LISTS.map(async (path) => sorted((await api("GET", path)).body))),
  });
});
