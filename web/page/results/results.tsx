import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { OpenStudy } from "../../../wasm/engine/study.ts";
import type { Report } from "../../../wasm/engine/types.ts";
import type { Section } from "../../report/blocks.ts";
import { reportHtml } from "../../report/html.tsx";
import { Blocks } from "../../report/parts/blocks.tsx";
import { sectionsOf } from "../../report/sections/index.ts";
import { cohortLine, titleOf } from "../../report/wording.ts";
import type { Desk, Run } from "../check/desk.ts";
import { useAnswer } from "../parts/hooks.ts";
import { Share } from "../share/share.tsx";
import { AnySeries } from "./any-series.tsx";
import { Downloads, ReportDownloads, receiptHash } from "./downloads.tsx";
import { FlipperPaths } from "./flipper-paths.tsx";
import { Patients } from "./patients.tsx";
import { ThresholdExplorer } from "./threshold-explorer.tsx";
import { OfferToUpdate, UpdatedModels } from "./updates.tsx";

export function tabsOf(report: Report): Omit<Section, "blocks">[] {
  return [
    ...sectionsOf(report),
    { id: "patients", title: "Patients", short: "Patients" },
    { id: "downloads", title: "Downloads", short: "Downloads" },
    { id: "share", title: "Share a summary with other sites", short: "Share" },
  ];
}

function TabView({ desk, run: { report }, tab }: { desk: Desk; run: Run; tab: string }): JSX.Element {
  const { study } = desk;
  const section = sectionsOf(report).find(({ id }) => id === tab);
  if (section) {
    const slots = {
      "threshold explorer": <ThresholdExplorer desk={desk} report={report} of="scores" />,
      "alert explorer": <ThresholdExplorer desk={desk} report={report} of="alerts" />,
      "any series": <AnySeries report={report} />,
      "offer to update": <OfferToUpdate desk={desk} report={report} />,
      "updated models": <UpdatedModels study={study} report={report} />,
      "single paths": <FlipperPaths study={study} report={report} />,
    };
    return <Blocks blocks={section.blocks(report)} report={report} slots={slots} />;
  }
  if (tab === "patients") return <Patients study={study} report={report} />;
  return tab === "share" ? <Share desk={desk} report={report} /> : <Downloads desk={desk} report={report} />;
}

/**
 * Makes the browser print the whole report, and not just the tab that is open. It is a component of its own so that
 * the charts are not drawn again when the hash arrives.
 */
function WholeReportInPrint({
  study,
  report,
  isSharing,
}: {
  study: OpenStudy;
  report: Report;
  isSharing: boolean;
}): null {
  // Printing cannot wait for the hash, and sharing changes it.
  const { value: hash = "not yet known" } = useAnswer(() => receiptHash(study), [report, isSharing]);
  useEffect(() => {
    const sheet = Object.assign(document.createElement("div"), { className: "printed report" });
    const watching = new AbortController();
    const fill = (): void => {
      const whole = new DOMParser().parseFromString(reportHtml(report, hash, document), "text/html");
      sheet.replaceChildren(...(whole.querySelector("main")?.childNodes ?? []));
      document.getElementById("app")?.append(sheet);
    };
    addEventListener("beforeprint", fill, watching);
    addEventListener("afterprint", () => sheet.remove(), watching);
    return () => watching.abort();
  }, [report, hash]);
  return null;
}

export function Results({ desk, run, tab }: { desk: Desk; run: Run; tab: string }): JSX.Element {
  const { report } = run;
  const tabs = tabsOf(report);
  return (
    <div class="results">
      <WholeReportInPrint study={desk.study} report={report} isSharing={tab === "share"} />
      <div class="heading">
        <div>
          <h1>{titleOf(report)}</h1>
          <p class="lede">{cohortLine(report)}.</p>
        </div>
        <div class="buttons">
          <a class="button" href="#check">
            Change the study
          </a>
          <ReportDownloads study={desk.study} />
        </div>
      </div>
      <nav class="tabs" aria-label="Results">
        {tabs.map(({ id, short }) => (
          <a key={id} href={`#${id}`} aria-current={id === tab ? "page" : undefined}>
            {short}
          </a>
        ))}
      </nav>
      <section key={tab} aria-labelledby="tab-title">
        <h2 id="tab-title" class={tab === "summary" ? "unseen" : undefined}>
          {tabs.find(({ id }) => id === tab)?.title}
        </h2>
        <TabView desk={desk} run={run} tab={tab} />
      </section>
    </div>
  );
}
