import { render } from "preact";
import reportStyles from "../report/report.css";
import { App } from "./app.tsx";
import { Desk } from "./check/desk.ts";
import pageStyles from "./page.css";
import { bakedStudy, keepForOffline, startEngine } from "./this-page.ts";

// Going back should show the top of a screen, as going forward does.
history.scrollRestoration = "manual";
const desk = new Desk(startEngine(), bakedStudy());
render(
  <>
    <style>{reportStyles + pageStyles}</style>
    <App desk={desk} />
  </>,
  document.getElementById("app") as HTMLElement,
);
keepForOffline();
