// Preloaded to kill the process just before its Nth change to the disk. With N of 0 it counts them instead.
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");

const fatal = Number(process.env.KILL_AT);
let changes = 0;
for (const name of ["writeFileSync", "renameSync", "rmSync", "rmdirSync", "mkdirSync"]) {
  const real = fs[name];
  fs[name] = (...args) => {
    if (++changes === fatal) process.kill(process.pid, "SIGKILL");
    return real(...args);
  };
}
syncBuiltinESMExports();
process.on("exit", () => console.error(`changes: ${changes}`));
