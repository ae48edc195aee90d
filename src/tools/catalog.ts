// The programs that tfsmith can fetch for its user, and where each can be had.
import { readFileSync } from "node:fs";
import { PACKAGE } from "../package.js";

export interface Tool {
  command: string;
  /** What makes it print its version. Without them, any program of that name will do. */
  versionArgs?: string[];
  minimum: string;
  below?: string;
  /** Its package on conda-forge, and the folder in which that puts it. */
  conda?: string;
  condaFolder?: string;
  release?: Release;
  /** A further source, which is tried last. */
  fallback?: Source;
  /** What to do if it cannot be fetched. */
  advice?: string;
}

/** A release on the makers' own site. `folder` is the one in the archive that holds the program. */
export interface Release {
  version: string;
  site: string;
  locate(version: string): { file: string; checksums: string; folder?: string };
}

export interface Source {
  title: string;
  /** Ends the name of its folder in the cache. */
  id: string;
  /** A program without which it cannot be used. */
  needs?: string;
  /** Where in its folder the program may be. */
  binFolders: string[];
  install(folder: string): Promise<unknown>;
}

/** This machine, in Go's words. */
export const HOST = {
  os: process.platform === "win32" ? "windows" : process.platform,
  arch:
    new Map([
      ["x64", "amd64"],
      ["ia32", "386"],
    ]).get(process.arch) ?? process.arch,
};

const GO_VERSION = /^go (\S+)/m.exec(readFileSync(new URL("templates/go/go.mod", PACKAGE), "utf8"))?.[1] ?? "";

export const GO: Tool = {
  command: "go",
  versionArgs: ["version"],
  minimum: GO_VERSION,
  // The plain "go" package brings a C toolchain, which no provider needs.
  conda: "go-nocgo",
  release: {
    version: GO_VERSION,
    site: "https://dl.google.com/go",
    locate(version) {
      const file = `go${version}.${HOST.os}-${HOST.arch}.${HOST.os === "windows" ? "zip" : "tar.gz"}`;
      return { file, checksums: `${file}.sha256`, folder: "go/bin" };
    },
  },
  advice: "Install Go from https://go.dev/dl/.",
};

export const TOFU: Tool = {
  command: "tofu",
  versionArgs: ["version"],
  // The first with write-only arguments.
  minimum: "1.11",
  conda: "opentofu",
  release: {
    version: "1.11.5",
    site: "https://github.com/opentofu/opentofu/releases/download",
    locate: (version) => ({
      file: `v${version}/tofu_${version}_${HOST.os}_${HOST.arch}.zip`,
      checksums: `v${version}/tofu_${version}_SHA256SUMS`,
    }),
  },
  advice: "Install Terraform or OpenTofu, and put it on PATH.",
};
