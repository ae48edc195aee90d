// The programs that building and testing need, and where each can be had.
import { GO, HOST, TOFU } from "../../dist/tools.js";
import { debianPackages } from "./debian.js";

const terraformRelease = (version) => ({
  version,
  site: "https://releases.hashicorp.com/terraform",
  locate: (_, { os, arch } = HOST) => ({
    file: `${version}/terraform_${version}_${os}_${arch}.zip`,
    checksums: `${version}/terraform_${version}_SHA256SUMS`,
  }),
});

// A provider tells no version, so its file's name has that.
const condaProvider = (name, version) => ({
  command: `terraform-provider-${name}_v${version}`,
  minimum: version,
  below: version.replace(/\d+$/, (patch) => Number(patch) + 1),
  conda: `terraform-provider-${name}`,
  condaFolder: `plugins/registry.terraform.io/hashicorp/${name}/${version}/${HOST.os}_${HOST.arch}`,
});

export const TOOLS = {
  go: GO,
  terraform: {
    command: "terraform",
    versionArgs: ["version"],
    // The first with `terraform query`.
    minimum: "1.14",
    conda: "terraform",
    release: terraformRelease("1.15.5"),
  },
  // The oldest that generated providers are tested with.
  "old-terraform": {
    command: "terraform",
    versionArgs: ["version"],
    minimum: "1.3",
    below: "1.4",
    conda: "terraform",
    release: terraformRelease("1.3.9"),
  },
  tofu: TOFU,
  gitea: {
    command: "gitea",
    versionArgs: ["--version"],
    minimum: "1.25",
    // The tests assert what this series' API does, and each series changes it.
    below: "1.26",
    conda: "gitea",
    release: {
      version: "1.25.5",
      site: "https://dl.gitea.com/gitea",
      locate(version, { os, arch } = HOST) {
        const target = { darwin: `darwin-10.12-${arch}`, windows: `windows-4.0-${arch}.exe` }[os] ?? `${os}-${arch}`;
        const file = `${version}/gitea-${version}-${target}`;
        return { file, checksums: `${file}.sha256` };
      },
    },
  },
  "golangci-lint": {
    command: "golangci-lint",
    // The long form also has the version of the Go that built it.
    versionArgs: ["version", "--short"],
    minimum: "2.12",
    // Each series brings new checks, which would fail a commit that has not changed.
    below: "2.13",
    conda: "golangci-lint",
    release: {
      version: "2.12.2",
      site: "https://github.com/golangci/golangci-lint/releases/download",
      locate(version, { os, arch } = HOST) {
        const folder = `golangci-lint-${version}-${os}-${arch}`;
        const file = `v${version}/${folder}.${os === "windows" ? "zip" : "tar.gz"}`;
        return { file, checksums: `v${version}/golangci-lint-${version}-checksums.txt`, folder };
      },
    },
  },
  // For `npm run bench`. GNU time often tells no version.
  "github-provider": condaProvider("github", "5.45.0"),
  time: { command: "time", minimum: "1.7", conda: "time", advice: "Install GNU time, and put it on PATH as time." },
  // For `npm run test:long`.
  // One that npm 12 runs on.
  node: { command: "node", versionArgs: ["--version"], minimum: "24.15", below: "25", conda: "nodejs" },
  actionlint: { command: "actionlint", versionArgs: ["-version"], minimum: "1.7", conda: "actionlint" },
  java: { command: "java", versionArgs: ["-version"], minimum: "17", conda: "openjdk" },
  maven: { command: "mvn", versionArgs: ["--version"], minimum: "3.6", conda: "maven" },
  goreleaser: { command: "goreleaser", versionArgs: ["--version"], minimum: "2.6", conda: "goreleaser" },
  kubernetes: { command: "kube-apiserver", versionArgs: ["--version"], minimum: "1.34", conda: "kubernetes-server" },
  "kubernetes-provider": condaProvider("kubernetes", "3.1.0"),
  etcd: { command: "etcd", versionArgs: ["--version"], minimum: "3.4", conda: "etcd" },
  openssl: { command: "openssl", versionArgs: ["version"], minimum: "3.0", conda: "openssl" },
  // conda-forge has no PowerDNS, and its makers publish no portable binary.
  powerdns: {
    command: "pdns_server",
    versionArgs: ["--version"],
    minimum: "4.7",
    fallback: debianPackages(["pdns-server", "pdns-backend-sqlite3"], "usr/sbin"),
    advice: "Install the PowerDNS authoritative server and its SQLite backend, and put pdns_server on PATH.",
  },
};
