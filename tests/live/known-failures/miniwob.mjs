export default [
  {
    job: "click-menu-2",
    seeds: [2, 3],
    cause: "the page does not expose the icon that names the item",
  },
];
