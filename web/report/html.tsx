// The downloaded report is one HTML file, which holds no script and no patient's row.

import type { ComponentChildren, JSX } from "preact";
import { renderToString } from "preact-render-to-string";
import type { Aggregate, Report } from "../../wasm/engine/types.ts";
import type { Block } from "./blocks.ts";
import briefStyles from "./brief.css";
import { visible } from "./format.ts";
import { Headed } from "./parts/blocks.tsx";
import { DrawingDocument } from "./parts/chart.tsx";
import { OnPaper } from "./parts/table.tsx";
import styles from "./report.css";
import { briefOf } from "./sections/brief.ts";
import { wholeReport } from "./sections/index.ts";
import { isTrend, Pooled } from "./sections/pooled.tsx";
import { LOCAL_ONLY, titleOf } from "./wording.ts";

function page(title: string, document: Document, body: ComponentChildren): string {
  const html = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'" />
        <title>{title}</title>
        <style dangerouslySetInnerHTML={{ __html: styles + briefStyles }} />
      </head>
      <body>
        <main class="report">
          <h1>{title}</h1>
          <DrawingDocument.Provider value={document}>
            <OnPaper.Provider value={true}>{body}</OnPaper.Provider>
          </DrawingDocument.Provider>
        </main>
      </body>
    </html>
  );
  return `<!doctype html>\n${visible(renderToString(html))}\n`;
}

function Dateline({ report }: { report: Report }): JSX.Element {
  return (
    <p class="footnote dateline">
      {report.created_at.slice(0, 10)}. {LOCAL_ONLY}
    </p>
  );
}

function SectionView({
  id,
  title,
  blocks,
  report,
}: {
  id: string;
  title: string;
  blocks: Block[];
  report: Report;
}): JSX.Element {
  return (
    <section id={id} aria-labelledby={`${id}-title`}>
      <Headed heading={<h2 id={`${id}-title`}>{title}</h2>} blocks={blocks} report={report} />
    </section>
  );
}

/** Reads the hash that a brief quotes from the text of its run's receipt. */
export const hashOf = (receipt: string): string => JSON.parse(receipt).integrity.payload_sha256;

export function reportHtml(report: Report, hash: string, document: Document): string {
  const sections = wholeReport(report, hash);
  return page(
    titleOf(report),
    document,
    <>
      <Dateline report={report} />
      <nav class="contents" aria-label="Contents">
        {sections.map(({ id, title }) => (
          <a key={id} href={`#${id}`}>
            {title}
          </a>
        ))}
      </nav>
      {sections.map((section) => (
        <SectionView key={section.id} {...section} report={report} />
      ))}
    </>,
  );
}

export function briefHtml(report: Report, hash: string, document: Document): string {
  const brief = briefOf(hash);
  return page(
    titleOf(report),
    document,
    <>
      <Dateline report={report} />
      <SectionView {...brief} blocks={brief.blocks(report)} report={report} />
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
