import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.postgresql.PGResultSetMetaData;

/** Prints what pgJDBC makes of the database at a URL: on each line, a topic and then its values. */
public final class JdbcProgram {
  /** More than it takes the driver to name a statement and to ask for binary results. */
  private static final int EXECUTIONS = 8;

  private JdbcProgram() {}

  public static void main(String[] arguments) throws SQLException {
    try (Connection connection = DriverManager.getConnection(arguments[0])) {
      print("connection", connection.getCatalog(), connection.getSchema(), connection.isValid(0),
          connection.getTransactionIsolation());
      describeDatabase(connection.getMetaData());
      describeResult(connection);
      repeatQuery(connection);
      outliveNewColumn(connection);
      writeAndFetch(connection);
    }
  }

  private static void describeDatabase(DatabaseMetaData database) throws SQLException {
    print("limits", database.getMaxColumnNameLength(), database.getDatabaseMajorVersion());
    print("keywords", database.getSQLKeywords());
    printRows("catalogs", database.getCatalogs());
    printRows("schemas", database.getSchemas(null, "p%"));
    printRows("tables", database.getTables(null, "public", "%", null));
    printRows("views", database.getTables(null, null, "e%", new String[] {"VIEW"}));
    printRows("columns", database.getColumns(null, "public", "%", "%"));
    printRows("table privileges", database.getTablePrivileges(null, "public", "logs"));
    printRows("column privileges", database.getColumnPrivileges(null, "public", "logs", "id"));
    printRows("types", database.getTypeInfo());

    printRows("primary keys", database.getPrimaryKeys(null, "public", "logs"));
    printRows("indexes", database.getIndexInfo(null, "public", "logs", false, true));
    printRows("imported keys", database.getImportedKeys(null, "public", "logs"));
    printRows("exported keys", database.getExportedKeys(null, "public", "logs"));
    printRows("row identifier", database.getBestRowIdentifier(null, "public", "logs", 0, true));
    printRows("own types", database.getUDTs(null, "public", "%", null));
    printRows("procedures", database.getProcedures(null, "public", "%"));
    printRows("functions", database.getFunctions(null, "public", "%"));
    try (ResultSet rows = database.getFunctionColumns(null, "pg_catalog", "split_part", "%")) {
      while (rows.next()) {
        print("parameters", rows.getString("COLUMN_NAME"), rows.getString("TYPE_NAME"));
      }
    }
  }

  private static void describeResult(Connection connection) throws SQLException {
    String query = "SELECT *, l.id AS alias, l.id + 1, 'x'::varchar(3) FROM logs l, kinds, errors";
    try (PreparedStatement statement = connection.prepareStatement(query)) {
      ResultSetMetaData result = statement.getMetaData();
      PGResultSetMetaData origin = result.unwrap(PGResultSetMetaData.class);
      for (int at = 1; at <= result.getColumnCount(); at++) {
        print("result", result.getColumnLabel(at), result.getTableName(at),
            origin.getBaseColumnName(at), result.getColumnType(at), result.getColumnTypeName(at),
            result.getPrecision(at), result.getScale(at), result.getColumnDisplaySize(at),
            result.isNullable(at), result.isAutoIncrement(at), result.getColumnClassName(at));
      }
    }
  }

  private static void repeatQuery(Connection connection) throws SQLException {
    String query = "SELECT *, ?::uuid, 'logs'::regclass, 23::oid FROM logs"
        + " WHERE id = ANY(?) AND ts >= ? AND message <> ? ORDER BY id";
    try (PreparedStatement statement = connection.prepareStatement(query)) {
      for (int round = 0; round < EXECUTIONS; round++) {
        statement.setObject(1, new UUID(round, 1));
        statement.setArray(2, connection.createArrayOf("int8", new Long[] {1L, 2L}));
        statement.setTimestamp(3, Timestamp.valueOf("2026-01-01 00:00:00"));
        statement.setString(4, "");
        printRows("repeated", statement.executeQuery());
      }
    }
  }

  private static void outliveNewColumn(Connection connection) throws SQLException {
    try (Statement other = connection.createStatement();
        PreparedStatement all = connection.prepareStatement("SELECT * FROM growing")) {
      other.execute("CREATE TABLE growing AS SELECT 1 AS a");
      for (int execution = 0; execution < EXECUTIONS; execution++) {
        all.executeQuery().close();
      }
      other.execute("ALTER TABLE growing ADD b int DEFAULT 2");
      printRows("grown", all.executeQuery());
    }
  }

  private static void writeAndFetch(Connection connection) throws SQLException {
    connection.setAutoCommit(false);
    try (PreparedStatement insert =
             connection.prepareStatement("INSERT INTO logs (id, cost) VALUES (?, ?)")) {
      for (int id = 100; id < 100 + EXECUTIONS; id++) {
        insert.setInt(1, id);
        insert.setBigDecimal(2, BigDecimal.valueOf(id, 1));
        insert.addBatch();
      }
      print("batch", Arrays.toString(insert.executeBatch()));
    }
    try (Statement statement = connection.createStatement()) {
      statement.setFetchSize(3);
      printRows("fetched", statement.executeQuery("SELECT id, cost FROM logs ORDER BY id"));
    }
    connection.rollback();
  }

  private static void printRows(String topic, ResultSet rows) throws SQLException {
    try (rows) {
      ResultSetMetaData columns = rows.getMetaData();
      print(topic + " has columns", columns.getColumnCount());
      while (rows.next()) {
        List<Object> values = new ArrayList<>();
        for (int at = 1; at <= columns.getColumnCount(); at++) {
          values.add(rows.getString(at));
        }
        print(topic, values.toArray());
      }
    }
  }

  private static void print(String topic, Object... values) {
    System.out.println(topic + ": " + Arrays.toString(values));
  }
}
