import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { version } from "../../build/generated/catalogue.ts";
import { Lessons } from "../lessons/lessons.tsx";
import { DEFINITION_PREFIX } from "../report/glossary.ts";
import type { Desk } from "./check/desk.ts";
import { Setup } from "./check/setup.tsx";
import { Start } from "./check/start.tsx";
import { DefinitionDialog, LicenceDialog } from "./dialogs.tsx";
import { save } from "./parts/download.tsx";
import { droppedFiles } from "./parts/drop-zone.tsx";
import { useRoute, useStore } from "./parts/hooks.ts";
import { Problem } from "./parts/problem.tsx";
import { Pool } from "./pool/pool.tsx";
import { Results, tabsOf } from "./results/results.tsx";
import { copyOfPage } from "./this-page.ts";

const PLACES = [
  ["check", "Check a model"],
  ["pool", "Pool sites"],
  ["lessons", "Lessons"],
] as const;

function Check({ desk, route }: { desk: Desk; route: string }): JSX.Element {
  const { files, opened, run } = useStore(desk);
  const hasStudy = files.length > 0 || Boolean(opened);
  useLayoutEffect(() => scrollTo(0, 0), [hasStudy]);
  if (run && tabsOf(run.report).some(({ id }) => id === route)) return <Results desk={desk} run={run} tab={route} />;
  return hasStudy ? <Setup desk={desk} /> : <Start desk={desk} />;
}

/** A file that misses the drop zone would otherwise replace the page, and all that was entered. */
function useDropsAnywhere(desk: Desk, addsFiles: boolean): void {
  useEffect(() => {
    const allow = (event: DragEvent): void => event.preventDefault();
    const take = async (event: DragEvent): Promise<void> => {
      event.preventDefault();
      const chosen = addsFiles && event.dataTransfer ? await droppedFiles(event.dataTransfer) : undefined;
      if (!chosen?.size) return;
      location.hash = "check";
      await desk.inbox.add(chosen);
    };
    addEventListener("dragover", allow);
    addEventListener("drop", take);
    return () => {
      removeEventListener("dragover", allow);
      removeEventListener("drop", take);
    };
  }, [desk, addsFiles]);
}

export function App({ desk }: { desk: Desk }): JSX.Element {
  const [route = "", detail] = useRoute();
  const place = route === "pool" || route === "lessons" ? route : "check";
  const [defined, setDefined] = useState<string>();
  const [showsLicences, setShowsLicences] = useState(false);
  const main = useRef<HTMLElement>(null);
  // The sharing screen has its own places for a policy, a ledger and a key.
  useDropsAnywhere(desk, place === "check" && route !== "share");

  useEffect(() => {
    const showDefinition = (event: MouseEvent): void => {
      const link = (event.target as Element).closest(`a[href^="#${DEFINITION_PREFIX}"]`);
      if (!link) return;
      event.preventDefault();
      setDefined(link.getAttribute("href")?.slice(DEFINITION_PREFIX.length + 1));
    };
    addEventListener("click", showDefinition);
    return () => removeEventListener("click", showDefinition);
  }, []);

  useEffect(() => {
    setDefined(undefined);
    scrollTo(0, 0);
    // If the link that was followed has left the page, keyboard focus is lost, so it moves to the main content.
    if (location.hash && document.activeElement === document.body) main.current?.focus({ preventScroll: true });
  }, [route, detail]);

  return (
    <>
      <header class="top">
        <b class="brand">Wardcheck</b>
        <nav aria-label="Main">
          {PLACES.map(([id, label]) => (
            <a
              key={id}
              href={id === "check" && desk.state.run ? "#summary" : `#${id}`}
              aria-current={id === place ? "page" : undefined}
            >
              {label}
            </a>
          ))}
        </nav>
        <small>Your files stay on this computer</small>
      </header>
      <main ref={main} tabIndex={-1}>
        {!isSecureContext && (
          <Problem message="Over plain HTTP, browsers withhold the hashing that Wardcheck needs. Use an https address, or download this page as one file (below) and open that." />
        )}
        {place === "check" && <Check desk={desk} route={route} />}
        {place === "lessons" && <Lessons study={desk.study} id={detail} />}
        <Pool study={desk.study} shown={place === "pool"} />
      </main>
      <footer class="bottom">
        <span>Wardcheck {version}</span>
        <button type="button" class="link" onClick={() => save("wardcheck.html", copyOfPage())}>
          Download this page as one file
        </button>
        <button type="button" class="link" onClick={() => setShowsLicences(true)}>
          Licences
        </button>
      </footer>
      {defined && (
        <DefinitionDialog name={defined} task={desk.state.run?.report.task} onClose={() => setDefined(undefined)} />
      )}
      {showsLicences && <LicenceDialog onClose={() => setShowsLicences(false)} />}
    </>
  );
}
