// Preloaded into the command: sends it the signal STOP_SIGNAL just before its STOP_STEP-th change to a folder.
import files from "node:fs/promises";
import { syncBuiltinESMExports } from "node:module";

let steps = 0;
for (const name of ["rename", "writeFile"]) {
  const original = files[name];
  files[name] = (...args) => {
    if (++steps === Number(process.env.STOP_STEP)) process.kill(process.pid, process.env.STOP_SIGNAL);
    return original(...args);
  };
}
syncBuiltinESMExports();
