const SWALLOWED = "a container with a listener takes the texts inside it for its label";
const NUMBER = "fill refuses a number field";

export default [
  { job: "bootstrap-accordion", cause: NUMBER },
  { job: "grid-edit-cell", cause: NUMBER },
  { job: "jquery-autocomplete", cause: SWALLOWED },
  { job: "jquery-dialog", cause: "a menu that is part of the page is taken to block it" },
  {
    job: "jquery-selectmenu",
    cause: "select opens the browser's context menu on a page's combo box",
  },
  { job: "jquery-sortable", cause: SWALLOWED },
  { job: "jquery-spinner", cause: NUMBER },
];
