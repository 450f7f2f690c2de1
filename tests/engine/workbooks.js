import { strToU8, zipSync } from "fflate";

const MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
const RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/** A cell is a number, a text, or `{attributes, xml}`. The style `s="1"` is a date. */
function cellXml(cell, address) {
  if (typeof cell === "number") return `<c r="${address}"><v>${cell}</v></c>`;
  if (typeof cell === "string") return `<c r="${address}" t="inlineStr"><is><t>${cell}</t></is></c>`;
  return `<c r="${cell.address ?? address}"${cell.attributes ? ` ${cell.attributes}` : ""}>${cell.xml}</c>`;
}

function sheetXml(rows) {
  const body = rows.map((row, i) => {
    const cells = row.map((cell, column) => cellXml(cell, `${String.fromCharCode(65 + column)}${i + 1}`));
    return `<row r="${i + 1}">${cells.join("")}</row>`;
  });
  return `<worksheet ${MAIN}><sheetData>${body.join("")}</sheetData></worksheet>`;
}

/** Each sheet is `{name, rows, state?}`. */
export function workbook(sheets, { properties = "", sharedText = "", level = 1 } = {}) {
  const listed = sheets.map(
    ({ name, state = "visible" }, i) => `<sheet name="${name}" sheetId="${i + 1}" state="${state}" r:id="r${i}"/>`,
  );
  const relation = (id, type, target) => `<Relationship Id="${id}" Type="${RELATIONS}/${type}" Target="${target}"/>`;
  const relations = [
    ...sheets.map((_, i) => relation(`r${i}`, "worksheet", `worksheets/sheet${i + 1}.xml`)),
    relation("styles", "styles", "styles.xml"),
    relation("texts", "sharedStrings", "sharedStrings.xml"),
  ];
  const parts = {
    "xl/workbook.xml": `<workbook ${MAIN} xmlns:r="${RELATIONS}"><workbookPr ${properties}/><sheets>${listed.join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${relations.join("")}</Relationships>`,
    "xl/styles.xml": `<styleSheet ${MAIN}><cellXfs count="2"><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>`,
    "xl/sharedStrings.xml": `<sst ${MAIN}><si><t>${sharedText}</t></si></sst>`,
    ...Object.fromEntries(sheets.map(({ rows }, i) => [`xl/worksheets/sheet${i + 1}.xml`, sheetXml(rows)])),
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])), { level });
}
