// The service worker. It stores only what arcade/site/offline.py lists, which is the same for
// everyone. A page always comes from the site if it can, and is never stored.
import { clientsClaim } from "workbox-core";
import { matchPrecache, precacheAndRoute } from "workbox-precaching";
import { NavigationRoute, registerRoute } from "workbox-routing";
import { NetworkOnly } from "workbox-strategies";

const PATIENCE_SECONDS = 2; // Then a weak signal gets the stored game, as no signal does.
// Discord's frame, sign-in, the admin and downloads are left to the browser.
const denylist = [
  /[?&]frame_id=/,
  /^\/(accounts|admin|static)\//,
  /\/api\//,
  /^\/players\/me\/data/,
];

/** @type {{pages: {game: string, notice: string}, revision: string, files: string[]}} */
const { pages, revision, files } = Reflect.get(self, "kept");

/**
 * @param {string} page
 * @param {RegExp} paths
 * @param {number} [networkTimeoutSeconds]
 */
function fallBackOn(page, paths, networkTimeoutSeconds) {
  const stored = () => matchPrecache(page);
  /** @type {import("workbox-core").WorkboxPlugin} A proxy answers 502 for a site that is down. */
  const plugin = {
    handlerDidError: stored,
    fetchDidSucceed: async ({ response }) =>
      (response.status === 502 && (await stored())) || response,
  };
  const network = new NetworkOnly({ networkTimeoutSeconds, plugins: [plugin] });
  registerRoute(new NavigationRoute(network, { allowlist: [paths], denylist }));
}

precacheAndRoute([
  ...Object.values(pages).map((url) => ({ url, revision })),
  ...files, // Each is named for its contents.
]);
fallBackOn(pages.game, /^\/solo(\?|$)/, PATIENCE_SECONDS);
fallBackOn(pages.game, /^\/(\?|$)/);
fallBackOn(pages.notice, /./);

Reflect.get(self, "skipWaiting").call(self);
clientsClaim();
