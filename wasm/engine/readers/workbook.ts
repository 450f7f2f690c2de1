import { unzipSync } from "fflate";
import type { Core } from "../core.ts";
import { Refusal, refuseFile } from "../refusal.ts";
import type { Work } from "../work.ts";
import { readStyles } from "./cell-formats.ts";
import { checkTextSize } from "./cells.ts";
import { verifyChecksums } from "./checksums.ts";
import { readSharedStrings, readWorksheet } from "./worksheet.ts";
import { isTrue, walk } from "./xml.ts";

const ROWS_AT_ONCE = 2000;

type Parts = Record<string, Uint8Array>;

interface Contents {
  sheets: { name: string; id: string; isShown: boolean }[];
  from1904: boolean;
  wantsCalculating: boolean;
}

function unpack(core: Core, name: string, bytes: Uint8Array): Parts {
  let expanded = 0;
  const parts = unzipSync(bytes, {
    filter: (part) => {
      if (!/\.(xml|rels)$/.test(part.name)) return false;
      expanded += part.originalSize;
      core.ask("check_size", { name, format: "xlsx", expanded_bytes: expanded });
      return true;
    },
  });
  verifyChecksums(bytes, parts);
  return parts;
}

function readContents(part: Uint8Array | undefined): Contents {
  const contents: Contents = { sheets: [], from1904: false, wantsCalculating: false };
  walk(part, {
    open(tag, attribute) {
      if (tag === "sheet")
        contents.sheets.push({
          name: attribute("name"),
          id: attribute("id"),
          isShown: !/hidden/i.test(attribute("state")),
        });
      if (tag === "workbookPr") contents.from1904 ||= isTrue(attribute("date1904"));
      if (tag === "calcPr") contents.wantsCalculating = isTrue(attribute("fullCalcOnLoad"));
    },
  });
  return contents;
}

/** The parts that the workbook refers to, both by their ID and by their kind, such as "styles". */
function relatedParts(parts: Parts, bookPath: string): Map<string, Uint8Array | undefined> {
  const folder = bookPath.slice(0, bookPath.lastIndexOf("/") + 1);
  const related = new Map<string, Uint8Array | undefined>();
  walk(parts[`${folder}_rels/workbook.xml.rels`], {
    open(_, attribute) {
      const target = attribute("Target");
      const path = (target.startsWith("/") ? target.slice(1) : folder + target).toLowerCase();
      const part = Object.entries(parts).find(([own]) => own.toLowerCase() === path)?.[1];
      related.set(attribute("Id"), part).set(attribute("Type").replace(/.*\//, ""), part);
    },
  });
  return related;
}

export interface WorkbookFile {
  name: string;
  bytes: Uint8Array;
  /** A name or a number, or "" for the first sheet that is shown. */
  sheet: string;
  sheetSetting: string;
  /** Hears the names of all the sheets, before anything in one can be refused. */
  onSheets(names: string[]): void;
}

function chooseSheet(
  { sheets }: Contents,
  { name, sheet: wanted, sheetSetting: setting }: WorkbookFile,
): Contents["sheets"][number] {
  const fold = (text: string): string => text.trim().toLowerCase();
  const sheet = wanted
    ? (sheets.find((one) => fold(one.name) === fold(wanted)) ?? sheets[Number(wanted) - 1])
    : (sheets.find(({ isShown }) => isShown) ?? sheets[0]);
  if (sheet) return sheet;
  const flag = setting === "input.sheet" ? "--sheet" : "--outcomes-sheet";
  throw new Refusal(
    `${name} has no sheet "${wanted}" (${flag}). Its sheets are ${sheets.map((one) => `"${one.name}"`).join(", ")}.`,
    setting,
    {
      file: name,
      mends: sheets.map((one) => ({ setting, value: one.name })),
    },
  );
}

export async function readWorkbook(core: Core, file: WorkbookFile, work: Work): Promise<void> {
  const { name } = file;
  const parts = unpack(core, name, file.bytes);
  const bookPath = Object.keys(parts).find((part) => part.endsWith("workbook.xml"));
  if (!bookPath)
    refuseFile(
      "wrong_kind_of_file",
      name,
      `${name} is a zip file, but not an Excel workbook. Export the table as .xlsx, CSV or Parquet.`,
    );
  const contents = readContents(parts[bookPath]);
  const sheet = chooseSheet(contents, file);
  file.onSheets(contents.sheets.map((one) => one.name));
  const related = relatedParts(parts, bookPath);
  const part = related.get(sheet.id);
  if (!part) throw new Error(`its sheet "${sheet.name}" is missing`);
  await work.breathe(`Reading ${name}`, 0.2);
  const { rows, width, hiddenRows } = readWorksheet(part, {
    ...contents,
    strings: readSharedStrings(related.get("sharedStrings")),
    styles: readStyles(related.get("styles")),
    checkExtent: (rows, columns) => core.ask("check_size", { name, format: "xlsx", rows, columns }),
  });
  checkTextSize(
    core,
    name,
    "xlsx",
    rows.filter((row) => row !== undefined),
  );
  core.ask("name_sheet", { name: sheet.name, hidden_rows: hiddenRows });
  for (let at = 0; at < rows.length; at += ROWS_AT_ONCE) {
    const stretch = Array.from(rows.slice(at, at + ROWS_AT_ONCE), (row) =>
      row ? Array.from({ length: width }, (_, i) => row[i] ?? null) : [],
    );
    core.ask("add_rows", { rows: stretch });
    await work.breathe(`Reading ${name}`, 0.7 + (0.3 * at) / rows.length);
  }
}
