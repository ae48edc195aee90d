/** The tools that a tfsmith command line will run. */
export function toolsFor(args) {
  if (args.some((arg) => ["--help", "-h", "--no-build", "--check"].includes(arg))) return [];
  const command = args.find((arg) => !arg.startsWith("-"));
  if (command === "verify") return ["go", "tofu"];
  return ["init", "generate", "mock", "probe"].includes(command) ? ["go"] : [];
}
