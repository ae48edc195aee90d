/** Written in full, because the two CLIs have different default hosts. */
export function sourceOf(name) {
  return `example.com/test/${name}`;
}

/** A CLI configuration that loads a provider from a folder. With no `direct` block, no registry is consulted. */
export function cliConfig(name, binDir) {
  return `provider_installation {\n  dev_overrides {\n    "${sourceOf(name)}" = ${JSON.stringify(binDir)}\n  }\n}\n`;
}

/** An override file's content, so that it also fits a configuration with a `required_providers` of its own. */
export function requiredProvider(name) {
  return `terraform {\n  required_providers {\n    ${name} = { source = "${sourceOf(name)}" }\n  }\n}\n`;
}
