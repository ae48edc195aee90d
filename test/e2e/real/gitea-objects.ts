import { generateKeyPairSync } from "node:crypto";
import { expect } from "vitest";
import { type RealObject, ref } from "./journey.js";

export const inRepo = { owner: ref("gitea_repo.site.owner"), repo: ref("gitea_repo.site.name") };
const under = (rest: (state) => string) => (state) => `/repos/${state.owner}/${state.repo}/${rest(state)}`;
const idUnder = (key: string) => (state) => `${state.owner}/${state.repo}/${state[key]}`;

function newPublicKey(): string {
  const { x } = generateKeyPairSync("ed25519").publicKey.export({ format: "jwk" });
  const field = (bytes: Buffer) => Buffer.concat([Buffer.from([0, 0, 0, bytes.length]), bytes]);
  const blob = Buffer.concat([field(Buffer.from("ssh-ed25519")), field(Buffer.from(x, "base64url"))]);
  return `ssh-ed25519 ${blob.toString("base64")} deploy`;
}

/** An organisation, a repository in it, a label and a milestone. */
export function basicObjects(org: string): RealObject[] {
  return [
    {
      address: "gitea_org.main",
      path: (state) => `/orgs/${state.username}`,
      importId: (state) => state.username,
      create: {
        set: { username: org, description: "First", website: "https://example.com", location: "Here" },
        server: { name: org, description: "First", website: "https://example.com", location: "Here" },
      },
      // The server clears whatever this update leaves out.
      update: { set: { description: "Second" }, server: { description: "Second" } },
      remove: { set: { location: undefined }, server: { location: "" } },
      drift: () => ["PATCH", { description: "Meddled" }],
    },
    {
      address: "gitea_repo.site",
      path: (state) => `/repos/${state.owner}/${state.name}`,
      importId: (state) => `${state.owner}/${state.name}`,
      // Only an update can set the website and the wiki, and auto_init is never returned.
      create: {
        set: {
          org: ref("gitea_org.main.username"),
          name: "site",
          private: true,
          auto_init: true,
          description: "First",
          website: "https://example.com",
          has_wiki: false,
        },
        server: { full_name: `${org}/site`, description: "First", website: "https://example.com", has_wiki: false },
      },
      update: {
        set: { description: "Second", allow_squash_merge: false },
        server: { description: "Second", allow_squash_merge: false },
      },
      remove: { set: { has_wiki: undefined, website: undefined }, server: { has_wiki: true, website: "" } },
      drift: () => ["PATCH", { description: "Meddled" }],
    },
    {
      address: "gitea_repo_label.bug",
      path: under((state) => `labels/${state.id}`),
      importId: idUnder("id"),
      create: {
        set: { ...inRepo, name: "bug", color: "#FF00AA", description: "First" },
        server: { name: "bug", color: "ff00aa", description: "First" },
      },
      update: { set: { name: "defect" }, server: { name: "defect" } },
      remove: { set: { description: undefined }, server: { description: "" } },
      drift: () => ["PATCH", { color: "#000000" }],
    },
    {
      address: "gitea_repo_milestone.first",
      path: under((state) => `milestones/${state.id}`),
      importId: idUnder("id"),
      create: {
        set: { ...inRepo, title: "One", due_on: "2030-01-02T23:59:59.678+00:00" },
        server: { title: "One", due_on: "2030-01-02T23:59:59Z" },
      },
      update: { set: { title: "Two" }, server: { title: "Two" } },
      remove: { set: { due_on: undefined }, server: { due_on: null } },
      drift: () => ["PATCH", { title: "Meddled" }],
    },
  ];
}

