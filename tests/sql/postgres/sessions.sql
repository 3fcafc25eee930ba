-- Prepared statements and savepoints.

-- case: PREPARE and EXECUTE
CREATE TABLE t (id text, n int); --> CREATE TABLE
INSERT INTO t VALUES ('a', 1), ('b', 2); --> INSERT 0 2
INSERT INTO t VALUES ('x', 3); --> INSERT 0 1
PREPARE find AS SELECT n FROM t WHERE id = $1; --> PREPARE
EXECUTE find(lower('X')); --> 3
-- funnel: range=1 read=1
PREPARE many (text[], bigint) AS SELECT id FROM t WHERE id = ANY ($1) ORDER BY 1 LIMIT $2; --> PREPARE
EXECUTE many('{a,b,c}', 1.6); --> a; b
EXECUTE many(ARRAY['x'], NULL); --> x
EXECUTE many('{a}'); --> ERROR 42601
EXECUTE many('{a}', true); --> ERROR 42804
EXECUTE many('{a}', 'x'); --> ERROR 22P02
EXECUTE find((SELECT 'a')); --> ERROR 0A000
EXECUTE find(id); --> ERROR 42703
EXECUTE nosuch; --> ERROR 26000
PREPARE find AS SELECT 1; --> ERROR 42P05
PREPARE bad AS SELECT * FROM nosuch; --> ERROR 42P01
PREPARE bad (nosuch) AS SELECT 1; --> ERROR 42704
PREPARE put AS INSERT INTO t VALUES ($1, $2); --> PREPARE
BEGIN; --> BEGIN
EXECUTE put('y', 4); --> INSERT 0 1
EXECUTE find('y'); --> 4
PREPARE lasting AS VALUES (1); --> PREPARE
ROLLBACK; --> ROLLBACK
EXECUTE lasting; --> 1
DEALLOCATE lasting; --> DEALLOCATE
DEALLOCATE PREPARE lasting; --> ERROR 26000
DEALLOCATE ALL; --> DEALLOCATE ALL
EXECUTE find('a'); --> ERROR 26000

-- case: prepared statements follow the tables
CREATE TABLE t AS SELECT 1 AS n; --> SELECT 1
PREPARE star AS SELECT * FROM t; --> PREPARE
PREPARE one AS SELECT n FROM t WHERE n >= $1 ORDER BY 1; --> PREPARE
PREPARE put AS INSERT INTO t VALUES ($1); --> PREPARE
ALTER TABLE t ADD tag text DEFAULT 'x'; --> ALTER TABLE
EXECUTE star; --> ERROR 0A000
EXECUTE put(2); --> INSERT 0 1
EXECUTE one(1); --> 1; 2
SELECT * FROM t ORDER BY 1; --> 1|x; 2|x
ALTER TABLE t ALTER n TYPE bigint; --> ALTER TABLE
EXECUTE one(1); --> ERROR 0A000
ALTER TABLE t DROP n; --> ALTER TABLE
EXECUTE one(1); --> ERROR 42703

-- case: savepoints undo rows, tables and settings
CREATE TABLE t (n int); --> CREATE TABLE
SAVEPOINT a; --> ERROR 25P01
RELEASE a; --> ERROR 25P01
ROLLBACK TO a; --> ERROR 25P01
BEGIN; --> BEGIN
SAVEPOINT first; --> SAVEPOINT
INSERT INTO t VALUES (1); --> INSERT 0 1
SAVEPOINT a; --> SAVEPOINT
INSERT INTO t VALUES (2); --> INSERT 0 1
SAVEPOINT a; --> SAVEPOINT
TRUNCATE t; --> TRUNCATE TABLE
ALTER TABLE t ADD b int DEFAULT 1; --> ALTER TABLE
CREATE VIEW v AS SELECT 1; --> CREATE VIEW
SET application_name = 'undone'; --> SET
ROLLBACK TO SAVEPOINT a; --> ROLLBACK
SELECT *, current_setting('application_name') FROM t ORDER BY 1; --> 1|; 2|
SELECT * FROM v; --> ERROR 42P01
SELECT 1; --> ERROR 25P02
RELEASE a; --> ERROR 25P02
SAVEPOINT b; --> ERROR 25P02
ROLLBACK TO nosuch; --> ERROR 3B001
ROLLBACK TO a; --> ROLLBACK
RELEASE SAVEPOINT a; --> RELEASE
ROLLBACK WORK TO a; --> ROLLBACK
INSERT INTO t VALUES (3); --> INSERT 0 1
RELEASE first; --> RELEASE
COMMIT; --> COMMIT
SELECT * FROM t ORDER BY 1; --> 1; 3
BEGIN; --> BEGIN
INSERT INTO t VALUES (4); --> INSERT 0 1
SAVEPOINT a; --> SAVEPOINT
SELECT 1 / 0; --> ERROR 22012
COMMIT; --> ROLLBACK
SELECT count(*) FROM t; --> 2

-- case: SET LOCAL and SET TRANSACTION
CREATE TABLE t (n int); --> CREATE TABLE
SET LOCAL application_name = 'outside'; --> SET
SHOW application_name; --> 
BEGIN; --> BEGIN
SET LOCAL TIME ZONE 'Asia/Tokyo'; --> SET
SET application_name = 'kept'; --> SET
SET LOCAL application_name = 'local'; --> SET
SELECT current_setting('application_name'), current_setting('timezone'); --> local|Asia/Tokyo
SAVEPOINT a; --> SAVEPOINT
SET application_name = 'undone'; --> SET
ROLLBACK TO a; --> ROLLBACK
COMMIT; --> COMMIT
SELECT current_setting('application_name'), current_setting('timezone'); --> kept|UTC
BEGIN; --> BEGIN
SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; --> SET
SHOW transaction_isolation; --> repeatable read
SAVEPOINT a; --> SAVEPOINT
SET TRANSACTION READ ONLY; --> SET
INSERT INTO t VALUES (1); --> ERROR 25006
ROLLBACK TO a; --> ROLLBACK
INSERT INTO t VALUES (1); --> INSERT 0 1
COMMIT; --> COMMIT
SHOW transaction_isolation; --> read committed
BEGIN READ ONLY; --> BEGIN
SELECT 1; --> 1
SET TRANSACTION READ WRITE; --> ERROR 25001
ROLLBACK; --> ROLLBACK

-- case: a snapshot is taken first, at repeatable read, and by a name that is open
BEGIN; --> BEGIN
SET TRANSACTION SNAPSHOT '1-2-3'; --> ERROR 0A000
ROLLBACK; --> ROLLBACK
BEGIN ISOLATION LEVEL REPEATABLE READ; --> BEGIN
SET TRANSACTION SNAPSHOT '1-2-3'; --> ERROR 22023
ROLLBACK; --> ROLLBACK
BEGIN ISOLATION LEVEL REPEATABLE READ; --> BEGIN
SELECT pg_export_snapshot() <> ''; --> t
SET TRANSACTION SNAPSHOT '1-2-3'; --> ERROR 25001
ROLLBACK; --> ROLLBACK
SET TRANSACTION PICTURE '1-2-3'; --> ERROR 42601
