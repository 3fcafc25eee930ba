import { cellOf } from "../client/answer.js";
import { membersOf } from "../client/exact_json.js";
import { compareTimes, holdsTimes, nanosecondsOf } from "../text/values.js";

/** @import { Cell, Column, Rows } from "../client/answer.js" */

/**
 * @typedef {object} Found
 * @property {string} name The table's.
 * @property {string[]} matchedColumns
 * @property {(bigint | undefined)[]} times One for each row.
 * @typedef {Found & Rows} FoundTable
 */

const MESSAGE_NAME = /^(message|msg|body|log|line|text)$/i;

/**
 * What a log says belongs beside its time, and not beyond the edge of the window.
 * @param {Column[]} columns
 */
function inReadingOrder(columns) {
  const leading = [columns.find(holdsTimes), columns.find(({ name }) => MESSAGE_NAME.test(name))];
  return [...new Set([...leading, ...columns])].filter((column) => column !== undefined);
}

/**
 * find_id gives a row once for each column that has the ID. Rows that are alike match in the same
 * columns, so the hits in any one of those tell how many such rows there are.
 * @param {Cell[][]} hits Those of one table.
 */
function distinctRows(hits) {
  return [...Map.groupBy(hits, ([, , , row]) => row).values()].flatMap((alike) =>
    [...Map.groupBy(alike, ([, column]) => column).values()].reduce((most, each) =>
      each.length > most.length ? each : most,
    ),
  );
}

/**
 * @param {Map<string, string>} members
 * @param {Column} column
 */
function cellFor(members, column) {
  const cell = cellOf(members.get(column.name) ?? "null", column.type);
  // jsonb spells a time in ISO 8601. This is how a query shows it.
  return cell && holdsTimes(column) ? cell.replace("T", " ").replace(/([+-]\d\d):00$/, "$1") : cell;
}

/**
 * Turns what find_id gives back into the rows of tables, earliest first.
 * @param {Cell[][]} hits Table, column, time and row.
 * @param {Cell[][]} catalog Table, column and type, in the order of each table's columns.
 * @returns {FoundTable[]}
 */
export function foundTables(hits, catalog) {
  const tables = [...Map.groupBy(hits, ([table]) => table ?? "")].map(([name, ownHits]) => {
    const found = distinctRows(ownHits)
      .map(([, , time, row]) => ({ time: nanosecondsOf(time), members: membersOf(row ?? "{}") }))
      .sort((left, right) => compareTimes(left.time, right.time));

    // The rows say which columns there are, since the table may have changed since it was searched.
    const present = new Set(found[0]?.members.keys());
    const types = new Map(
      catalog.filter(([table]) => table === name).map(([, column, type]) => [column ?? "", type]),
    );
    const columns = inReadingOrder(
      [...new Set([...types.keys(), ...present])]
        .filter((column) => present.has(column))
        .map((column) => ({ name: column, type: types.get(column) ?? "text" })),
    );

    return {
      name,
      matchedColumns: [...new Set(ownHits.map(([, column]) => column ?? ""))],
      times: found.map(({ time }) => time),
      columns,
      rows: found.map(({ members }) => columns.map((column) => cellFor(members, column))),
    };
  });
  return tables.sort((left, right) => left.name.localeCompare(right.name));
}
