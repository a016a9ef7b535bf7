// On a slow line a button shows before start.js has come. Its tap is kept until then, since the
// browser would only load the page again.
{
  /** @type {SubmitEvent | undefined} */
  let kept;

  /** @param {SubmitEvent} event */
  const keep = (event) => {
    if (!(event.target instanceof HTMLFormElement && event.target.dataset.starts)) return;
    event.preventDefault();
    event.stopPropagation();
    kept = event;
  };

  addEventListener("submit", keep, true);
  addEventListener("DOMContentLoaded", () => {
    removeEventListener("submit", keep, true);
    if (kept?.target instanceof HTMLFormElement) kept.target.requestSubmit(kept.submitter);
  });
}
