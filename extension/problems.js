// What the popup shows in place of a grade: the cause, and what to do about it.

import { DEFAULT_PORT } from "./settings.js";
import { element, link } from "./views.js";

const heading = (text) => element("h1", {}, text);
const paragraph = (...children) => element("p", {}, ...children);
const command = (text) => element("pre", {}, element("code", {}, text));

// `refusedTokens` counts those refused in a row, so that a second wrong one does not leave the screen as it was.
export function problemView(problem, { port, token, refusedTokens }, retry) {
  const again = element("button", { className: "action", onclick: retry }, "Try again");
  const serve = command(port === DEFAULT_PORT ? "smallprint serve" : `smallprint serve --port ${port}`);
  switch (problem.error) {
    case "offline":
      return [heading("The service is not running"), paragraph("Start it in a terminal:"), serve, again];
    case "other_program":
      return [
        heading(`Another program is using port ${port}`),
        paragraph(
          "It does not answer as smallprint does. Start the service on a free port, and give that in Settings:",
        ),
        command(`smallprint serve --port ${port === DEFAULT_PORT + 1 ? DEFAULT_PORT : DEFAULT_PORT + 1}`),
        again,
      ];
    case "other_version":
      return [
        heading("The service is older than the extension"),
        paragraph("Stop it and start it again:"),
        serve,
        again,
      ];
    case "unpaired": {
      const refusal = `The service on port ${port} refused the token${refusedTokens > 1 ? ` again (try ${refusedTokens})` : ""}. `;
      return [
        heading(token ? "Wrong token" : "Pair with your service"),
        paragraph(token && refusal, "Paste what this prints, for the user who started the service:"),
        command("smallprint extension --token"),
      ];
    }
    case "moved":
      return [heading("No grade"), paragraph("The site has moved on to another page."), again];
    default:
      return [
        heading("No grade"),
        problem.link && paragraph("This page links to ", link(problem.link, problem.link), " as its policy."),
        paragraph(`${problem.detail[0].toUpperCase()}${problem.detail.slice(1)}.`),
        again,
      ].filter(Boolean);
  }
}
