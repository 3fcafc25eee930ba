-- Statements other than SELECT.

-- case: tables come and go
CREATE TABLE t (id int); --> CREATE TABLE
CREATE TABLE t (id int); --> ERROR 42P07
CREATE TABLE IF NOT EXISTS t (other text); --> CREATE TABLE
INSERT INTO t VALUES (1), (2); --> INSERT 0 2
DROP TABLE t, missing; --> ERROR 42P01
SELECT count(*) FROM t; --> 2
DROP TABLE IF EXISTS t, missing; --> DROP TABLE
SELECT * FROM t; --> ERROR 42P01
CREATE TABLE t (id text); --> CREATE TABLE
SELECT * FROM t; --> (none)
CREATE TABLE u (a int, a int); --> ERROR 42701
CREATE TABLE u (a nosuch); --> ERROR 42704
CREATE TABLE elsewhere.u (a int); --> ERROR 3F000

-- case: names that look like SQL
CREATE TABLE t ("select" int, "a ""b"";" text, time timestamp, level varchar, é int);
INSERT INTO t ("a ""b"";", "select", é, LEVEL) VALUES ('x', 1, 2, 'y');
SELECT t.select, "a ""b"";", time, level, é FROM t; --> 1|x|NULL|y|2

-- case: inserts
CREATE TABLE t (id int NOT NULL, name text, score float8);
INSERT INTO t VALUES (1); --> INSERT 0 1
INSERT INTO t (score, id) VALUES (1.5, 2.5), (DEFAULT, '4'); --> INSERT 0 2
INSERT INTO t VALUES (2 + 3, 42, -1e2); --> INSERT 0 1
INSERT INTO t VALUES (6, 'kept?'), (NULL, 'no'); --> ERROR 23502
INSERT INTO t VALUES (7), (3000000000); --> ERROR 22003
INSERT INTO t VALUES (8), ('x'); --> ERROR 22P02
INSERT INTO t VALUES (true); --> ERROR 42804
INSERT INTO t VALUES (1, 'a', 1, 1); --> ERROR 42601
INSERT INTO t (id, name) VALUES (1); --> ERROR 42601
INSERT INTO t VALUES (1), (1, 'a'); --> ERROR 42601
INSERT INTO t (id, id) VALUES (1, 1); --> ERROR 42701
INSERT INTO t (nosuch) VALUES (1); --> ERROR 42703
INSERT INTO t VALUES (id); --> ERROR 42703
SELECT * FROM t ORDER BY id; --> 1|NULL|NULL; 3|NULL|1.5; 4|NULL|NULL; 5|42|-100

-- case: a transaction lands whole or not at all
CREATE TABLE t (n int);
BEGIN; --> BEGIN
INSERT INTO t VALUES (1);
CREATE TABLE u (n int);
INSERT INTO u VALUES (2);
SELECT n FROM u; --> 2
ROLLBACK; --> ROLLBACK
SELECT count(*) FROM t; --> 0
SELECT n FROM u; --> ERROR 42P01
START TRANSACTION; --> START TRANSACTION
INSERT INTO t VALUES (3);
DROP TABLE t;
CREATE TABLE t (s text);
INSERT INTO t VALUES ('new');
COMMIT; --> COMMIT
INSERT INTO t VALUES ('newer');
SELECT * FROM t ORDER BY s; --> new; newer

-- case: an error ends a transaction's work
CREATE TABLE t (n int);
BEGIN;
INSERT INTO t VALUES (1);
SELECT 1 / 0; --> ERROR 22012
SELECT 1; --> ERROR 25P02
COMMIT; --> ROLLBACK
SELECT count(*) FROM t; --> 0
BEGIN READ ONLY;
INSERT INTO t VALUES (1); --> ERROR 25006
ROLLBACK;

-- case: the modes of BEGIN apply inside a block too
CREATE TABLE t (n int);
BEGIN;
BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY;
SHOW transaction_isolation; --> repeatable read
INSERT INTO t VALUES (1); --> ERROR 25006
ROLLBACK;
BEGIN;
SELECT 1;
BEGIN ISOLATION LEVEL REPEATABLE READ; --> ERROR 25001
ROLLBACK;

-- case: settings
SET statement_timeout = 90000; --> SET
SHOW statement_timeout; --> 90s
BEGIN ISOLATION LEVEL REPEATABLE READ;
SET statement_timeout TO '2min';
SHOW TRANSACTION ISOLATION LEVEL; --> repeatable read
ROLLBACK;
SHOW transaction_isolation; --> read committed
SHOW statement_timeout; --> 90s
RESET statement_timeout; --> RESET
SHOW statement_timeout; --> 0
SET statement_timeout = 'soon'; --> ERROR 22023
SET nosuch = 1; --> ERROR 42704
SHOW nosuch; --> ERROR 42704
SET server_version = '1'; --> ERROR 55P02
SET statement_timeout = 20;
SELECT pg_sleep(60); --> ERROR 57014

-- case: DROP COLUMN IF EXISTS takes only the column that it names
CREATE TABLE t (n int, "Foo" int);
INSERT INTO t VALUES (1, 2);
ALTER TABLE t DROP COLUMN IF EXISTS foo;
SELECT * FROM t; --> 1|2
