// Verification, downloads and sharing.
import { openDialog } from "../arcade/dialog.js";
import { byId, copyField, element, formatNumber } from "../arcade/dom.js";
import { gettext, pgettext } from "../arcade/language.js";
import { ShareDialog } from "../duels/share.js";
import { download, runJob } from "./jobs.js";
import { explain } from "./requests.js";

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
    const progress = element("p", { className: "muted" });
    show(progress);
    const trusted = new URLSearchParams({ head: byId("trusted-head").value });
    try {
      const found = await (await runJob(`${api}/verification?${trusted}`, progress)).json();
      if (!found.ok) return show(element("p", { className: "notice bad" }, gettext("Not verified. %(reason)s", { reason: found.error })));
      show(
        ...list(gettext("Verified"), "checks passed", found.checked),
        ...list(gettext("Not checked"), "checks", found.not_checked),
        element("p", { className: "muted small" }, pgettext("a journal's last hash", "Head:"), " ", element("code", {}, found.head)),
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
    await download(`${api}/export`, `duel-${duelId}.zip`, byId("export-state"));
    button.disabled = false;
  };
}

export function wireSharing(duel, playback) {
  const atRound = byId("link-round");
  const refresh = () => {
    byId("link").value = `${byId("link").defaultValue}${atRound.checked ? `?round=${playback.round}` : ""}`;
  };
  byId("open-share").onclick = () => {
    playback.jumpTo(playback.round);
    atRound.checked = playback.round < playback.length;
    byId("link-round-label").textContent = gettext("Open it after move %(move)s", { move: formatNumber(playback.round) });
    refresh();
    openDialog(byId("share-dialog"));
  };
  atRound.onchange = refresh;
  if (duel) new ShareDialog(duel);
  else byId("copy").onclick = () => copyField(byId("link"), byId("copy"));
}
