// Bootstrap's dialogs, drop-down menus, tabs, switches and accordion.

import { act } from "./job.mjs";

const team = "/pages/team.html";
const settings = { page: "/pages/settings.html", outcome: "saved" };

export default [
  {
    name: "bootstrap-modal-form",
    repeats: true,
    page: team,
    instruction: "Invite dee@example.com as an Editor, with a welcome message.",
    async solve(agent) {
      await agent.run("click", "Invite");
      await agent.run("wait", "--text", "New member");
      await agent.run("wait", "--idle");
      await agent.run("fill", "Email", "--text", "dee@example.com");
      await agent.run("select", "Access", "--option", "Editor");
      await agent.run("check", "Send a welcome message");
      await agent.run("click", "Send");
      await agent.run("wait", "--text", "Invitation sent");
    },
    outcome: "team.invited",
    expected: [{ email: "dee@example.com", access: "Editor", welcome: "on" }],
  },
  {
    name: "bootstrap-row-menu",
    repeats: true,
    page: team,
    instruction: "Make Bo Chen the owner.",
    async solve(agent) {
      await agent.run("click", "Manage", "--in", "Bo Chen");
      await act(agent, "click", "Make owner");
    },
    outcome: "team.owner",
    expected: "Bo Chen",
  },
  {
    name: "bootstrap-confirm",
    repeats: true,
    page: team,
    instruction: "Remove Cy Diaz, and confirm it.",
    async solve(agent) {
      await agent.run("click", "Manage", "--in", "Cy Diaz");
      await act(agent, "click", "Remove");
      await agent.run("wait", "--text", "Remove this member?");
      await agent.run("wait", "--idle");
      await agent.run("dialog", "accept");
    },
    outcome: "team.members",
    expected: ["Ann Lee", "Bo Chen"],
  },
  {
    ...settings,
    name: "bootstrap-tabs",
    instruction: "Under Alerts, turn the weekly digest on and the sounds off, and save.",
    async solve(agent) {
      await agent.run("click", "Alerts");
      await agent.run("check", "Weekly digest");
      await agent.run("uncheck", "Sounds");
      await agent.run("click", "Save");
    },
    expected: { theme: "light", port: "80", digest: "on" },
  },
  {
    ...settings,
    name: "bootstrap-button-group",
    instruction: "Choose the dark theme, and save.",
    async solve(agent) {
      await agent.run("click", "Dark");
      await agent.run("click", "Save");
    },
    expected: { theme: "dark", port: "80", sounds: "on" },
  },
  {
    ...settings,
    name: "bootstrap-accordion",
    instruction: "Under Advanced, set the port to 8080, and save.",
    async solve(agent) {
      await agent.run("click", "Advanced");
      await agent.run("wait", "--idle");
      await agent.run("fill", "Port", "--text", "8080");
      await agent.run("click", "Save");
    },
    expected: { theme: "light", port: "8080", sounds: "on" },
  },
];
