// The downloaded report is one HTML file, which holds no script and no patient's row.

import type { ComponentChildren } from "preact";
import { renderToString } from "preact-render-to-string";
import type { Aggregate, Report } from "../../wasm/engine/types.ts";
import { visible } from "./format.ts";
import { Blocks } from "./parts/blocks.tsx";
import { DrawingDocument } from "./parts/chart.tsx";
import styles from "./report.css";
import { sectionsOf } from "./sections/index.ts";
import { isTrend, Pooled } from "./sections/pooled.tsx";
import { cohortLine, LOCAL_ONLY, titleOf } from "./wording.ts";

function page(title: string, document: Document, body: ComponentChildren): string {
  const html = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'" />
        <title>{title}</title>
        <style dangerouslySetInnerHTML={{ __html: styles }} />
      </head>
      <body>
        <main class="report">
          <h1>{title}</h1>
          <DrawingDocument.Provider value={document}>{body}</DrawingDocument.Provider>
        </main>
      </body>
    </html>
  );
  return `<!doctype html>\n${visible(renderToString(html))}\n`;
}

export function reportHtml(report: Report, document: Document): string {
  const sections = sectionsOf(report);
  return page(
    titleOf(report),
    document,
    <>
      <p class="lede">
        {cohortLine(report)}.{" "}
        <small>
          {report.created_at.slice(0, 10)}. {LOCAL_ONLY}
        </small>
      </p>
      <nav class="contents" aria-label="Contents">
        {sections.map(({ id, title }) => (
          <a key={id} href={`#${id}`}>
            {title}
          </a>
        ))}
      </nav>
      {sections.map(({ id, title, blocks }) => (
        <section key={id} id={id} aria-labelledby={`${id}-title`}>
          <h2 id={`${id}-title`}>{title}</h2>
          <Blocks blocks={blocks(report)} report={report} />
        </section>
      ))}
    </>,
  );
}

export function pooledHtml(result: Aggregate, document: Document): string {
  return page(
    isTrend(result) ? "One site over time" : "Pooled across sites",
    document,
    <section>
      <h2>Results</h2>
      <Pooled result={result} />
    </section>,
  );
}
