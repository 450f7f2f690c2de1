import { strToU8, zipSync } from "fflate";

const MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
const RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/** A cell is a number, a text, or `{attributes, xml}`. The style `s="1"` is a date. */
function cellXml(cell, address) {
  if (typeof cell === "number") return `<c r="${address}"><v>${cell}</v></c>`;
  if (typeof cell === "string") return `<c r="${address}" t="inlineStr"><is><t>${cell}</t></is></c>`;
  return `<c r="${cell.address ?? address}"${cell.attributes ? ` ${cell.attributes}` : ""}>${cell.xml}</c>`;
}

function sheetXml(rows, hidden) {
  const body = rows.map((row, i) => {
    const cells = row.map((cell, column) => cellXml(cell, `${String.fromCharCode(65 + column)}${i + 1}`));
    return `<row r="${i + 1}"${i === hidden ? ' hidden="1"' : ""}>${cells.join("")}</row>`;
  });
  return `<worksheet ${MAIN}><sheetData>${body.join("")}</sheetData></worksheet>`;
}

/** Each sheet is `{name, rows, state?, hidden?}`, where `hidden` is the index of a hidden row. */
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
    ...Object.fromEntries(
      sheets.map(({ rows, hidden }, i) => [`xl/worksheets/sheet${i + 1}.xml`, sheetXml(rows, hidden)]),
    ),
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])), { level });
}

/** Four patients under a merged title, in the parts that Excel for Mac writes. The fourth has no cell references. */
export function excelWorkbook() {
  const head = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\r\n';
  const texts = [
    "Extract",
    "ward",
    "sample_id",
    "target",
    "prediction",
    "admitted",
    "stay",
    "bmi",
    "a",
    "b",
    "c",
    "d",
  ].map((text) => `<t>${text}</t>`);
  texts.push(
    '<r><t>I</t></r><r><rPr><b/></rPr><t>CU</t></r><rPh sb="0" eb="1"><t>アイ</t></rPh>',
    '<t xml:space="preserve">Ward &amp; HDU </t>',
  );
  const text = (index) => `t="s"><v>${index}</v>`;
  const row = (number, cells, more = "") =>
    `<row r="${number}" spans="1:7"${more}>${cells.map((cell, i) => `<c ${number === 6 ? "" : `r="${"ABCDEFG"[i]}${number}" `}${cell}</c>`).join("")}</row>`;
  // Day 43861 from 1904 is 1 February 2024.
  const patient = (ward, id, target, risk, day) => [
    ward ? text(ward) : 's="0">',
    text(id),
    `><v>${target}</v>`,
    `><v>${risk}</v>`,
    `s="1"><v>${day}</v>`,
    's="2"><v>1.5</v>',
    "><f>80/4</f><v>0</v>",
  ];
  const rows = [
    row(1, [text(0)]),
    row(2, [1, 2, 3, 4, 5, 6, 7].map(text)),
    row(3, patient(12, 8, 0, 0.1, 43861)),
    row(4, patient(0, 9, 1, 0.4, 43861), ' hidden="1"'),
    row(5, patient(13, 10, 0, 0.5, 43890)),
    row(6, patient(0, 11, 1, 0.9, 43890)),
  ];
  const merged = ["A1:G1", "A3:A4", "A5:A6"].map((range) => `<mergeCell ref="${range}"/>`).join("");
  const related = Object.entries({
    worksheet: "worksheets/sheet1.xml",
    styles: "styles.xml",
    sharedStrings: "sharedStrings.xml",
  });
  const parts = {
    "xl/workbook.xml": `<workbook ${MAIN} xmlns:r="${RELATIONS}"><fileVersion appName="xl"/><workbookPr date1904="1"/><sheets><sheet name="Cohort" sheetId="1" r:id="rId1"/></sheets><calcPr calcId="191029" fullCalcOnLoad="1"/></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${related.map(([type, target], i) => `<Relationship Id="rId${i + 1}" Type="${RELATIONS}/${type}" Target="${target}"/>`).join("")}</Relationships>`,
    "xl/styles.xml": `<styleSheet ${MAIN}><numFmts count="2"><numFmt numFmtId="164" formatCode="[$-809]ddmmmyyyy;@"/><numFmt numFmtId="165" formatCode="[h]:mm"/></numFmts><cellStyleXfs count="1"><xf numFmtId="0"/></cellStyleXfs><cellXfs count="3"><xf numFmtId="0" xfId="0"/><xf numFmtId="164" xfId="0"/><xf numFmtId="165" xfId="0"/></cellXfs></styleSheet>`,
    "xl/sharedStrings.xml": `<sst ${MAIN}>${texts.map((one) => `<si>${one}</si>`).join("")}</sst>`,
    "xl/worksheets/sheet1.xml": `<worksheet ${MAIN}><dimension ref="A1:G6"/><sheetData>${rows.join("")}</sheetData><mergeCells count="3">${merged}</mergeCells></worksheet>`,
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(head + xml)])));
}