/** The rest of the objects that people manage. They go with `basicObjects`. */
export function furtherObjects(org: string): RealObject[] {
  const key = newPublicKey();
  const user = `${org}-Builder`;
  return [
    {
      address: "gitea_user.builder",
      path: (state) => `/users/${state.username}`,
      importId: (state) => state.username,
      vanish: (state) => ["DELETE", `/admin/users/${state.username}`],
      create: {
        set: {
          username: user,
          login_name: user,
          email: `${user}@Example.test`,
          password: "a-long-test-password",
          must_change_password: false,
          full_name: "First",
        },
        server: { login: user, full_name: "First" },
      },
      update: {
        set: { website: "https://example.com", prohibit_login: true },
        server: { website: "https://example.com", prohibit_login: true },
      },
      remove: {
        set: { prohibit_login: undefined, full_name: undefined },
        server: { prohibit_login: false, full_name: "" },
      },
      drift: (state) => [
        "PATCH",
        { login_name: user, website: "https://example.org" },
        `/admin/users/${state.username}`,
      ],
    },
    {
      address: "gitea_team.writers",
      path: (state) => `/teams/${state.id}`,
      importId: (state) => `${state.id}`,
      // The server answers "none" to this permission, and puts the units in an order of its own.
      create: {
        set: {
          org: ref("gitea_org.main.username"),
          name: "writers",
          description: "First",
          permission: "write",
          units: ["repo.wiki", "repo.code"],
        },
        server: { name: "writers", description: "First", units_map: { "repo.wiki": "write", "repo.code": "write" } },
      },
      update: {
        set: { units: ["repo.wiki", "repo.code", "repo.issues"] },
        server: { units_map: { "repo.wiki": "write", "repo.code": "write", "repo.issues": "write" } },
      },
      remove: { set: { description: undefined }, server: { description: "" } },
      drift: () => ["PATCH", { name: "meddled" }],
    },
    {
      address: "gitea_team_member.builder",
      path: (state) => `/teams/${state.team_id}/members/${state.username}`,
      importId: (state) => `${state.team_id}/${state.username}`,
      create: {
        set: { team_id: ref("gitea_team.writers.id"), username: ref("gitea_user.builder.username") },
        server: { login: user },
      },
    },
    {
      address: "gitea_repo_collaborator.builder",
      path: under((state) => `collaborators/${state.collaborator}/permission`),
      pick: (body) => (body.permission === "none" ? undefined : body),
      importId: idUnder("collaborator"),
      vanish: (state) => ["DELETE", under(() => `collaborators/${state.collaborator}`)(state)],
      create: {
        set: { ...inRepo, collaborator: ref("gitea_user.builder.username"), permission: "read" },
        server: { permission: "read" },
      },
      update: { set: { permission: "write" }, server: { permission: "write" } },
      drift: (state) => ["PUT", { permission: "admin" }, under(() => `collaborators/${state.collaborator}`)(state)],
    },
    {
      address: "gitea_repo_hook.deploy",
      path: under((state) => `hooks/${state.id}`),
      importId: idUnder("id"),
      // The server adds events and shuffles them on every read, and never returns the secret.
      create: {
        set: {
          ...inRepo,
          type: "gitea",
          events: ["push", "issues"],
          branch_filter: "main",
          config: { url: "http://127.0.0.1:9/first", content_type: "json", secret: "hook-secret" },
        },
        server: {
          events: expect.arrayContaining(["push", "issue_comment"]),
          branch_filter: "main",
          config: { url: "http://127.0.0.1:9/first" },
        },
      },
      update: {
        set: {
          events: ["issues", "create"],
          config: { url: "http://127.0.0.1:9/second", content_type: "json", secret: "hook-secret" },
        },
        server: {
          events: expect.toSatisfy(
            (events) => events.includes("create") && events.includes("issues") && !events.includes("push"),
          ),
          config: { url: "http://127.0.0.1:9/second" },
        },
      },
      remove: { set: { branch_filter: undefined }, server: { branch_filter: "" } },
      drift: () => ["PATCH", { events: ["push", "issues", "create"] }],
    },
    {
      address: "gitea_repo_branch_protection.releases",
      path: under((state) => `branch_protections/${encodeURIComponent(state.rule_name)}`),
      importId: idUnder("rule_name"),
      create: {
        set: {
          ...inRepo,
          rule_name: "release/*",
          required_approvals: 1,
          enable_status_check: true,
          status_check_contexts: ["ci"],
          protected_file_patterns: "*.lock",
        },
        server: {
          rule_name: "release/*",
          required_approvals: 1,
          status_check_contexts: ["ci"],
          protected_file_patterns: "*.lock",
        },
      },
      update: { set: { required_approvals: 2 }, server: { required_approvals: 2 } },
      remove: { set: { protected_file_patterns: undefined }, server: { protected_file_patterns: "" } },
      drift: () => ["PATCH", { required_approvals: 0 }],
    },
    {
      address: "gitea_repo_key.deploy",
      path: under((state) => `keys/${state.id}`),
      importId: idUnder("id"),
      // The server drops the line end that file() would leave on the key.
      create: {
        set: { ...inRepo, title: "deploy", key: `${key}\n`, read_only: true },
        server: { title: "deploy", key },
      },
      // Nothing can update a key, and removing an attribute never replaces one.
      keep: { read_only: undefined },
    },
    {
      address: "gitea_repo_actions_variable.region",
      path: under((state) => `actions/variables/${state.variablename}`),
      importId: idUnder("variablename"),
      create: {
        set: { ...inRepo, variablename: "my_region", value: "one\r\ntwo", description: "First" },
        server: { name: "MY_REGION", data: "one\ntwo", description: "First" },
      },
      update: { set: { variablename: "region", value: "three" }, server: { name: "REGION", data: "three" } },
      remove: { set: { description: undefined }, server: { description: "" } },
      drift: () => ["PUT", { value: "meddled" }],
    },
    {
      address: "gitea_repo_actions_secret.token",
      path: under(() => "actions/secrets"),
      pick: (secrets) => secrets.find((secret) => secret.name === "DEPLOY_TOKEN"),
      importId: idUnder("secretname"),
      vanish: (state) => ["DELETE", under(() => "actions/secrets/deploy_token")(state)],
      create: {
        set: { ...inRepo, secretname: "deploy_token", data: "first-secret", description: "First" },
        server: { description: "First" },
      },
      update: { set: { data: "second-secret", description: "Second" }, server: { description: "Second" } },
      remove: { set: { description: undefined }, server: { description: "" } },
      drift: (state) => [
        "PUT",
        { data: "other", description: "Meddled" },
        under(() => "actions/secrets/deploy_token")(state),
      ],
    },
  ];
}
