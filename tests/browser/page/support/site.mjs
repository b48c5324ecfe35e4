// Pages that a test writes as it goes. Each has a `log` for its scripts to fill.
import { servePages } from "../../../support/pages.mjs";

export async function startSite() {
  const { add, origin, otherOrigin, close } = await servePages();
  const page = (html) => add(`<!doctype html><script>window.log = []</script>${html}`);
  return {
    route: (handler) => add(handler),
    file: (body, headers) => add((_, response) => response.writeHead(200, headers).end(body)),
    page,
    foreignPage: (html) => page(html).replace(origin, otherOrigin),
    close,
  };
}
