import type { ComponentChildren, JSX } from "preact";
import type { Report } from "../../../wasm/engine/types.ts";
import type { Block, SlotName } from "../blocks.ts";
import { Definitions } from "./definitions.tsx";
import { Findings, MarkedList, Notices, Part } from "./findings.tsx";
import { Glance } from "./glance.tsx";
import { Table } from "./table.tsx";

interface Props {
  report: Report;
  slots?: Record<SlotName, ComponentChildren>;
}

function BlockView({ block, report, slots }: Props & { block: Block }): JSX.Element {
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
      return <Part title={block.title}>{inner}</Part>;
    case "layout":
      return <div class={block.style}>{inner}</div>;
  }
}

export function Blocks({ blocks, ...props }: Props & { blocks: Block[] }): JSX.Element[] {
  return blocks.map((block, i) => <BlockView key={i} block={block} {...props} />);
}
