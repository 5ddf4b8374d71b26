// Serves the pages on the loopback interface.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, posix } from "node:path";

// A browser works out the other types from their content.
const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".svg": "image/svg+xml",
};

/** Returns the file behind a path such as `/pages/grid.html`, given the folder behind each first part. */
export function fileOf(folders, url) {
  const path = posix.normalize(decodeURIComponent(new URL(url, "http://127.0.0.1").pathname));
  const [, first, ...rest] = path.split("/");
  if (!Object.hasOwn(folders, first)) throw new Error(`${path} is in no folder of pages`);
  return join(folders[first], ...rest);
}

/** Returns the origin of a server that lives as long as this process. */
export async function serve(folders) {
  const server = createServer(async (request, response) => {
    try {
      const file = fileOf(folders, request.url);
      const body = await readFile(file);
      const type = TYPES[extname(file)];
      response.writeHead(200, type ? { "content-type": type } : {}).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}
