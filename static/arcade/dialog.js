// Every dialog is opened through here.
import { mayTakeFocus } from "./visit.js";

/**
 * A browser scrolls to the button that takes the focus, past what a short screen should show first.
 * @param {HTMLElement} dialog
 */
export function openDialog(dialog) {
  dialog.inert = !mayTakeFocus();
  /** @type {HTMLDialogElement} */ (dialog).showModal();
  dialog.inert = false;
  dialog.scrollTop = 0;
}
