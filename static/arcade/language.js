// The page's language. Its words come from Django's catalogue, which an English page goes without.

/** @typedef {Record<string, string | number>} Values For `%(name)s`. Numbers go in unformatted. */

/** @type {Record<string, (first: string, second?: string, count?: number) => string>} */
const ENGLISH = {
  gettext: (words) => words,
  pgettext: (_context, words) => words,
  ngettext: (one, many, count) => (count === 1 ? one : many),
  get_format: (name) => (name === "DECIMAL_SEPARATOR" ? "." : ","),
};

const PLAIN_NUMBERS = new Intl.NumberFormat("en"); // Each move writes several.

let catalogue = ENGLISH;
export let language = "en";
/** For `Intl`'s dates and lists: the reader's own kind of the page's language, if they have one. */
export let locale = language;

/** The Activity changes its document's, so no module in common.js may translate as it loads. */
export function readLanguage() {
  catalogue = Reflect.get(globalThis, "django") ?? ENGLISH;
  language = globalThis.document?.documentElement.lang ?? "en";
  locale =
    globalThis.navigator?.languages?.find((own) => own.split("-")[0] === language.split("-")[0]) ??
    language;
}
readLanguage();

/** @type {(words: string, values: Values) => string} */
const fill = (words, values) =>
  words.replace(/%%|%\((\w+)\)s/g, (whole, name) => (name ? `${values[name] ?? whole}` : "%"));

/** @type {(words: string, values?: Values) => string} */
export const gettext = (words, values = {}) => fill(catalogue.gettext(words), values);

/** @type {(context: string, words: string, values?: Values) => string} */
export const pgettext = (context, words, values = {}) =>
  fill(catalogue.pgettext(context, words), values);

/** @type {(one: string, many: string, count: number, values?: Values) => string} Fills `%(count)s`. */
export const ngettext = (one, many, count, values = {}) =>
  fill(catalogue.ngettext(one, many, count), { count: formatNumber(count), ...values });

/**
 * With Django's separators, so that it agrees with the numbers that came in the page.
 * @type {(number: number, options?: Intl.NumberFormatOptions) => string}
 */
export const formatNumber = (number, options) =>
  (options ? number.toLocaleString("en", options) : PLAIN_NUMBERS.format(number)).replace(
    /[,.]/g,
    (mark) => catalogue.get_format(mark === "." ? "DECIMAL_SEPARATOR" : "THOUSAND_SEPARATOR"),
  );

/** @type {(number: number, places: number) => string} */
export const formatDecimal = (number, places) =>
  formatNumber(number, { minimumFractionDigits: places, maximumFractionDigits: places });
