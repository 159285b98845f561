// The loopback servers that both checks use.
import { once } from "node:events";
import { createServer } from "node:http";

export const headline = "Harbour ferry returns to service";

// serve starts a server that does not keep the process alive, and returns its base URL.
export async function serve(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1").unref();
  await once(server, "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

// serveFeed returns the URL of a feed with one fresh item and one that is three days old.
export async function serveFeed() {
  const item = (slug, title, hoursOld, text) => `<item><title>${title}</title><guid>${slug}</guid>
    <link>${base}/${slug}</link><pubDate>${new Date(started - hoursOld * 3600e3).toUTCString()}</pubDate>
    <description>${text}</description></item>`;
  const started = Date.now();
  const base = await serve((request, response) => {
    if (request.url !== "/feed.xml") return response.writeHead(404).end();
    response.writeHead(200, { "Content-Type": "application/rss+xml" }).end(
      `<rss version="2.0"><channel><title>Harbour News</title>
      ${item("ferry", headline, 1, "The ferry sails again after a month in dry dock. It has a new electric motor.")}
      ${item("lighthouse", "Lighthouse gets a new lamp", 72, "The old lamp goes to the town museum.")}
      </channel></rss>`,
    );
  });
  return `${base}/feed.xml`;
}
