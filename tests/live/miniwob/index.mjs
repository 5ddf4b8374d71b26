// Jobs on the MiniWoB++ pages. Each page makes up a task from a seed, states it and judges it.

import choices from "./choices.mjs";
import clicks from "./clicks.mjs";
import dragging from "./dragging.mjs";
import fields from "./fields.mjs";
import flows from "./flows.mjs";
import panels from "./panels.mjs";
import pickers from "./pickers.mjs";
import text from "./text.mjs";

const solutions = {
  ...clicks,
  ...choices,
  ...fields,
  ...pickers,
  ...panels,
  ...text,
  ...dragging,
  ...flows,
};

const EPISODE_MS = 3_600_000;

function start(page, seed) {
  // The countdown on display would change the tree every second, so it is stopped.
  return page.evaluate(`(() => {
    Math.seedrandom(${seed});
    core.EPISODE_MAX_TIME = ${EPISODE_MS};
    core.startEpisodeReal();
    core.clearTimer();
    return core.getUtterance();
  })()`);
}

function judge(page) {
  return page.evaluate("WOB_DONE_GLOBAL && WOB_RAW_REWARD_GLOBAL === 1");
}

export default Object.entries(solutions).map(([name, solve]) => ({
  name,
  page: `/miniwob/miniwob/${name}.html`,
  seeds: [1, 2, 3],
  start,
  solve,
  judge,
}));
