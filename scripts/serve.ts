// Serves the built page to this machine alone, until it is stopped. esbuild's command would stop when its input closes.
import { context } from "esbuild";

const host = "127.0.0.1";
const server = await context({});
const { port } = await server.serve({ servedir: "dist/site", host, port: Number(process.env.PORT ?? 8000) });
console.log(`Wardcheck is at http://${host}:${port}/. Ctrl-C stops it.`);
