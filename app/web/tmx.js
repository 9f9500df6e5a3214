// Corrections as TMX 1.4, the format in which translation tools exchange their memories.

const ENTITIES = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };
const NOT_XML = /[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g;

const escaped = (text) => text.replace(NOT_XML, "").replace(/[&<>]/g, (sign) => ENTITIES[sign]);

/** `pairs` is a map from a source sentence to its translation. */
export function asTmx(pairs, [source, target]) {
  const variant = (language, text) => `      <tuv xml:lang="${language}"><seg>${escaped(text)}</seg></tuv>`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<tmx version="1.4">',
    '  <header creationtool="docnmt" creationtoolversion="1" segtype="sentence" o-tmf="docnmt" adminlang="en"',
    `          srclang="${source}" datatype="plaintext"/>`,
    "  <body>",
    ...[...pairs].flatMap(([from, to]) => ["    <tu>", variant(source, from), variant(target, to), "    </tu>"]),
    "  </body>",
    "</tmx>",
    "",
  ].join("\n");
}
