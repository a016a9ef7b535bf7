// Every dialog is opened through here.

/**
 * A browser scrolls to the button that takes the focus, past what a short screen should show first.
 * @param {HTMLElement} dialog
 */
export function openDialog(dialog) {
  /** @type {HTMLDialogElement} */ (dialog).showModal();
  dialog.scrollTop = 0;
}
