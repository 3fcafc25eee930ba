import { element, group } from "../dom.js";
import { cardRow } from "../parts/card.js";
import { funnel } from "../parts/funnel.js";
import { grid } from "../parts/grid.js";
import { histogram } from "../parts/histogram.js";
import { note, warning } from "../parts/notes.js";
import { countOf, formatDuration } from "../text/amounts.js";
import { holdsTimes, nanosecondsOf } from "../text/values.js";
import { inTreeOrder } from "../traces/span_tree.js";
import { spansOf } from "../traces/spans.js";
import { waterfall } from "../traces/waterfall.js";

/** @import { Answer } from "../client/answer.js" */

const COMMANDS_WITH_A_COUNT = /^(INSERT|UPDATE|DELETE|MERGE|SELECT)/;

/** @param {Answer} answer */
function headline({ command, rows_affected: affected = 0, rows, isCut, statistics }) {
  const count = countOf(command ? affected : rows.length, "row");
  if (isCut) {
    return warning(
      element("strong", {}, `Only the first ${count} are shown.`),
      statistics ? " The result has more." : " The query was stopped there, so it has no funnel.",
      " For all of it, use winnow sql --format csv.",
    );
  }
  const outcome = command && COMMANDS_WITH_A_COUNT.test(command) ? `${command}: ${count}` : command;
  return note(
    element("strong", {}, outcome ?? count),
    statistics && ` · ${formatDuration(statistics.elapsed_ms * 1e6)}`,
  );
}

/** @param {Answer} answer */
function histogramOfFirstTime({ columns, rows, isCut }) {
  const position = columns.findIndex(holdsTimes);
  const column = columns[position];
  if (!column) {
    return undefined;
  }
  const times = rows.map((row) => nanosecondsOf(row[position]));
  return histogram(`${isCut ? "These rows" : "Rows"} by ${column.name}`, times);
}

/** @param {Answer} answer */
function waterfallOfOnlyTrace(answer) {
  const spans = spansOf(answer);
  const trace = spans[0]?.trace;
  // With no ID to tell traces apart, a second top may be that of another.
  const isOneTrace =
    spans.every((span) => span.trace === trace) &&
    (trace !== null || inTreeOrder(spans).filter(({ depth }) => depth === 0).length === 1);
  return isOneTrace && waterfall(answer.columns, spans, answer.isCut);
}

/** @param {Answer} answer */
export function sqlResult(answer) {
  const caption = countOf(answer.columns.length, "column");
  return group(
    headline(answer),
    ...(answer.notices ?? []).map(({ message }) => note(message)),
    cardRow(histogramOfFirstTime(answer), funnel(answer.statistics)),
    waterfallOfOnlyTrace(answer),
    answer.columns.length > 0 && grid(answer, { title: "Result", caption, fileStem: "result" }),
  );
}
