import { type ComponentChildren, options, render } from "preact";
import briefStyles from "../report/brief.css";
import { visible } from "../report/format.ts";
import reportStyles from "../report/report.css";
import { App } from "./app.tsx";
import { Desk } from "./check/desk.ts";
import editorStyles from "./formula/editor.css";
import pageStyles from "./page.css";
import glanceStyles from "./results/glance.css";
import { bakedStudy, keepForOffline, startEngine } from "./this-page.ts";

function spelt(children: ComponentChildren): ComponentChildren {
  if (Array.isArray(children)) return children.map(spelt);
  return typeof children === "string" ? visible(children) : children;
}

// Names from users' files appear all over the page, so this is done once, for all of its text.
options.vnode = ({ props }) => {
  if (props.children) props.children = spelt(props.children);
};

// Going back should show the top of a screen, as going forward does.
history.scrollRestoration = "manual";
const desk = new Desk(startEngine(), bakedStudy());
render(
  <>
    <style>{reportStyles + briefStyles + pageStyles + editorStyles + glanceStyles}</style>
    <App desk={desk} />
  </>,
  document.getElementById("app") as HTMLElement,
);
keepForOffline();
