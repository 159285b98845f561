// The loopback servers that the checks share.
import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";

export const headline = "Harbour ferry returns to service";

// serve starts a server that does not keep the process alive, and returns its base URL.
export async function serve(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1").unref();
  await once(server, "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

const article = `<html><head><title>Winter timetable</title></head><body><article>
  <p>${"From November the first bus leaves the quay at seven, and the last one returns at nine. ".repeat(8)}</p>
  </article></body></html>`;

// serveFeed returns the URL of a feed with two fresh items and one that is three days old.
// Each reply takes the given number of seconds. The same server has an article at /timetable.
export async function serveFeed(seconds = 0) {
  const started = Date.now();
  const item = (slug, title, hoursOld, text) => `<item><title>${title}</title><guid>${slug}</guid>
    <link>${base}/${slug}</link><pubDate>${new Date(started - hoursOld * 3600e3).toUTCString()}</pubDate>
    <description>${text}</description></item>`;
  const base = await serve(async (request, response) => {
    if (request.url === "/timetable") return response.writeHead(200, { "Content-Type": "text/html" }).end(article);
    if (request.url !== "/feed.xml") return response.writeHead(404).end();
    await sleep(seconds * 1000);
    response.writeHead(200, { "Content-Type": "application/rss+xml" }).end(
      `<rss version="2.0"><channel><title>Harbour News</title>
      ${item("sale", "Deckchairs at half price", 1, "All stock must go by the end of the month.")}
      ${item("ferry", headline, 2, "The ferry sails again after a month in dry dock. It has a new electric motor.")}
      ${item("lighthouse", "Lighthouse gets a new lamp", 72, "The old lamp goes to the town museum.")}
      </channel></rss>`,
    );
  });
  return `${base}/feed.xml`;
}

// sendEvents answers with a stream of server-sent events. An object's type is also its event's name.
export function sendEvents(response, events) {
  response.writeHead(200, { "Content-Type": "text/event-stream" });
  for (const event of events) {
    if (event.type) response.write(`event: ${event.type}\n`);
    response.write(`data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`);
  }
  response.end();
}
