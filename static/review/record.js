// Verification, downloads and sharing.
import { post } from "../arcade/api.js";
import { byId, copyField, element, formatNumber } from "../arcade/dom.js";
import { explain, read, request, say } from "./requests.js";

export function wireVerify(api) {
  const report = byId("report");
  const show = (...parts) => {
    report.replaceChildren(...parts);
    report.hidden = false;
  };
  const list = (title, className, lines) =>
    lines.length ? [element("h3", {}, title), element("ul", { className }, ...lines.map((line) => element("li", {}, line)))] : [];

  byId("verify").onsubmit = async (event) => {
    event.preventDefault();
    show(element("p", { className: "muted" }, "Replaying the journal…"));
    try {
      const found = await read(`${api}/verification?${new URLSearchParams({ head: byId("trusted-head").value })}`);
      if (!found.ok) return show(element("p", { className: "notice bad" }, `Not verified. ${found.error}`));
      show(
        ...list("Verified", "checks passed", found.checked),
        ...list("Not checked", "checks", found.not_checked),
        element("p", { className: "muted small" }, "Head: ", element("code", {}, found.head)),
      );
    } catch (error) {
      show(element("p", { className: "notice bad" }, explain(error)));
    }
  };
}

/** Fetched rather than linked, so that the wait and any refusal can be put into words. */
export function wireExport(api, duelId) {
  const button = byId("export");
  button.onclick = async () => {
    button.disabled = true;
    say(byId("export-state"), "Working out the tables. A long duel takes some seconds…");
    try {
      const href = URL.createObjectURL(await (await request(`${api}/export`)).blob());
      element("a", { href, download: `duel-${duelId}.zip` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
      say(byId("export-state"), "");
    } catch (error) {
      say(byId("export-state"), explain(error));
    }
    button.disabled = false;
  };
}

export function wireSharing(api, playback) {
  const [shared, atRound] = [byId("shared"), byId("link-round")];
  const refresh = () => {
    byId("link").value = `${location.origin}${location.pathname}${atRound.checked ? `?round=${playback.round}` : ""}`;
    if (shared) byId("share-state").textContent = shared.checked ? "It is shared. Untick to stop at any time." : "It is private: the link works only for its players.";
  };
  byId("open-share").onclick = () => {
    playback.jumpTo(playback.round);
    atRound.checked = playback.round < playback.length;
    byId("link-round-label").textContent = `Open it after move ${formatNumber(playback.round)}`;
    refresh();
    byId("share-dialog").showModal();
  };
  atRound.onchange = refresh;
  byId("copy").onclick = () => copyField(byId("link"), byId("copy"));
  shared?.addEventListener("change", async () => {
    shared.disabled = true;
    try {
      shared.checked = (await post(`${api}/share`, { shared: shared.checked })).shared;
      refresh();
    } catch (error) {
      shared.checked = !shared.checked;
      byId("share-state").textContent = explain(error);
    }
    shared.disabled = false;
    shared.focus();
  });
}
