import type { ComponentChildren, JSX } from "preact";
import { useContext } from "preact/hooks";
import type { Report } from "../../../wasm/engine/types.ts";
import { type Block, isEmpty, type SlotName } from "../blocks.ts";
import { Definitions } from "./definitions.tsx";
import { Findings, MarkedList, Notices, Part } from "./findings.tsx";
import { Glance } from "./glance.tsx";
import { OnPaper, Table } from "./table.tsx";

interface Props {
  report: Report;
  slots?: Record<SlotName, ComponentChildren>;
}

function BlockView({ block, report, slots }: Props & { block: Block }): JSX.Element {
  const onPaper = useContext(OnPaper);
  const inner = "blocks" in block && block.blocks && <Blocks blocks={block.blocks} report={report} slots={slots} />;
  switch (block.kind) {
    case "paragraph":
      return <p>{block.label ? [<strong key="label">{block.label}.</strong>, " ", block.text] : block.text}</p>;
    case "footnote":
      return <p class="footnote">{block.text}</p>;
    case "code":
      return <pre class="code">{block.text}</pre>;
    case "findings":
      return <Findings report={report} findings={block.findings} />;
    case "marked":
      return <MarkedList lines={block.lines} />;
    case "glance":
      return <Glance rows={block.rows} report={report} draw={(blocks) => <Blocks {...{ blocks, report, slots }} />} />;
    case "blanks":
      return (
        <ul class="blanks">
          {block.labels.map((label) => (
            <li key={label}>{label}</li>
          ))}
        </ul>
      );
    case "notices":
      return <Notices title={block.title} notices={block.notices} />;
    case "definitions":
      return <Definitions terms={block.terms} />;
    case "table":
      return <Table grid={block.grid} />;
    case "figures":
      return <>{block.drawn}</>;
    case "slot":
      return <>{slots ? slots[block.name] : inner}</>;
    case "part":
      return onPaper ? (
        <div class="part">
          <Headed heading={<h3>{block.title}</h3>} blocks={block.blocks} report={report} />
        </div>
      ) : (
        <Part title={block.title}>{inner}</Part>
      );
    case "layout":
      return <div class={block.style}>{inner}</div>;
  }
}

export function Blocks({ blocks, ...props }: Props & { blocks: Block[] }): JSX.Element[] {
  return blocks.map((block, i) => <BlockView key={i} block={block} {...props} />);
}

/** Firefox knows no way to keep a heading with what follows it in print, except to put them in one box. */
export function Headed({
  heading,
  blocks,
  report,
}: {
  heading: JSX.Element;
  blocks: Block[];
  report: Report;
}): JSX.Element {
  const shown = blocks.filter((block) => !isEmpty(block));
  const kept =
    1 +
    Math.max(
      0,
      shown.findIndex(({ kind }) => kind !== "paragraph" && kind !== "footnote"),
    );
  const [first] = shown;
  // The brief is one block of two pages, and starts at the top of one.
  const inBox = first?.kind === "layout" && first.style === "brief" ? 0 : kept;
  return (
    <>
      <div class="together">
        {heading}
        <Blocks blocks={shown.slice(0, inBox)} report={report} />
      </div>
      <Blocks blocks={shown.slice(inBox)} report={report} />
    </>
  );
}
