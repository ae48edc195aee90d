import type { Command } from "commander";

export function mockCommand(_program: Command): void {}
