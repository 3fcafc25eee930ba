// Prints what node-postgres makes of the database at a URL, as JSON.
import process from "node:process";

import pg from "pg";

const client = new pg.Client({ connectionString: process.argv[2] });
await client.connect();

/** @param {pg.QueryConfig} query */
async function ask(query) {
  try {
    const { command, rowCount, rows, fields } = await client.query(query);
    const columns = fields.map((field) => ({ ...field, tableID: field.tableID !== 0 }));
    return { command, rowCount, rows, columns };
  } catch (error) {
    if (error instanceof pg.DatabaseError) {
      return { code: error.code, position: error.position };
    }
    throw error;
  }
}

const lookUp = { name: "look up", text: "SELECT * FROM logs WHERE id = ANY($1) ORDER BY id" };
const answers = [];
for (const query of [
  { ...lookUp, values: [[1, 2]] },
  { ...lookUp, values: [[3]] },
  { text: "SELECT * FROM errors WHERE ts > $1 LIMIT $2", values: [new Date(0), 5] },
  { text: "BEGIN" },
  {
    text: "INSERT INTO kinds (b, d, y, j, numbers, tz) VALUES ($1, $2, $3, $4, $5, $6)",
    values: [false, 0.1, Uint8Array.of(0, 255), { a: [1, null] }, [1, null], new Date(1e12)],
  },
  { text: "SELECT * FROM kinds" },
  { text: "SELECT absent FROM kinds WHERE i = $1", values: [7] },
  { text: "ROLLBACK" },
  {
    text: "SELECT attname::text, attnum + 0 AS n FROM pg_attribute WHERE attrelid = $1::regclass AND attnum > 0 ORDER BY 2",
    values: ['"Odd Name"'],
  },
]) {
  answers.push(await ask(query));
}
await client.end();
process.stdout.write(JSON.stringify(answers));
