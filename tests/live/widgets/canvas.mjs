// A page that tells accessibility nothing, once on each script route.

async function middle(agent, label) {
  const { result } = JSON.parse(await agent.run("find", label, "--ocr", "--json"));
  const { x, y, width, height } = result.matches[0].frame;
  return `${Math.round(x + width / 2)},${Math.round(y + height / 2)}`;
}

export default ["hammerspoon", "jxa"].map((route) => ({
  name: `canvas-${route}`,
  route,
  page: "/pages/canvas.html",
  instruction: "Start the game, and drag the crate onto the ship.",
  async solve(agent) {
    await agent.run("click", "Start", "--ocr", "--no-changes");
    await agent.run(
      "drag",
      "--at",
      await middle(agent, "Crate"),
      "--to-point",
      await middle(agent, "Ship"),
    );
    await agent.run("wait", "--text", "Loaded", "--ocr");
  },
  outcome: "stage",
  expected: "loaded",
}));
