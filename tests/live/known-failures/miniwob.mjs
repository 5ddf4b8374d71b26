const SWALLOWED = "a container with a listener takes the texts inside it for its label";
const NUMBER = "fill refuses a number, date or time field";
const INNER_SCROLLER = "scroll moves the page, and not the box that it was given";
const CLOSE = "the window's close button ties with the page's";

export default [
  { job: "book-flight", cause: SWALLOWED },
  { job: "choose-date", cause: "a table's cells are listed again under its columns" },
  { job: "click-dialog", cause: CLOSE },
  { job: "click-dialog-2", seeds: [3], cause: CLOSE },
  { job: "click-menu", cause: "AXPress on a page's menu item chooses the highlighted item" },
  {
    job: "click-menu-2",
    seeds: [2, 3],
    cause: "the page does not expose the icon that names the item",
  },
  {
    job: "click-scroll-list",
    seeds: [3],
    cause: "an option that is scrolled away counts as visible",
  },
  {
    job: "click-widget",
    seeds: [2],
    cause: "a field only gets the focus, and the page waits for a click",
  },
  { job: "drag-items", cause: SWALLOWED },
  { job: "drag-sort-numbers", seeds: [2, 3], cause: SWALLOWED },
  { job: "enter-date", cause: NUMBER },
  { job: "enter-time", cause: NUMBER },
  { job: "find-word", cause: SWALLOWED },
  { job: "focus-text-2", cause: "a field that gives the focus away is then clicked too" },
  { job: "guess-number", cause: NUMBER },
  { job: "highlight-text", cause: SWALLOWED },
  { job: "multi-layouts", seeds: [3], cause: "a caption under its field goes to the next field" },
  { job: "scroll-text-2", cause: INNER_SCROLLER },
  { job: "sign-agreement", seeds: [3], cause: INNER_SCROLLER },
  { job: "use-autocomplete", cause: SWALLOWED },
  { job: "use-slider", cause: SWALLOWED },
  { job: "use-spinner", cause: NUMBER },
];
