// Jobs in widget libraries from npm.

import bootstrap from "./bootstrap.mjs";
import canvas from "./canvas.mjs";
import editors from "./editors.mjs";
import grid from "./grid.mjs";
import { job } from "./job.mjs";
import jqueryUi from "./jquery-ui.mjs";
import order from "./order.mjs";
import pickers from "./pickers.mjs";
import todo from "./todo.mjs";

export default [
  ...todo,
  ...grid,
  ...editors,
  ...bootstrap,
  ...jqueryUi,
  ...pickers,
  ...order,
  ...canvas,
].map(job);
