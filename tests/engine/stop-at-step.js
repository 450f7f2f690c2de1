// Preloaded into the command: just before its STOP_STEP-th use of the call STOP_CALL, it gets the signal STOP_SIGNAL, or if
// that names an error such as ENOSPC, the change fails with it.
import files from "node:fs";
import { syncBuiltinESMExports } from "node:module";

const { STOP_STEP: step, STOP_SIGNAL: how, STOP_CALL: call } = process.env;
let steps = 0;
const original = files[call];
files[call] = (...args) => {
  if (++steps !== Number(step)) return original(...args);
  if (!how.startsWith("SIG")) throw Object.assign(new Error(how), { code: how });
  process.kill(process.pid, how);
  return original(...args);
};
syncBuiltinESMExports();
