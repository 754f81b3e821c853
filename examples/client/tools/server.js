import { once } from "node:events";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import sirv from "sirv";

export const FOLDER = fileURLToPath(new URL("..", import.meta.url));

/**
 * Serves the example to this machine alone.
 * @param {number} port With 0, the system picks a free one.
 */
export async function serve(port) {
  const server = createServer(sirv(FOLDER, { dev: true })).listen(port, "127.0.0.1");
  await once(server, "listening");
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { server, url: `http://127.0.0.1:${address.port}/` };
}
